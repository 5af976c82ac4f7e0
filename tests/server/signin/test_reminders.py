"""The one warning of a slow clock that is running low."""

import asyncio
import time

import pytest

from tests.server.signin.people import with_address
from tests.support.client import PATIENCE, Client, start_match
from tests.support.clusters import local_cluster
from tests.support.signin import running_site
from turnhall.server.chores.low_clocks import LowClocks
from turnhall.server.signin.mailer import Mailer
from turnhall.store import schema

HOUR = 3600


def slow_match(server, name=None):
    ada, ben = with_address(server), Client.guest(server, name=name)
    return ada, ben, start_match([ada, ben], clock={"days": 1})


def warnings_of(server, client):
    rows = server.rows(schema.inbox)
    return [
        row.room_id for row in rows if (row.user_id, row.kind) == (client.user["id"], "low_clock")
    ]


def put_to_sleep(server, table):
    hall, give_up = server.site.hall, time.monotonic() + PATIENCE

    async def look():
        if live := hall.tables.peek(table):
            hall.loader._rest_if_idle(live)
        hall.loader._ask()
        await asyncio.sleep(0.01)

    while next(row for row in server.rows(schema.rooms) if row.id == table).owner:
        assert time.monotonic() < give_up
        server.run(look())


def test_each_low_turn_brings_one_mail_and_one_notice(server):
    ada, ben, table = slow_match(server, "Zoë <b>")
    server.skip_clocks(17.5 * HOUR)
    assert server.mail_to(ada.address) == warnings_of(server, ada) == []
    server.skip_clocks(HOUR)
    [mail] = server.mail_to(ada.address)
    assert "against Zoë <b> in Tic-tac-toe" in mail.text
    assert "5 hours left" in mail.text
    assert mail.links[0] == f"{server.url}/t/{table}"
    assert mail.raw.isascii()
    server.skip_clocks(HOUR)
    assert server.mail_to(ada.address) == []
    assert (warnings_of(server, ada), warnings_of(server, ben)) == ([table], [])

    ada.move(table, 0)
    assert warnings_of(server, ada) == []
    server.skip_clocks(19 * HOUR)
    assert (server.mail_to(ada.address), warnings_of(server, ben)) == ([], [table])
    ben.move(table, 1)
    server.skip_clocks(19 * HOUR)
    assert len(server.mail_to(ada.address)) == 1


def test_a_live_clock_brings_none(server):
    ada = with_address(server)
    start_match([ada, ben := Client.guest(server)], clock={"initial": 600})
    server.skip_clocks(1)
    assert server.mail_to(ada.address) == warnings_of(server, ada) == warnings_of(server, ben) == []


def test_the_link_stops_them_with_one_click_and_not_when_it_is_scanned(server, nobody):
    ada, ben, table = slow_match(server)
    server.skip_clocks(19 * HOUR)
    [mail] = server.mail_to(ada.address)
    assert f"List-Unsubscribe: <{mail.links[1]}>\r\n".encode() in mail.raw
    assert mail.headers["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    path = mail.links[1].removeprefix(server.url)
    assert nobody.request("GET", path).status_code == 200
    assert nobody.refused("POST", "/api/reset_password", link=mail.secret, new_password="x" * 9)
    assert nobody.request("POST", "/unsubscribe?link=wrong").status_code == 404
    assert ada.get("/api/me/sign_in")["reminders"]

    click = {"List-Unsubscribe": "One-Click"}
    for headers in {"origin": "https://mail.example"}, {}:
        assert nobody.request("POST", path, headers, data=click).status_code == 200
    ada.move(table, 0)
    ben.move(table, 1)
    server.skip_clocks(19 * HOUR)
    assert server.mail_to(ada.address) == []
    ada.post("/api/me/reminders", reminders=True)
    assert ada.get("/api/me/sign_in")["reminders"]


def test_one_that_had_to_wait_is_sent_unless_the_move_has_been_made(server, mail_server):
    (ada, _, _), (cy, _, table) = slow_match(server), slow_match(server)
    mail_server.answer = "451 Try later"
    server.skip_clocks(19 * HOUR)
    assert server.mail_to(ada.address) == []
    cy.move(table, 0)
    mail_server.answer = None
    server.skip(200)
    assert (len(server.mail_to(ada.address)), server.mail_to(cy.address)) == (1, [])


@pytest.fixture(params=["sqlite", "postgres"])
def db(request, tmp_path):
    if request.param == "sqlite":
        yield tmp_path / "site.db"
    else:
        with local_cluster("postgres").scratch_postgres() as database:
            yield database.url("postgres")


def test_a_sleeping_table_is_warned_of_once_through_restarts_and_by_many_nodes(db, mail_server):
    with running_site(db, mail_server) as server:
        ada, _, table = slow_match(server)
        put_to_sleep(server, table)
        mail_server.answer = "421 Going down"
        site = server.site

        async def look_together():
            site.hall.time.catch_up(site.hall.time.now() + 19 * HOUR)
            await asyncio.gather(*(LowClocks(site).look() for _ in range(3)))

        server.run(look_together())
        assert server.mail_to(ada.address) == []
        assert site.hall.tables.peek(table) is None
        # This stores the hall's time.
        Client.guest(server).post("/api/tables", game="tictactoe")
    mail_server.answer = None
    with running_site(db, mail_server) as server:
        site = server.site
        settings = site.config.smtp, server.url, "Games", site.config.languages
        others = [Mailer(*settings, site.database, site.hall) for _ in range(2)]

        async def send_together():
            await asyncio.gather(*(mailer.send_due() for mailer in others))

        server.skip(200)
        server.run(send_together())
        assert len(server.mail_to(ada.address)) == 1
        server.skip(HOUR)
        server.skip_clocks(60)
        assert server.mail_to(ada.address) == []
        assert warnings_of(server, ada) == [table]
