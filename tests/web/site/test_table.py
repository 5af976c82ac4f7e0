import hashlib
import re

from playwright.sync_api import expect

from tests.web.site.person import PASSWORD, take_turns
from tests.web.site.scenes import at_one_screen, play_out, seat_two

HOSTILE = "<img src=x onerror=alert(1)>'\""


def test_colours_are_chosen_live_and_reach_the_board(arrive):
    ada, bo = arrive(), arrive()
    seat_two(ada, bo, ("Ann", "Ben"), game="tictactoe", ready=False)
    ada.button("Green").hover()
    expect(bo.button("Green, Ann looking")).to_be_visible()
    ada.press("Green")
    expect(bo.button("Green, taken by Ann")).to_be_disabled()
    ada.press("Pink")
    bo.press("Green")
    bo.sees("#roster li:first-child", "Ready")
    bo.press("Ready")
    take_turns(ada, bo, [0, 1])
    expect(ada.cell(0)).to_have_accessible_name(re.compile(r"Ann \(pink\)"))
    expect(ada.cell(1)).to_have_accessible_name(re.compile(r"Ben \(green\)"))


def test_the_seed_is_promised_and_then_shown(arrive):
    ada, bo = arrive(), arrive()
    table = seat_two(ada, bo, game="war")
    ada.page.get_by_text("Fair dice").click()
    ada.sees("#seed", "Secret")
    promised = ada.page.locator("#seed-hash").text_content()
    bo.ask(f"tables/{table['id']}/resign")
    ada.sees("#seed", re.compile("^[0-9a-f]{64}$"))
    seed = bytes.fromhex(ada.page.locator("#seed").text_content())
    assert hashlib.sha256(seed).hexdigest() == promised


def test_a_rated_game_with_secrets_has_a_first_move_due_and_no_abort(arrive):
    ada, bo = arrive(), arrive()
    for person, name in (ada, "Bound Ada"), (bo, "Bound Bo"):
        person.ask("users", name=name, password=PASSWORD)
    table = ada.ask(
        "tables", game="war", rated=True, ready=True, countdown=0, clock={"initial": 60}
    )
    bo.ask(f"tables/{table['id']}/join", ready=True)
    ada.open(f"/t/{table['id']}")
    ada.sees("#deadline", "s for a first move")
    expect(ada.button("Resign")).to_be_visible()
    expect(ada.button("Abort")).to_have_count(0)


def test_offers_and_leaving(arrive):
    ada, bo = arrive(), arrive()
    seat_two(ada, bo, ("Eve", "Flo"), game="connect4")
    expect(ada.button("Abort")).to_be_visible()
    take_turns(ada, bo, [0, 1, 2])
    ada.press("Take back")
    bo.sees("#offers", "Eve asks to take back a move.")
    bo.press("Accept")
    ada.is_told("Your turn")
    bo.sees_moves(2)

    ada.confirm("Offer draw")
    bo.press("Decline")
    expect(ada.page.get_by_text("Fair dice")).to_be_hidden()
    ada.play(2)
    bo.sees_moves(3)
    bo.confirm("Offer draw")
    ada.confirm("Accept")
    bo.is_told("Draw")

    bo.press("New game")
    ada.sees("#offers", "Flo left the table.")
    ada.press("Wait for a new player")
    ada.is_told("Waiting for 1 player")


def test_the_rest_play_on_when_one_of_three_resigns(arrive):
    ada, bo = arrive(), arrive()
    table = seat_two(ada, bo, ("Gus", "Hal"), game="fifteen", seats=3, bots=["easy"])
    state = ada.get(f"tables/{table['id']}/state")
    ada.ask(f"tables/{table['id']}/moves", turn=state["turn"], move=state["moves"][0])
    ada.confirm("Resign")
    bo.sees("#seats .seat.out", "Gus")
    expect(ada.page.locator("#actions button")).to_have_text(["New game"])


def test_a_seat_that_plays_on_after_its_player_resigns_is_called_a_bots(arrive):
    ada, bo = arrive(), arrive()
    table = seat_two(ada, bo, ("Max", "Ned"), game="risk", seats=3, bots=["random"])
    ada.ask(f"tables/{table['id']}/resign")
    ada.is_told("A bot has your seat")
    expect(bo.page.locator("#seats .seat", has_text="Max").locator(".note")).to_have_text("bot")
    bo.is_told("Your turn")


def test_a_low_clock_shows_tenths_and_then_falls(arrive):
    ada = arrive()
    ada.ask("guests")
    table = at_one_screen(ada, "tictactoe", clock={"initial": 1, "increment": 0})
    ada.open(f"/t/{table['id']}")
    expect(ada.page.locator("#clock-0")).to_have_text("0:01.0")
    for played, cell in enumerate([0, 1]):
        ada.play(cell)
        ada.sees_moves(played + 1)
    ada.sees("#detail", "Red ran out of time.")
    expect(ada.page.locator("#clock-0")).to_have_text("0:00.0")


def test_names_and_chat_stay_text_and_can_be_muted(arrive):
    ada, bo = arrive(), arrive()
    seat_two(ada, bo, (HOSTILE, "</title>{{7*7}}"), game="tictactoe", public=True)

    def say(text):
        ada.page.get_by_label("Message", exact=True).fill(text)
        ada.press("Send")
        ada.sees("#chat-lines", text)

    say("<script>alert(2)</script>")
    bo.sees("#chat-lines", f"{HOSTILE} <script>alert(2)</script>")
    bo.is_told(f"Waiting for {HOSTILE}")
    bo.press(f"Mute {HOSTILE}")
    expect(bo.button(f"Unmute {HOSTILE}")).to_be_visible()
    say("unheard")
    expect(bo.page.locator("#chat-lines")).not_to_contain_text("unheard")
    bo.press(f"Unmute {HOSTILE}")
    bo.sees("#chat-lines", "unheard")

    ada.open("/live")
    ada.sees("#live", "</title>{{7*7}}")
    ada.page.locator("#live a", has_text="</title>").click()
    take_turns(ada, bo, [0, 3, 1, 4, 2])
    bo.follow("Replay")
    bo.is_told(f"{HOSTILE} wins")
    bo.follow(HOSTILE)
    expect(bo.page).to_have_title(f"{HOSTILE} · Turnhall")
    bo.sees("h1", HOSTILE)
    bo.sees("#history", "</title>{{7*7}}")


def test_a_phone_shows_chat_that_arrives_out_of_sight(arrive):
    ada, bo = arrive(size=(360, 640)), arrive()
    table = seat_two(ada, bo, ("Ivy", "Jo"), game="tictactoe")
    ada.is_told("Your turn")
    ada.cell(0).wait_for()
    bo.ask(f"tables/{table['id']}/chat", text="<b>Hi</b>")
    expect(ada.page.locator("#toast")).to_have_text("Jo: <b>Hi</b>")


def test_a_rider_is_told_how_to_steer_before_the_start(arrive):
    ada = arrive()
    ada.ask("guests")
    table = ada.ask("tables", game="trails", bots=["random"], ready=True, countdown=30)
    ada.open(f"/t/{table['id']}")
    ada.is_told("Get ready")
    ada.sees("#detail", "Steer with")
    ada.confirm("Abort")


def test_a_curtain_hides_secrets_between_two_at_one_screen(arrive):
    ada = arrive()
    ada.ask("guests")
    table = at_one_screen(ada, "risk", options={"territories": "claim"})
    ada.open(f"/t/{table['id']}")
    board = ada.page.locator("#board")
    ada.sees("#curtain", "Pass the device to Red")
    expect(board).to_be_hidden()
    ada.press("I am Red")
    board.locator(".risk-land[data-role=offered]").first.press("Enter")
    ada.sees("#curtain", "Pass the device to Blue")
    expect(board).to_be_hidden()
    expect(ada.page.locator("#moves")).to_be_hidden()
    ada.press("I am Blue")
    expect(board).to_be_visible()


def test_war_at_one_screen_needs_no_curtain(arrive):
    ada = arrive()
    ada.ask("guests")
    ada.open(f"/t/{at_one_screen(ada, 'war')['id']}")
    ada.press("Turn a card")
    ada.is_told("Blue to move")
    expect(ada.button("Turn a card")).to_be_visible()


def test_the_last_move_stays_in_sight_when_the_result_takes_room(arrive):
    ada = arrive(size=(940, 720))
    ada.ask("guests")
    table = at_one_screen(ada, "hex")
    play_out(ada, table, range(40))
    ada.open(f"/t/{table['id']}")
    ada.sees_moves(40)
    last = ada.page.locator("#moves li").last
    expect(last).to_be_in_viewport(ratio=0.9)
    ada.ask(f"tables/{table['id']}/resign")
    expect(ada.button("Rematch")).to_be_visible()
    expect(last).to_be_in_viewport(ratio=0.9)


def test_the_pages_classes_do_not_style_a_boards(arrive):
    ada = arrive()
    ada.ask("guests")
    ada.open(f"/t/{at_one_screen(ada, 'tictactoe')['id']}")
    ada.is_told("Red to move")
    reaching = ada.page.evaluate(
        """() => {
          const within = (outer) => (rule) => {
            const own = rule.selectorText?.replaceAll("&", `:is(${outer})`);
            return [own ?? [], [...(rule.cssRules ?? [])].flatMap(within(own ?? outer))].flat();
          };
          const selectors = [...document.styleSheets]
            .filter(({ href }) => /css\\/(?!base)/.test(href))
            .flatMap(within(":root"));
          let inner = document.getElementById("board");
          const probes = ["div", "div", "ul", "li", "button", "span", "p"].map((tag) => {
            inner = inner.appendChild(document.createElement(tag));
            inner.className = selectors.join(" ").match(/(?<=\\.)[a-z-]+/g).join(" ");
            return inner;
          });
          return selectors.filter((selector) => probes.some((probe) => probe.matches(selector)));
        }"""
    )
    assert reaching == []


def test_a_table_that_closes_says_so(arrive):
    host, fan = arrive(), arrive()
    host.ask("guests")
    table = host.ask("tables", game="hex")["id"]
    fan.open(f"/t/{table}")
    fan.is_told("Waiting for 1 player")
    host.ask(f"tables/{table}/leave")
    expect(fan.page.get_by_text("This table has expired.")).to_be_visible()
    assert fan.open(f"/t/{table}").status == 404
    fan.sees("main", "expired")


def test_a_table_hides_what_a_seat_cannot_speak(arrive):
    ada, bo = arrive(), arrive()
    without = ["abort", "chat", "draw", "rematch", "takeback"]
    seat_two(ada, bo, game="tictactoe", without=without)
    expect(ada.page.locator("#actions button")).to_have_text(["Resign"])
    expect(ada.page.locator("#chat")).to_be_hidden()
    take_turns(ada, bo, [0, 3, 1, 4, 2])
    expect(bo.page.locator("#actions > *")).to_have_text(["Review", "Replay", "New game"])


def test_the_asker_is_told_of_a_refusal_and_cannot_ask_again_on_that_move(arrive):
    ada, bo = arrive(), arrive()
    table = seat_two(ada, bo, ("Oz", "Pia"), game="connect4")
    take_turns(ada, bo, [0, 1])
    ada.sees_moves(2)
    ada.ask(f"tables/{table['id']}/draw")
    bo.press("Decline")
    ada.sees("#offers", "Pia declined the draw.")
    expect(bo.page.locator("#offers")).to_be_empty()
    expect(ada.button("Offer draw")).to_be_disabled()
    ada.press("OK")
    expect(ada.page.locator("#offers")).to_be_empty()

    ada.play(2)
    expect(ada.button("Offer draw")).to_be_enabled()
    ada.press("Take back")
    bo.sees("#offers", "Oz asks")
    bo.play(3)
    ada.sees("#offers", "Pia declined the takeback. Your turn.")


def test_hex_offers_no_draw(arrive):
    ada, bo = arrive(), arrive()
    seat_two(ada, bo, game="hex")
    expect(ada.page.locator("#actions button")).to_have_text(["Take back", "Abort"])
