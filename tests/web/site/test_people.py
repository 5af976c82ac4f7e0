"""Finding, following, inviting and blocking, as a player on a phone would."""

from playwright.sync_api import expect

from tests.web.site.person import PASSWORD

PHONE = 360, 640


def test_a_player_is_found_followed_blocked_and_unblocked(arrive):
    ada, bo = arrive(size=PHONE), arrive()
    bo.ask("users", name="Quill & <i>", password=PASSWORD)
    ada.open("/people")
    search = ada.page.get_by_role("searchbox")
    search.fill(" quill &")
    ada.press("Follow Quill & <i>")
    expect(ada.button("Follow Quill & <i>")).to_have_attribute("aria-pressed", "true")
    search.fill("")
    challenge = ada.page.locator("#follows").get_by_role("link", name="Challenge Quill")
    expect(challenge).to_have_attribute("href", "/?invite=Quill%20%26%20%3Ci%3E")
    ada.page.locator("#follows .what").click()
    expect(ada.button("Follow")).to_have_attribute("aria-pressed", "true")
    ada.press("Block")
    expect(ada.page.locator("#challenge")).to_be_hidden()
    ada.open("/people")
    expect(ada.page.locator("#no-follows")).to_be_visible()
    ada.page.get_by_text("Blocked players").click()
    ada.press("Unblock Quill & <i>")
    expect(ada.page.locator("#blocks-box")).to_be_hidden()


def test_a_friend_is_invited_from_the_waiting_room_and_the_result_is_on_their_profile(arrive):
    ada, bo = arrive(size=PHONE), arrive(size=PHONE)
    ada.ask("users", name="Hostess", password=PASSWORD)
    bo.ask("users", name="Wanted Bo", password=PASSWORD)
    settings = {"rated": True, "clock": {"days": 1}, "countdown": 0, "ready": True}
    table = ada.ask("tables", game="tictactoe", **settings)["id"]

    def invite():
        ada.page.locator("#invitee").fill("wanted b")
        ada.press("Invite Wanted Bo")
        ada.is_told("Waiting for Wanted Bo")

    ada.open(f"/t/{table}")
    invite()
    ada.press("Withdraw the invitation to Wanted Bo")
    invite()
    bo.open(f"/t/{table}")
    bo.sees("#roster", "Kept for Wanted Bo")
    bo.page.locator("#decline").click()
    ada.sees("#declined", "Wanted Bo declined the invitation.")
    bo.page.wait_for_url(f"{bo.site}/")
    invite()
    bo.open(f"/t/{table}")
    bo.sees("#invitation", "Hostess invites you to play")
    bo.page.locator("#accept").click()
    ada.play(4)
    bo.play(0)
    ada.sees_moves(2)
    bo.ask(f"tables/{table}/resign")

    bo.open("/u/Hostess")
    expect(bo.page.locator("#score dd")).to_have_text(["0", "1"])
    expect(bo.page.locator("#totals dd")).to_have_text(["1", "1", "0", "0"])
    bo.sees(".ratings", "Rank ")
    rating = bo.get("users/Hostess")["ratings"]["tictactoe"]["rating"]
    bo.sees("#chart-rating", str(rating))
    bo.page.locator("#plot").click(position={"x": 2, "y": 40})
    bo.sees("#chart-rating", "1000")
    bo.page.get_by_role("slider").press("ArrowRight")
    bo.sees("#chart-rating", str(rating))
