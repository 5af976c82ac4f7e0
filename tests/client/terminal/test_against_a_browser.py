import asyncio
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from tests.client.people import eventually, in_lobby
from tests.web.site.person import Person


def test_a_terminal_player_beats_a_browser_player_at_connect4(hall, browser, tmp_path):
    async def at_the_terminal(link):
        async with in_lobby(tmp_path, hall.url, "Theo", (80, 40)) as theo:
            await theo.press("c")
            await theo.enter(link)
            await theo.sees("Choose a colour")
            await theo.press("right", "enter", "r")
            for discs in range(4):
                await eventually(lambda n=discs: theo.text.count("column") == 2 * n + 1)
                await (theo.click_cell(3) if discs % 2 else theo.press("4"))
            await theo.sees("You win! Four in a row.")

    with browser.new_context(reduced_motion="reduce") as context, ThreadPoolExecutor() as pool:
        bea = Person(context.new_page(), hall.url)
        bea.page.set_default_timeout(60_000)
        bea.ask("guests", name="Bea")
        table = bea.ask("tables", game="connect4", countdown=0)
        bea.open(f"/t/{table['id']}")
        bea.button("Not ready").wait_for()
        playing = pool.submit(asyncio.run, at_the_terminal(bea.page.url))
        for turn, column in enumerate((0, 1, 0, 1)):
            expect(bea.page.locator("#moves li")).to_have_count(2 * turn, timeout=60_000)
            bea.page.locator(f'[data-cell="{column}"][aria-disabled="false"]').click()
        playing.result()
        bea.is_told("Theo wins")
        assert bea.errors == []
