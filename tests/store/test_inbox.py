"""Inboxes and push subscriptions, on both databases."""

import asyncio
from contextlib import closing

import pytest
from sqlalchemy import delete, func, insert, select, update

from turnhall.hall.table.writes import CloseTable, Notify, Withdraw
from turnhall.protocol.limits import KEPT_NOTICES, SUBSCRIPTIONS_PER_USER
from turnhall.store import inbox, push, schema
from turnhall.store.database import Database
from turnhall.store.play.committing import Writer, commit
from turnhall.store.users import inboxes, pruning


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def database(request, tmp_path_factory):
    place = tmp_path_factory.mktemp("inbox") / "site.db"
    if request.param == "postgres":
        postgres = request.getfixturevalue("postgres")
        postgres.query(f"CREATE DATABASE {place.parent.name}")
        place = postgres.url(place.parent.name)
    with closing(Database(place)) as database:
        yield database


@pytest.fixture
def db(database):
    """A transaction that is rolled back. Ada and Ben are guests, with a session each."""
    with database.backend.writes.connect() as db, db.begin() as transaction:
        for user in "ada", "ben", "host:cy":
            row = {"id": user, "name": user, "name_key": user, "bot": False, "banned": False}
            db.execute(insert(schema.users), row | {"created": 0})
        for user in "ada", "ben":
            row = {"hash": user.encode(), "id": "first", "user_id": user, "label": ""}
            db.execute(insert(schema.tokens), row | {"program": False, "created": 0, "used": 0})
        yield db
        transaction.rollback()


def held(db, user, *fields):
    notices = inboxes.newest(db, user, 1000)
    return [tuple(getattr(notice, field) for field in fields) for notice in notices]


def subscribe(db, user, endpoint, now=0):
    push.subscribe(db, push.Subscription(endpoint, user, "first", b"k", b"s", "en", "site", now))


def endpoints(db, user, now=0):
    return [each.endpoint for each in push.subscriptions_of(db, [user], now)]


def test_one_commits_notices_and_withdrawals_keep_their_order(db):
    turn, invited = (Notify("ada", kind, 1, "T") for kind in ("turn", "invited"))
    writes = [turn, Withdraw("T", "turn"), invited, invited, Withdraw("T", "invited", "ben"), turn]
    commit(db, Writer("node"), writes)
    assert held(db, "ada", "kind", "read") == [("turn", False), ("invited", False)]
    inbox.add(db, "ada", "invited", table="T", sender="ben")
    assert held(db, "ada", "kind") == [("invited",), ("turn",)]


def test_a_table_that_closes_asks_for_nothing_more(db):
    for table, kind in ("T", "turn"), ("T", "invited"), ("T", "finished"), ("U", "invited"):
        inbox.add(db, "ada", kind, table=table)
    commit(db, Writer("node"), [CloseTable("T")])
    assert held(db, "ada", "table", "kind", "read", "stale") == [
        ("U", "invited", False, False),
        ("T", "finished", False, False),
        ("T", "invited", True, True),
    ]


def test_an_inbox_is_bounded_and_what_is_read_pushes_out_nothing_unread(db):
    inbox.add(db, "ada", "declined", at=0)
    inbox.add(db, "ben", "declined", at=0, read=True)
    inbox.apply(db, [Notify("ada", "finished", at, read=True) for at in range(KEPT_NOTICES + 5)])
    assert held(db, "ada", "at")[-2:] == [(5,), (0,)]
    inbox.apply(db, [Notify("ada", "finished", at) for at in range(KEPT_NOTICES + 5)])
    assert inboxes.count_unread(db, "ada") == KEPT_NOTICES
    inboxes.mark_read(db, "ada", None, None)
    assert held(db, "ada", "read") == [(True,)] * KEPT_NOTICES
    assert len(held(db, "ben")) == 1


def test_a_kind_must_have_its_wording(db):
    with pytest.raises(ValueError, match="'gossip' to protocol/notice_kinds"):
        inbox.add(db, "ada", "gossip")


def test_a_late_notice_goes_to_a_guests_heir_and_to_no_deleted_user(db):
    users = update(schema.users).values(name_key=None)
    db.execute(users.where(schema.users.c.id == "ada").values(heir="ben"))
    db.execute(users.where(schema.users.c.id == "host:cy"))
    inbox.apply(db, [Notify(user, "finished", 1) for user in ("ada", "host:cy")])
    assert db.scalars(select(schema.inbox.c.user_id)).all() == ["ben"]


def test_a_pruned_guest_leaves_nothing_behind(db):
    inbox.add(db, "ada", "invited", sender="ben")
    inbox.add(db, "ben", "declined", sender="ada")
    subscribe(db, "ada", "a")
    assert pruning.prune(db, ["ada"], 10, 20) == 1
    assert db.execute(select(schema.inbox.c.user_id, schema.inbox.c.sender)).all() == [
        ("ben", None)
    ]
    assert db.scalar(select(func.count()).select_from(schema.push_subscriptions)) == 0


def test_a_push_is_taken_until_it_is_finished_and_only_if_its_notice_stays_unread(db):
    subscribe(db, "ada", "phone"), subscribe(db, "ada", "desk", 1)
    for table in "SEEN", "GONE", "KEPT":
        inbox.add(db, "ada", "invited", table=table, at=10)
    inbox.add(db, "ben", "invited", at=10)
    inboxes.mark_read(db, "ada", None, held(db, "ada", "id")[-1][0])
    inbox.withdraw(db, "GONE", "invited")
    assert push.take_due(db, 10) == []
    due = push.take_due(db, 10 + inbox.PUSH_DELAY)
    assert [(n.table, to.endpoint) for n, to in due] == [("KEPT", "phone"), ("KEPT", "desk")]
    assert push.take_due(db, 10 + push.LEASE_SECONDS) == []
    assert push.take_due(db, 20 + push.LEASE_SECONDS) == due
    push.finish(db, [due[0][0].id])
    assert not push.any_is_due(db, 1000)


def test_subscriptions_are_capped_and_end_with_their_sessions(db):
    names = [f"device {number}" for number in range(SUBSCRIPTIONS_PER_USER + 2)]
    for now, name in enumerate(names):
        subscribe(db, "ada", name, now)
    assert endpoints(db, "ada") == names[2:]
    subscribe(db, "ben", names[-1])
    subscribe(db, "host:cy", "hosted")
    assert endpoints(db, "ada") == names[2:-1]
    db.execute(delete(schema.tokens).where(schema.tokens.c.user_id == "ada"))
    assert endpoints(db, "ada") == []
    assert endpoints(db, "host:cy", push.HOSTED_SECONDS - 1) == ["hosted"]
    push.prune(db, push.HOSTED_SECONDS)
    assert db.scalars(select(schema.push_subscriptions.c.user_id)).all() == ["ben"]


def test_the_first_key_stays(db):
    assert [push.offer_key(db, pem) for pem in ("first", "second")] == ["first", "first"]


def test_two_nodes_never_take_the_same_push(new_place):
    with closing(Database(new_place("postgres"), "node")) as database:
        engine = database.backend.writes
        with engine.begin() as db:
            subscribe(db, "host:cy", "phone")
            inbox.add(db, "host:cy", "finished", at=0)
        with engine.begin() as one, engine.begin() as other:
            assert [len(push.take_due(db, 10)) for db in (one, other)] == [1, 0]


def test_only_a_transaction_that_commits_is_announced(database):
    def fail(db):
        inbox.add(db, "nobody", "finished")
        raise KeyError

    def add_and_erase(db):
        inbox.add(db, "dee", "finished")
        inboxes.erase(db, ["dee"])

    told = []
    database.on_inboxes_changed = told.append
    with pytest.raises(KeyError):
        asyncio.run(database.write(fail))
    assert told == []
    asyncio.run(database.write(add_and_erase))
    assert ["dee" in users for users in told] == [True]
