"""The replay's page checks a match's chance for itself."""

import json
from hashlib import sha256
from random import Random

import msgspec
import pytest
from playwright.sync_api import expect

from tests.support.client import Client, start_match
from turnhall import Match, Referee, bots, load_game

SEED = bytes(range(200, 232))
MODULES = """const site = document.querySelector('script[src$="site/frame.js"]').src;
  const { fromHex, sha256 } = await import(new URL("dice/hashes.js", site));
  const referees = (await import(new URL("dice/referee.js", site))).refereesOf(fromHex(seed));"""
DRAW = f"""async ([seed, bounds]) => {{ {MODULES}
  const ref = referees(70000), items = [...Array(300).keys()];
  ref.shuffle(items);
  return [sha256(fromHex(seed)), items, bounds.map(ref.below), ref.roll(9, 20), ref.choice(items)];
}}"""
AUDIT = f"""async ([seed, game, steps, match]) => {{ {MODULES}
  const {{ audit }} = await import(`/boards/${{game}}/audit.js`);
  const seen = JSON.parse(steps).map((step) => ({{ ...step, ref: referees(step.ply) }}));
  const found = [...audit(seen, match)];
  return [found.length, found.filter(({{ shown, due }}) => `${{shown}}` !== `${{due}}`).length];
}}"""


def test_the_browser_draws_what_the_referee_does(arrive):
    ada, ref, items = arrive(), Referee(SEED, 70000), list(range(300))
    ada.open("/login")
    bounds = [1, 2, 255, 256, 257, 10**9, 2**53]
    ref.shuffle(items)
    drawn = items, [*map(ref.below, bounds)], ref.roll(9, 20), ref.choice(items)
    assert ada.page.evaluate(DRAW, [SEED.hex(), bounds]) == [sha256(SEED).hexdigest(), *drawn]


def steps_of(match, most):
    """Play a match, and give it as JSON, as seat 0 saw it."""
    random, steps = Random(1), []
    bot = bots.make(match.game, "easy" if match.game.name == "risk" else "random", 1)
    while True:
        steps.append({"ply": match.ply, "view": match.view(0), "events": match.events(0)})
        if match.outcome or match.ply >= most:
            return msgspec.json.encode(steps).decode()
        seat = random.choice(match.active)
        match.play(seat, bot.choose(match.observe(seat), seconds=60))


@pytest.mark.parametrize(
    ("game", "seats", "options", "plies", "fewest"),
    [
        ("war", 2, {"tricks": 60}, 200, 100),
        ("risk", 4, {}, 900, 200),
        ("risk", 2, {"territories": "claim"}, 30, 2),
        ("fifteen", 2, {}, 0, 1),
        ("tarnwood", 2, {}, 40, 14),
        ("village", 9, {}, 0, 1),
    ],
)
def test_a_games_audit_agrees_with_its_rules_and_only_for_its_seed(
    arrive, game, seats, options, plies, fewest
):
    match, ada = Match(load_game(game), options, seats, SEED), arrive()
    setting = {"options": msgspec.to_builtins(match.options), "seats": seats, "seat": 0}
    steps = steps_of(match, plies)
    ada.open("/login")
    compared, wrong = ada.page.evaluate(AUDIT, [SEED.hex(), game, steps, setting])
    assert (compared >= fewest, wrong) == (True, 0), compared
    others = (f"{other:064x}" for other in range(9))
    assert any(ada.page.evaluate(AUDIT, [other, game, steps, setting])[1] for other in others)


def test_a_tampered_roll_or_seed_is_caught_and_a_fair_match_passes(arrive, shared_site):
    ada = arrive()
    me = Client(shared_site, ada.ask("guests"))
    table = start_match([me, Client.guest(shared_site)], "risk")
    ada.open(f"/t/{table}")
    ada.page.get_by_text("Fair dice").click()
    ada.sees("#seed", "Secret")
    # An undo makes the entries' numbers, from which the dice follow, differ from their plies.
    state, random = me.move(table, me.state(table)["moves"][0]), Random(1)
    me.do(table, "takeback")
    while "fought" not in json.dumps(state["events"]):
        moves = [move for move in me.state(table)["moves"] if move not in ("done", "back")]
        state = me.move(table, random.choice(moves))
    me.do(table, "resign")
    ada.follow("Check the dice in this browser")
    expect(ada.page.locator("#dice-verdict")).to_have_text("Checked")
    ada.sees("#checks", "saw that hash before the first move")

    def load_the_dice(route):
        page = route.fetch().json()
        fought = next(
            e["event"] for f in page["items"] for e in f["events"] if "throws" in e["event"]
        )
        fought["throws"][0][0][0] = fought["throws"][0][0][0] % 6 + 1
        route.fulfill(json=page)

    ada.page.route("**/replay?*", load_the_dice)
    ada.page.reload()
    ada.sees("#checks [data-check=failed]", f"What is shown at step {state['ply']} is not")
    ada.page.unroute_all()

    def change_the_seed(route):
        reply, record = route.fetch(), me.get(f"/api/matches/{state['match']}")
        page = reply.text().replace(record["seed"], SEED.hex())
        route.fulfill(
            response=reply, body=page.replace(record["seed_hash"], sha256(SEED).hexdigest())
        )

    ada.page.route("**/m/*", change_the_seed)
    ada.page.reload()
    expect(ada.page.locator("#dice-verdict")).to_have_text("Failed")
    ada.sees("#checks [data-check=failed] >> nth=0", "saw another hash during the match")

    ada.page.unroute_all()
    ada.page.evaluate("localStorage.clear()")
    ada.page.reload()
    expect(ada.page.locator("#dice-verdict")).to_have_text("Partly checked")
    ada.sees("#checks [data-check=unchecked]", "cannot tell when the seed was chosen")
