"""The npm package, as someone who installs it meets it."""

import json
import os
import shutil
import subprocess
from importlib.metadata import version
from pathlib import Path

import httpx
import pytest

from tests.client.people import examples, opponent
from tests.support.pages import blocks, page, session
from tests.support.programs import lacking

ROOT = Path(__file__).parents[2]
PACKAGE = Path("src", "turnhall", "web", "static", "client")
TOOLS = ROOT / "node_modules"


def run(folder, program, *args, check=True):
    path = os.pathsep.join((str(TOOLS / ".bin"), os.environ["PATH"]))
    found = shutil.which(program, path=path) or lacking(
        f"No {program}. Install Node; run `npm ci`."
    )
    env = os.environ | {"PATH": path, "npm_config_update_notifier": "false"}
    done = subprocess.run(
        [found, *args], cwd=folder, env=env, capture_output=True, text=True, timeout=120
    )
    assert not (check and done.returncode), done.stdout + done.stderr
    return done.stdout


def node(folder, script):
    return run(folder, "node", "--input-type=module", "--eval", script).strip()


@pytest.fixture(scope="module")
def project(front_end, tmp_path_factory):
    """A folder in which the packed client is installed."""
    if not (TOOLS / "typescript").exists():
        lacking("TypeScript is not installed. Run `npm ci`.")
    checkout = tmp_path_factory.mktemp("checkout")
    shutil.copytree(ROOT / PACKAGE, checkout / PACKAGE)
    for name in "LICENSE", "tsconfig.json":
        shutil.copy(ROOT / name, checkout)
    command, shown = session(*blocks(page("clients.md"), "console"))[-1]
    assert run(checkout, *command.split()).split()[-1] == shown.strip()
    (front_end.folder / "package.json").write_text('{"type": "module"}')
    tarball = checkout / f"turnhall-client-{version('turnhall')}.tgz"
    run(front_end.folder, "npm", "install", "--offline", "--no-audit", "--no-fund", tarball)
    return front_end.folder


@pytest.fixture
def example(hall):
    return examples(ROOT / PACKAGE / "README.md", "js", hall)[0]


def test_its_types_accept_the_example_and_catch_mistakes(project, example):
    assert (project / "node_modules" / "turnhall-client" / "LICENSE").exists()
    (project / "sound.ts").write_text(example)
    (project / "wrong.ts").write_text(
        'import { Client, type State } from "turnhall-client";\n'
        'const table = await new Client("").ask("create");\n'
        "table.nonsense;\n"
        "export const turn = (state: State): string => state.turn;\n"
    )
    flags = "--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"
    faults = run(project, "tsc", *flags, "sound.ts", "wrong.ts", check=False).splitlines()
    assert [fault.partition(",")[0] for fault in faults] == ["wrong.ts(3", "wrong.ts(4"]


on_each_link = pytest.mark.parametrize(
    ("link", "socket"),
    [
        ("polling", "null"),
        ("socket", f'(await import("{(TOOLS / "ws/wrapper.mjs").as_uri()}")).WebSocket'),
    ],
    ids=["polling", "socket"],
)


@on_each_link
def test_node_plays_a_match_and_hears_of_a_bad_token(hall, project, example, link, socket):
    script = f"""
        globalThis.WebSocket = {socket};
        {example}
        client.onStatus = console.log;
        const stranger = new Client("{hall.url}", {{ token: "wrong" }});
        stranger.onRevoked = () => console.log("revoked");
        stranger.watchLobby(() => {{}});
    """
    with opponent(hall) as table:
        said = node(project, script).splitlines()
    assert sorted(said) == sorted([link, "revoked", table.state.outcome.reason])


def test_a_client_whose_token_has_gone_can_become_a_new_guest(hall, project):
    script = f"""
        import {{ Client }} from "turnhall-client";
        const client = new Client("{hall.url}", {{ token: "pruned" }});
        const {{ user }} = await client.signIn("guest");
        console.log((await client.ask("me")).id === user.id);
    """
    assert node(project, script).strip() == "true"


@on_each_link
def test_a_table_is_watched_by_its_code_and_by_several_watchers(hall, project, link, socket):
    script = f"""
        import {{ Client }} from "turnhall-client";
        const client = new Client("{hall.url}", {{ WebSocket: {socket} }});
        await client.signIn("guest");
        const settings = {{ game: "tictactoe", one_screen: true, ready: true, countdown: 0 }};
        const {{ id }} = await client.ask("create", {{ ...settings, code: "Café {link}" }});
        let hear;
        const follow = (name) => client.watch(name, {{ state: () => hear(), gone: console.log }});
        const until = (isSo) => new Promise((done) => (hear = () => isSo() && done())());

        const byCode = follow(" café {link} ");
        await until(() => byCode.state);
        const [kept, dropped] = [follow(id), follow(id)];
        await until(() => kept.state && dropped.state);
        client.unwatch(dropped);
        await byCode.play(4);
        await until(() => byCode.state.ply && kept.state.ply);
        console.log(byCode.id === id, dropped.state.ply);
        client.close();
    """
    assert node(project, script) == "true 0"


def test_patches_keep_a_big_table_whole(hall, project):
    script = f"""
        import {{ isDeepStrictEqual }} from "node:util";
        import {{ Client }} from "turnhall-client";
        import {{ WebSocket as Plain }} from "{(TOOLS / "ws/wrapper.mjs").as_uri()}";
        const types = new Set();
        class WebSocket extends Plain {{
          constructor(url) {{
            super(url);
            this.on("message", (data) => types.add(JSON.parse(data).type));
          }}
        }}
        const [ada, ben] = [0, 1].map(() => new Client("{hall.url}", {{ WebSocket }}));
        await Promise.all([ada.signIn("guest"), ben.signIn("guest")]);
        const {{ id: table }} = await ada.ask("create", {{ game: "tally", seats: 20 }});
        let hear;
        const watch = ada.watch(table, {{ table: () => hear() }});
        const until = (isSo) => new Promise((done) => (hear = () => isSo() && done())());
        await until(() => watch.table);
        const steps = [["join"], ["ready"], ["chat", {{ text: "a" }}], ["chat", {{ text: "b" }}]];
        for (const [type, fields] of [...steps, ["leave"]]) {{
          await ben.ask(type, {{ table, ...fields }});
          const {{ type: _, ...whole }} = await ada.ask("table", {{ table }});
          await until(() => watch.table.tag === whole.tag);
          console.log(isDeepStrictEqual(watch.table, whole));
        }}
        console.log(types.has("table_patch"));
        ada.close();
    """
    assert node(project, script).split() == ["true"] * 6


def test_every_request_of_the_protocol_has_its_route(hall, project):
    paths = httpx.get(f"{hall.url}/api/openapi.json", trust_env=False).json()["paths"]
    routes = {
        operation["operationId"]: f"{method.upper()} {path}"
        for path, methods in paths.items()
        for method, operation in methods.items()
    }
    script = f"""
        import {{ Client }} from "turnhall-client";
        const taken = {{}};
        for (const [type, route] of Object.entries({json.dumps(routes)})) {{
          globalThis.fetch = async (url, {{ method }}) =>
            Response.json(`${{method}} ${{decodeURI(url.pathname)}}`);
          const names = [...route.matchAll(/{{(\\w+)}}/g)].map(([slot, name]) => [name, slot]);
          taken[type] = await new Client("{hall.url}").ask(type, Object.fromEntries(names));
        }}
        console.log(JSON.stringify(taken));
    """
    assert json.loads(node(project, script)) == routes


def test_a_page_on_another_origin_plays_only_if_it_is_allowed(
    hall, project, front_end, example, browser
):
    (project / "index.html").write_text(
        '<link rel="icon" href="data:,"><script type="importmap">'
        '{"imports": {"turnhall-client": "/node_modules/turnhall-client/index.js"}}</script>'
        f'<script type="module">{example} client.onStatus = (link) => window.link = link</script>'
    )
    with browser.new_context() as context:
        page = context.new_page()
        with opponent(hall) as table:
            ended = lambda said: said.text in ("three in a row", "full board")  # noqa: E731
            with page.expect_console_message(ended, timeout=60_000) as message:
                page.goto(front_end.url)
        assert message.value.text == table.state.outcome.reason
        assert page.evaluate("link") in ("socket", "polling")

        with page.expect_event("pageerror") as refused:
            page.goto(front_end.url.replace("127.0.0.1", "localhost"))
        assert refused.value.name == "Refusal"


@on_each_link
def test_node_counts_timers_undoes_and_changes_chairs(timed_hall, project, link, socket):
    script = f"""
        import {{ Client }} from "turnhall-client";
        const WebSocket = {socket};
        const [ada, ben] = [0, 1].map(() => new Client("{timed_hall.url}", {{ WebSocket }}));
        await Promise.all([ada.signIn("guest"), ben.signIn("guest")]);
        let hear = () => {{}};
        const until = (isSo) => new Promise((done) => (hear = () => isSo() && done())());
        const follow = (client, id) => client.watch(id, {{ state: () => hear() }});
        const terms = {{ ready: true, countdown: 0 }};
        const open = (game, more) => ada.ask("create", {{ game, ...terms, ...more }});

        const mine = follow(ada, (await open("builder", {{ one_screen: true }})).id);
        await until(() => mine.state);
        await mine.play("brick");
        await until(() => mine.state.can_undo);
        console.log(await mine.undo());
        await until(() => mine.state.ply === 0);
        console.log(await mine.undo(), mine.timers[0].left < mine.state.timers[0].left);

        const guest = follow(ben, (await open("cafe", {{ seats: 6 }})).id);
        await until(() => guest.state);
        await guest.command("join", {{ seat: 3 }});
        await ada.ask("start", {{ table: guest.id }});
        await until(() => guest.state.active.includes(3));
        await guest.play("bar");
        await until(() => guest.state.seat === null);
        await guest.command("join", {{ seat: 5 }});
        await until(() => guest.state.seat === 5);
        console.log(`${{guest.state.empty}}`, await guest.play("sip"));
        ada.close();
        ben.close();
    """
    assert node(project, script).split() == ["true", "false", "true", "1,2,3,4", "true"]


def test_a_move_is_asked_for_whenever_one_is_still_to_be_made(project):
    script = f"""
        import {{ Watch }} from "{(ROOT / PACKAGE / "watch.js").as_uri()}";
        const asked = [], played = [], sent = [];
        const watch = new Watch("T", {{
          turn({{ version, moves }}) {{
            asked.push(version);
            if (moves.length) played.push(watch.play(moves[0]));
          }},
        }});
        const ask = ({{ type }}) =>
          new Promise((yes, no) => type === "move" && sent.push({{ yes, no }}));
        watch.attach({{ ask }});
        const see = (version, turn, moves) =>
          watch.receive({{ type: "state", seat: 0, active: [0], version, turn, moves }});
        const refuse = async (at, code) => (sent[at].no({{ code }}), played[at]);

        see(1, 0, []);
        see(2, 0, ["in a new round"]);
        see(3, 0, ["after a timer"]);
        await refuse(0, "illegal_move");
        see(4, 200000, ["after a deadline"]);
        await refuse(1, "stale_turn");
        sent[2].yes();
        console.log(`${{asked}} ${{await Promise.all(played)}}`);
    """
    assert node(project, script) == "1,2,3,4 false,false,true"


@on_each_link
def test_node_follows_its_inbox(hall, project, link, socket):
    script = f"""
        import {{ Client }} from "turnhall-client";
        globalThis.WebSocket = {socket};
        const [ada, ben] = [new Client("{hall.url}"), new Client("{hall.url}")];
        const [, {{ user }}] = await Promise.all([ada.signIn("guest"), ben.signIn("guest")]);
        ben.watchInbox(({{ items, unread }}) => {{
            console.log(unread, items.map(({{ kind }}) => kind).join());
            if (items.length === 0) ada.ask("create", {{ game: "tictactoe", invite: [user.id] }});
            else if (unread) ben.ask("read_inbox");
            else ben.close();
        }});
    """
    assert node(project, script).splitlines() == ["0 ", "1 invited", "0 invited"]
