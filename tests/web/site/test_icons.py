import re

from tests.web.boards.harness import STATIC


def test_no_style_sheet_names_an_icons_id():
    """Firefox would apply the rule to the icon too."""
    icons = set(re.findall(r'<symbol id="(.+?)"', (STATIC / "icons.svg").read_text()))
    sheets = " ".join(sheet.read_text() for sheet in STATIC.rglob("*.css"))
    assert icons
    assert icons & set(re.findall(r"#([\w-]+)", sheets)) == set()


def test_the_icons_of_templates_and_of_scripts_are_drawn(arrive):
    ada = arrive()
    ada.open()
    for icon in "#theme use", "#quick-start use":
        ada.page.wait_for_function(
            "(icon) => document.querySelector(icon)?.getBBox().width > 0", arg=icon
        )
