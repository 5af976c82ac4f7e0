import re

from playwright.sync_api import expect

from tests.analysis.support import HEXGUI, MOVES, moves_and_winner
from tests.web.boards.harness import POINTS, new_page
from tests.web.site.scenes import at_one_screen, play_out

# Tic-tac-toe's bot is exact however little time it gets. The second move loses.
FORK = [0, 1, 4, 8, 6, 2, 3]


def hints(person, tone):
    return person.page.locator(f'[data-hint="{tone}"]')


def test_one_click_shows_why_a_match_was_lost(arrive):
    ada = arrive()
    ada.ask("guests")
    table = at_one_screen(ada, "tictactoe")
    play_out(ada, table, FORK)
    ada.open(f"/t/{table['id']}")
    ada.follow("Review")
    ada.sees("#story", "The turning point was move 2, top, by Blue.")
    expect(ada.page.get_by_role("progressbar")).to_be_hidden()
    expect(ada.page.locator("#chart .blunder")).to_have_count(1)
    ada.sees("#moves li:nth-child(2)", "??")

    ada.press("See why")
    ada.is_told("Blunder: top")
    ada.sees("#detail", "Red wins in 3. Better was centre")
    expect(ada.cell(4)).to_have_attribute("aria-label", re.compile("Win 3, was better"))
    expect(hints(ada, "best")).to_have_count(1)
    expect(ada.page.locator("#legend li")).to_contain_text(["Best move", "Was better"])
    ada.page.keyboard.press("h")
    expect(hints(ada, "best")).to_have_count(0)
    expect(ada.page.locator("#legend li")).to_have_count(0)

    ada.page.locator("#detail button").click()
    ada.is_told("A draw with best play")
    ada.sees("#moves .aside", "centre")
    ada.play(8)
    ada.play(2)
    ada.is_told("Blunder: top right")
    ada.page.keyboard.press("ArrowLeft")
    ada.is_told("A draw with best play")
    ada.press("Back to the game")
    expect(ada.page).to_have_url(re.compile(r"\?ply=1#"))
    for key, headline in ("End", "Red wins"), ("m", "Blunder: top"), ("j", "Red wins in 2"):
        ada.page.keyboard.press(key)
        ada.is_told(headline)
    ada.page.get_by_role("slider").click(position={"x": 1, "y": 9})
    ada.is_told("A draw with best play")


def test_a_study_keeps_its_line_in_its_address(arrive):
    ada = arrive()
    ada.open("/")
    ada.follow("Study")
    ada.choose("Tic-tac-toe")
    ada.press("Open the board")
    ada.play(4)
    ada.sees_moves(1)
    ada.play(1)
    ada.is_told("Blunder: top")
    expect(ada.page).to_have_url(re.compile(r"\?ply=2#"))
    ada.page.reload()
    ada.is_told("Blunder: top")
    ada.page.keyboard.press("b")
    ada.sees_moves(3)
    ada.sees("#candidates", "Loss")
    expect(hints(ada, "poor")).to_have_count(6)

    address = ada.page.url
    ada.open("/")
    ada.page.goto(address[:-9])
    ada.sees("#detail", "damaged")


def test_a_record_is_pasted_or_uploaded_and_exported(arrive):
    ada = arrive()
    # Judging Hex would start its compiler, and this is about the record.
    ada.page.route("**/judgements", lambda route: route.abort())
    ada.open("/study")
    for text, report in (
        ("(;SZ[3];B[<b>])", "Move 1, B[<b>], cannot be played."),
        ("(;SZ[3](;B[a1])(;B[b2];W[c3]))", "The game has 1 move, but a side line has 2."),
    ):
        ada.page.get_by_label("text").fill(text)
        ada.press("Open the record")
        ada.sees("#report", report)
    ada.follow("Open at the longer line")
    expect(ada.page.locator("#moves .text")).to_have_text(["a1", "b2", "c3"])
    ada.sees("#moves [aria-current]", "c3")

    ada.open("/study")
    file = {"name": "game.sgf", "mimeType": "text/plain", "buffer": HEXGUI.encode("utf-16")}
    ada.page.get_by_label("file").set_input_files(file)
    ada.sees("#seats", "Zoë")
    ada.sees("#settings", "Ben wins.")
    with ada.page.expect_download() as download:
        ada.press("SGF")
    assert moves_and_winner(download.value.path().read_bytes()) == (MOVES, 1)
    ada.open("/")
    ada.page.unroute_all()


def test_study_reads_links_lists_and_declared_encodings(arrive):
    ada = arrive()
    ada.page.route("**/judgements", lambda route: route.abort())
    declared = "(;GM[11]CA[Shift_JIS]SZ[5]PB[黒の能]PW[白];B[c3];W[b4])"
    for text in "https://hexworld.org/board/#11c1,c2:sd4e3", "1.c2 2.swap 3.d4 4.e3", declared:
        ada.open("/study")
        ada.page.get_by_label("text").fill(text)
        ada.press("Open the record")
        if text.startswith("1."):
            ada.sees("#report", "read as 11 by 11")
            ada.follow("Open the game")
        moves = ["c3", "b4"] if text is declared else ["c2", "swap", "d4", "e3"]
        expect(ada.page.locator("#moves .text")).to_have_text(moves, ignore_case=True)
    ada.sees("#seats", "黒の能")

    ada.open("/study")
    file = {"name": "game.sgf", "mimeType": "text/plain", "buffer": declared.encode("shift_jis")}
    ada.page.get_by_label("file").set_input_files(file)
    ada.sees("#seats", "黒の能")
    ada.sees("#seats", "白")
    ada.open("/")
    ada.page.unroute_all()


def test_a_finished_match_of_hex_downloads_as_sgf(arrive):
    ada = arrive()
    ada.ask("guests")
    match = play_out(ada, at_one_screen(ada, "hex", options={"size": 4}), MOVES)["match"]
    ada.open(f"/m/{match}")
    with ada.page.expect_download() as download:
        ada.follow("SGF")
    assert download.value.suggested_filename == f"hex-{match}.sgf"
    assert moves_and_winner(download.value.path().read_bytes()) == (MOVES, 1)


def test_a_touch_in_study_aims_at_the_cell_under_it(browser, shared_site):
    with new_page(browser, size=(360, 740), touch=True) as page:
        page.goto(f"{shared_site.url}/analysis/hex")
        cells = [page.locator(f'[data-cell="{number}"]') for number in (60, 26)]
        expect(cells[0]).to_have_attribute("aria-disabled", "false")
        # In turn, since a second tap on one cell would play it.
        for points in zip(*(cell.evaluate(POINTS, 20) for cell in cells), strict=True):
            for point, name in zip(points, ("f6", "e3"), strict=True):
                page.touchscreen.tap(*point)
                expect(page.locator(".hex-confirm")).to_have_text(f"Play {name}")


def test_a_review_that_was_cut_short_says_so_on_a_board_as_wide_as_the_phone(arrive):
    ada, reply = arrive(size=(360, 740)), {"provisional": True}
    moves = [(84, 0.6, 0.5), (85, 0.56, 0.2), (86, 0.4, 0.2), (87, 0.39, 0.001)]
    known = {"seat": 0, "events": [], "proven": False, "wins_in": None}
    candidates = [{**known, "move": m, "chance": c, "weight": w} for m, c, w in moves]
    reply |= {**known, "chances": [0.6, 0.4], "candidates": candidates, "line": [], "verdict": None}
    ada.page.route("**/judgements", lambda route: route.fulfill(json=reply))
    ada.open("/study")
    ada.page.get_by_label("text").fill("(;SZ[13]PB[Zoë]PW[Ben];B[a3];W[d4];B[resign])")
    ada.press("Open the record")
    ada.sees("#story", "this review is not final")
    ada.sees("#seats", "≈ 60%")
    expect(ada.page.locator("#chart polygon")).to_have_count(0)

    reply["provisional"] = False
    ada.press("Try again")
    ada.sees("#story", "No clear turning point was found.")
    expect(ada.page.locator("[data-hint]")).to_have_text(["60%", "56%"])
    expect(ada.page.locator("#legend li")).to_contain_text(["Best move", "Nearly as good"])
    assert ada.page.locator(".hex").bounding_box()["width"] > 330
    ada.page.evaluate("scrollTo(0, 0)")
    expect(ada.page.locator("#next")).to_be_in_viewport()
