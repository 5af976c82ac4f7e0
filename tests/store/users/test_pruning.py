"""Unused guests are deleted, and nobody else is. Each sweep is told what time it is."""

import asyncio
import time

import httpx
import pytest
from sqlalchemy import insert, select, update

from tests.support.client import PASSWORD, Client
from tests.support.programs import until
from tests.support.server import Server
from turnhall.client import AsyncClient
from turnhall.protocol.refusal import Refusal
from turnhall.server import create_app
from turnhall.server.chores import pruning as chore
from turnhall.store.database import Database
from turnhall.store.schema import blocks, follows, ratings, rooms, tokens, users
from turnhall.store.users import pruning

DAY = 86_400


class Scene:
    def __init__(self, app, http):
        self.site, self.http = app.site, http
        self.database = app.site.database

    async def ask(self, who, path, **body):
        headers = {"authorization": f"Bearer {who['token']}"} if who else {}
        reply = await self.http.post(f"/api/{path}", json=body, headers=headers)
        assert reply.status_code == 200, reply.text
        return reply.json()

    async def guests(self, count):
        return [await self.ask(None, "guests") for _ in range(count)]

    async def sit(self, *players):
        settings = {"game": "tictactoe", "countdown": 0, "ready": True, "clock": {"days": 3}}
        table = (await self.ask(players[0], "tables", **settings))["id"]
        for other in players[1:]:
            await self.ask(other, f"tables/{table}/join", ready=True)
        return table

    async def run(self, statement):
        await self.database.write(lambda db: db.execute(statement).close())

    async def stored(self, column=users.c.id):
        return await self.database.read(lambda db: set(db.scalars(select(column))))


def later(days):
    return time.time() + days * DAY


def ids(*sessions):
    return {session["user"]["id"] for session in sessions}


@pytest.fixture
def on_site(place):
    async def serve(script):
        app = create_app(db=place, rate_limits=False)
        http = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://site")
        async with app.running(), http:
            await script(Scene(app, http))

    return lambda script: asyncio.run(serve(script))


def test_only_a_guest_with_nothing_to_keep_is_deleted_and_only_when_it_is_time(on_site):
    async def script(scene):
        unused, *kept = await scene.guests(10)
        winner, loser, waiting, parked, rival, talker, rated, banned, member = kept
        await scene.ask(loser, f"tables/{(over := await scene.sit(winner, loser))}/resign")
        for player in winner, loser:
            await scene.ask(player, f"tables/{over}/leave")
        await scene.sit(waiting)
        table = await scene.sit(parked, rival)
        await scene.ask(talker, f"tables/{table}/chat", text="hello")
        await scene.run(update(rooms).where(rooms.c.id == table).values(parked="Its game is gone."))
        rating = {"game": "hex", "skill": 1, "doubt": 1, "matches": 1, "listed": True}
        await scene.run(insert(ratings).values(user_id=rated["user"]["id"], **rating))
        await scene.run(update(users).where(users.c.id.in_(ids(banned))).values(banned=True))
        await scene.ask(None, "users", name="Ada", password=PASSWORD)
        await scene.ask(member, "logins", name="Ada", password=PASSWORD)
        everyone = await scene.stored()

        await chore.sweep(scene.site, later(29.9))
        assert await scene.stored() == everyone
        await chore.sweep(scene.site, later(30.1))
        assert everyone - await scene.stored() == ids(unused)
        assert not await scene.stored(tokens.c.user_id) & ids(unused)
        assert "turnhall_guests_pruned_total 1.0" in (await scene.http.get("/metrics")).text
        assert await scene.ask(None, "guests", name=unused["user"]["name"])

    on_site(script)


def test_a_guest_who_has_a_study_is_kept(on_site):
    async def script(scene):
        saver, _ = await scene.guests(2)
        study = {"game": "hex", "options": {}, "seats": 2, "seed": "0", "nodes": [{"kind": "note"}]}
        await scene.ask(saver, "studies", name="Mine", study=study)
        await chore.sweep(scene.site, later(31))
        assert await scene.stored() == ids(saver)

    on_site(script)


def test_a_guest_who_is_in_a_tournament_is_kept(on_site):
    async def script(scene):
        organiser = await scene.ask(None, "users", name="Ada", password=PASSWORD)
        cup = await scene.ask(organiser, "tournaments", game="hex", system="swiss")
        stays, leaves = await scene.guests(2)
        for guest, act in (stays, "join"), (leaves, "join"), (leaves, "leave"):
            await scene.ask(guest, f"tournaments/{cup['id']}/{act}")
        await chore.sweep(scene.site, later(31))
        assert await scene.stored() == ids(organiser, stays)

    on_site(script)


def test_no_transaction_deletes_more_than_a_batch(on_site, monkeypatch):
    counts, prune = [], pruning.prune
    monkeypatch.setattr(chore, "BATCH", 3)
    monkeypatch.setattr(pruning, "prune", lambda *a: counts.append(prune(*a)) or counts[-1])

    async def script(scene):
        await scene.guests(7)
        await chore.sweep(scene.site, later(31))
        assert (counts, await scene.stored()) == ([3, 3, 1], set())

    on_site(script)


def test_a_guest_who_comes_back_or_sits_down_after_being_picked_is_kept(on_site):
    async def script(scene):
        back, seated, gone = await scene.guests(3)
        now, since = later(31), later(1)
        picked, _ = await scene.database.read(pruning.unused_after, "", 10, since)
        assert set(picked) == ids(back, seated, gone)
        await scene.sit(seated)
        scene.site.accounts._wall = lambda: now
        await scene.site.accounts.identify(back["token"])
        await scene.database.write_transient(pruning.prune, picked, since, now)
        assert await scene.stored() == ids(back, seated)

    on_site(script)


def test_a_guest_who_is_deleted_while_their_token_is_checked_is_not_let_in(on_site, monkeypatch):
    async def script(scene):
        [guest], now = await scene.guests(1), later(31)

        def prune_meanwhile(*_):
            with scene.database.backend.writes.begin() as db:
                pruning.prune(db, list(ids(guest)), later(1), now)
            return False

        monkeypatch.setattr(pruning, "has_played", prune_meanwhile)
        scene.site.accounts._wall = lambda: now
        with pytest.raises(Refusal, match="revoked"):
            await scene.site.accounts.identify(guest["token"])

    # A second connection that writes would wait for a lone PostgreSQL server's lock.
    monkeypatch.setattr("turnhall.store.engines.postgres.Postgres._lock", lambda *_: None)
    on_site(script)


def test_a_guest_who_stays_connected_is_kept(on_site):
    class Socket:
        def end(self): ...

    async def script(scene):
        connected, _ = await scene.guests(2)
        socket = Socket()
        socket.caller = await scene.site.accounts.identify(connected["token"])
        scene.site.connections.open.add(socket)
        await chore.keep_connected_guests(scene.site, later(31))
        await chore.sweep(scene.site, later(31))
        assert await scene.stored() == ids(connected)

    on_site(script)


def test_a_token_whose_uses_were_never_stored_is_counted_from_the_first_sweep(on_site):
    async def script(scene):
        [guest] = await scene.guests(1)
        await scene.run(update(tokens).values(agent=None, used=None))
        for days, left in (31, ids(guest)), (60, ids(guest)), (62, set()):
            await chore.sweep(scene.site, later(days))
            assert await scene.stored() == left

    on_site(script)


def test_a_server_prunes_by_default_and_a_client_becomes_a_new_guest(tmp_path):
    async def long_ago(db):
        database = Database(db, "tool")
        for table in users, tokens:
            await database.write(
                lambda db, t=table: db.execute(update(t).values(created=1)).close()
            )
        database.close()

    async def come_back(server, token):
        client = AsyncClient(server.url, token)
        await client.guest("Ada")
        async with client:
            return (await client.me()).user

    with Server(tmp_path) as server:
        old = Client.guest(server, name="Ada")
        asyncio.run(long_ago(server.db))
        server.restart()
        until(lambda: "Unused guests deleted: 1." in server.log)
        assert old.refused("GET", "/api/me") == (401, "unauthorized")
        assert asyncio.run(come_back(server, old.token)).id != old.user["id"]


@pytest.mark.parametrize(("days", "sweeps"), [(0, 0), (30, 1)])
def test_zero_days_turns_it_off(tmp_path, monkeypatch, days, sweeps):
    swept = []

    async def sweep(*_):
        swept.append(True)

    async def serve():
        async with create_app(db=tmp_path / "site.db", guest_days=days).running():
            await asyncio.sleep(0)

    monkeypatch.setattr(chore, "sweep", sweep)
    asyncio.run(serve())
    assert len(swept) == sweeps


@pytest.mark.parametrize("days", [-1, 0.5, 10**400])
def test_a_time_that_cannot_work_is_refused(days):
    with pytest.raises(ValueError, match="whole days"):
        create_app(guest_days=days)


def test_a_pruned_guest_takes_their_ties_along_and_an_invited_one_is_kept(on_site):
    async def script(scene):
        unused, host, invited = await scene.guests(3)
        await scene.ask(host, "tables", game="tictactoe", invite=[invited["user"]["id"]])
        await scene.ask(unused, "me/follows", user=invited["user"]["id"])
        await scene.ask(host, "me/blocks", user=unused["user"]["id"])
        everyone = list(ids(unused, host, invited))
        await scene.database.write(pruning.prune, everyone, later(1), later(1))
        assert await scene.stored() == ids(host, invited)
        assert (
            await scene.stored(follows.c.user_id) == await scene.stored(blocks.c.user_id) == set()
        )

    on_site(script)
