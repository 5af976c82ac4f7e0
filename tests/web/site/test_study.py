import re
from base64 import b64encode

from playwright.sync_api import expect

from tests.analysis.test_study import ANNOTATED, tree


def visitor(arrive):
    """Judging is left out, since for Hex it would start a compiler."""
    person = arrive()
    person.page.route("**/judgements", lambda route: route.abort())
    return person


def lists(person, *moves):
    expect(person.page.locator("#moves .text")).to_have_text(list(moves))


def go(person, move):
    person.page.locator("#moves").get_by_text(move, exact=True).first.click()
    expect(person.page.locator("#moves [aria-current] .text")).to_have_text(move)


def comment(person):
    return person.page.get_by_label("Comment", exact=True)


def save_as(person, name):
    person.page.get_by_label("Name", exact=True).fill(name)
    person.page.get_by_role("dialog").get_by_role("button", name="Save").click()
    person.sees("h1", name)


def test_lines_are_promoted_deleted_and_commented_and_outlive_the_page(arrive):
    ada = visitor(arrive)
    ada.open("/study/tictactoe")
    ada.play(4)
    lists(ada, "centre")
    ada.play(1)
    lists(ada, "centre", "top")
    go(ada, "centre")
    ada.play(0)
    lists(ada, "centre", "top", "top left")
    ada.press("Promote")
    lists(ada, "centre", "top left", "top")
    go(ada, "centre")
    ada.press("Delete")
    lists(ada)
    ada.press("Undo")
    go(ada, "top")
    comment(ada).fill("<b>Loses</b> 输")
    ada.page.reload()
    lists(ada, "centre", "top left", "top")
    expect(comment(ada)).to_have_value("<b>Loses</b> 输")

    ada.page.evaluate("navigator.clipboard.writeText = async (text) => { window.link = text }; 0")
    ada.press("Link")
    ada.sees("#toast", "copied")
    link = ada.page.evaluate("window.link")
    ada.open("/study")
    ada.page.goto(link)
    expect(comment(ada)).to_have_value("<b>Loses</b> 输")

    # As 0.1.0 wrote a link.
    old = b64encode(b'{"options":{},"seats":2,"seed":"1","log":[[0,4],[1,1]]}').decode()
    ada.open(f"/analysis/tictactoe?ply=1#{old}")
    lists(ada, "centre", "top")


def test_an_annotated_file_goes_in_is_extended_and_comes_out_whole(arrive):
    ada = visitor(arrive)
    ada.open("/study")
    file = {"name": "game.sgf", "mimeType": "text/plain", "buffer": ANNOTATED.encode()}
    ada.page.get_by_label("file").set_input_files(file)
    ada.follow("Open the game")
    go(ada, "swap")
    expect(comment(ada)).to_have_value("取る")
    expect(ada.cell(1)).to_have_attribute("aria-label", re.compile("b1, 黑方"))
    go(ada, "c2")
    expect(ada.page.locator(".hex-labels text")).to_have_text(["△", "A", "x:y"])
    go(ada, "pass")
    ada.play(22)
    ada.sees("#moves [aria-current]", "c5")
    comment(ada).fill("New ]")
    ada.page.reload()
    expect(comment(ada)).to_have_value("New ]")
    with ada.page.expect_download() as download:
        ada.press("SGF")
    extended = ANNOTATED.replace("W[pass]", r"W[pass];B[c5]C[New \]]")
    assert tree(download.value.path().read_text("utf-8")) == tree(extended)


def test_a_study_is_saved_and_a_stale_tab_overwrites_nothing(arrive):
    ada = visitor(arrive)
    ada.open("/study/connect4")
    comment(ada).fill("First")
    ada.press("Save")
    save_as(ada, "Openings")
    expect(ada.button("Saved")).to_be_disabled()
    (saved,) = ada.get("me/studies")
    path = f"studies/{saved['id']}"
    study = ada.get(path)["study"] | {"nodes": [{"kind": "note", "comment": "Other tab"}]}
    ada.ask(path, version=1, study=study)

    comment(ada).fill("This tab")
    ada.page.reload()
    expect(comment(ada)).to_have_value("This tab")
    ada.press("Save")
    ada.press("Save a copy")
    save_as(ada, "Second")

    ada.open("/study")
    ada.press("Delete Second")
    ada.press("Yes, delete it")
    expect(ada.page.locator("#saved-list b")).to_have_text(["Openings"])
    ada.press("Rename or share Openings")
    ada.page.get_by_label("Anyone with its link").check()
    ada.press("Save")
    ada.sees("#saved-list", "Shared")
    ada.page.locator("#saved-list a").click()
    expect(comment(ada)).to_have_value("Other tab")
