"""Web Push, from a site in this process to a push service on this machine."""

import asyncio
import json
import logging
import time
from contextlib import asynccontextmanager
from functools import partial, wraps
from types import SimpleNamespace

import httpx
import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.programs import until
from tests.support.push_service import Device, PushService, decoded, decrypt, verified
from turnhall.language.languages import Languages
from turnhall.language.phrasebook import ENGLISH, Entry, Phrasebook
from turnhall.protocol.settings import DAY
from turnhall.server import create_app
from turnhall.server.inbox import posting
from turnhall.server.inbox.pusher import Pusher, topic_header
from turnhall.server.inbox.services import read_push_services, service_of
from turnhall.store import inbox, push


@pytest.fixture(scope="module")
def service():
    with PushService() as service:
        yield service


class Site:
    """Its pushes go out only when a test says so."""

    def __init__(self, site, http):
        self.site, self.http = site, http

    async def ask(self, who, method, path, **body):
        headers = {"authorization": f"Bearer {who['token']}"} if who else {}
        reply = await self.http.request(method, f"/api/{path}", json=body, headers=headers)
        return reply.json()

    async def guest(self, *devices, **fields):
        who = await self.ask(None, "POST", "guests")
        for device in devices:
            assert await self.ask(who, "POST", "me/push", **device.subscription, **fields) == {}
        return who

    async def tell(self, who, kind="finished", **fields):
        await self.site.database.write(
            partial(inbox.add, user=who["user"]["id"], kind=kind, **fields)
        )

    async def push(self, *, waits=True, later=0):
        await self.site.pusher.push_due(time.time() + inbox.PUSH_DELAY + later)
        if waits:
            await asyncio.gather(*self.site.pusher.sending)

    async def subscriptions(self, who):
        return (await self.ask(who, "GET", "me/export"))["subscriptions"]


@pytest.fixture
def open_site(tmp_path, service, monkeypatch):
    monkeypatch.setattr(Pusher, "keep_pushing", lambda *_: asyncio.sleep(0))
    monkeypatch.setattr(posting, "RETRY_SECONDS", (0, 0))

    @asynccontextmanager
    async def open_site(services=(service.origin,), **more):
        db = tmp_path / "site.db"
        app = create_app(only="tictactoe", site_name="Club", db=db, push_services=services, **more)
        http = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://club.test")
        async with app.running(), http:
            yield Site(app.site, http)

    return open_site


def awaited(test):
    return wraps(test)(lambda **fixtures: asyncio.run(test(**fixtures)))


def test_the_mock_reads_the_example_in_rfc_8291():
    body = decoded(
        "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS"
        "6TlzAC8wEqKK6PBru3jl7A_yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qu"
        "lcy4a-fN"
    )
    number = int.from_bytes(decoded("q1dXpw3UpT5VOmu_cf_v6ih07Aems3njxI-JWgLcM94"))
    key, secret = ec.derive_private_key(number, ec.SECP256R1()), decoded("BTBZMqHH6r4Tts7J_aSIgg")
    assert decrypt(body, key, secret) == b"When I grow up, I want to be a watermelon"


@awaited
async def test_a_notice_arrives_once_signed_and_encrypted_even_after_a_restart(open_site, service):
    phone = Device(service)
    async with open_site() as site:
        key = (await site.ask(None, "GET", "push"))["key"]
        ada, ben = await site.guest(), await site.guest(phone, language="fr", host="club.example")
        invite = [ben["user"]["id"]]
        table = (await site.ask(ada, "POST", "tables", game="tictactoe", invite=invite))["id"]
    async with open_site() as site:
        await site.push()
        await site.push()
        [notice] = (await site.ask(ben, "GET", "me/inbox"))["items"]
        [exported] = await site.subscriptions(ben)
    [message], [post] = phone.messages, phone.posts
    assert (message["title"], message["language"], message["id"]) == ("Club", "fr", notice["id"])
    assert (message["path"], message["tag"]) == (f"/t/{table}", table)
    assert ada["user"]["name"] in message["body"]
    signer, claims = verified(post.headers["authorization"])
    assert (signer, claims["aud"], claims["sub"]) == (key, service.origin, "https://club.example")
    assert 0 < claims["exp"] - time.time() <= DAY
    assert (post.headers["content-encoding"], post.headers["urgency"]) == ("aes128gcm", "high")
    assert 0 < int(post.headers["ttl"]) <= DAY
    assert len(decoded(post.headers["topic"])) == 24
    assert table not in str(post.headers)
    assert (exported["service"], exported["language"]) == (service.origin, "fr")


@awaited
async def test_each_reader_has_a_notice_in_their_own_language(open_site, service, monkeypatch):
    said = {"Your match of {game} is over.": "{game} : fin.", "Tic-tac-toe": "Morpion"}
    french = Phrasebook("fr", {english: Entry((text,)) for english, text in said.items()})
    monkeypatch.setattr(
        Languages, "_gather", lambda _, tag, game: french if tag == "fr" else ENGLISH
    )
    phone, desk, heard = Device(service), Device(service), asyncio.Queue()
    async with open_site() as site:
        ada = await site.guest(phone, language="fr")
        await site.ask(ada, "POST", "me/push", **desk.subscription, language="tlh")
        await site.site.inboxes.watch(heard.put_nowait, ada["user"]["id"], "fr")
        await site.tell(ada, game="tictactoe")
        await site.push()
        await heard.get()
        site.http.headers["accept-language"] = "fr"
        page = await site.ask(ada, "GET", "me/inbox")
        assert page == json.loads(await heard.get())
    assert phone.messages[0]["body"] == page["items"][0]["text"] == "Morpion : fin."
    assert desk.messages[0]["body"] == "Your match of Tic-tac-toe is over."


@awaited
async def test_nothing_is_pushed_that_is_read_expired_or_no_longer_wanted(open_site, service):
    devices = reads, late, quits, logs_out, deletes, stays = [Device(service) for _ in range(6)]
    async with open_site() as site:
        users = {device: await site.guest(device) for device in devices}
        for device, who in users.items():
            await site.tell(who, at=time.time() - 8 * DAY * (device is late), game="\0é" * 2000)
        await site.ask(users[reads], "POST", "me/inbox/read")
        for device in quits, stays:
            await site.ask(users[quits], "POST", "me/push/end", endpoint=device.endpoint)
        await site.ask(users[logs_out], "DELETE", "logins")
        await site.ask(users[deletes], "POST", "me/delete")
        await site.push()
    assert [len(device.messages) for device in devices] == [0, 0, 0, 0, 0, 1]
    assert len(stays.posts[0].body) <= 4096


@awaited
async def test_what_each_answer_of_the_service_leads_to(open_site, service, caplog):
    caplog.set_level(logging.INFO)
    elsewhere, soon = Device(service), {"retry-after": "0"}
    # The answers, then how many posts are made, and whether the subscription is kept.
    cases = [
        ([(404, {})], 1, False),
        ([(410, {})], 1, False),
        ([(403, {}, b'{"reason":"BadJwtToken","path":"/send/"}')], 1, True),
        ([(413, {})], 1, True),
        ([(500, {})], 2, True),
        ([(None, {}), (406, soon)], 3, True),
        ([(307, {"location": elsewhere.endpoint})], 1, True),
        ([(429, soon)], 2, True),
        ([(503, soon)] * 5, 3, True),
    ]
    async with open_site() as site:
        for answers, posts, is_kept in cases:
            device = Device(service)
            device.answers += answers
            await site.tell(who := await site.guest(device))
            await site.push()
            assert (len(device.posts), len(await site.subscriptions(who))) == (posts, is_kept)
    assert elsewhere.posts == []
    assert caplog.text.count("A push to") == 1
    assert "status 403, BadJwtToken" in caplog.text
    assert "/send/" not in caplog.text


@awaited
async def test_a_push_that_a_stop_cuts_short_is_sent_after_it_and_then_no_more(open_site):
    lease = push.LEASE_SECONDS + 1
    with PushService() as slow:
        slow.is_awake.clear()
        phone = Device(slow)
        async with open_site([slow.origin]) as site:
            await site.tell(await site.guest(phone))
            await site.push(waits=False)
            await site.push(waits=False, later=lease)
            assert len(site.site.pusher.sending) == 1
            await asyncio.to_thread(until, lambda: phone.posts)
        slow.is_awake.set()
        for leases in 2, 3:
            async with open_site([slow.origin]) as site:
                await site.push(later=leases * lease)
            assert len(phone.posts) == 2
    assert phone.messages[0] == phone.messages[1]


@awaited
async def test_the_contact_is_the_sites_public_name_if_it_has_one(open_site, service):
    phone = Device(service)
    async with open_site(site_url="https://games.example/play") as site:
        await site.tell(await site.guest(phone))
        await site.push()
    assert verified(phone.posts[0].headers["authorization"])[1]["sub"] == "https://games.example"


def test_apple_is_given_no_topic():
    to = SimpleNamespace(endpoint="https://web.push.apple.com/a", secret=bytes(16))
    assert topic_header(to, "table") == {}


@awaited
async def test_a_service_that_hangs_delays_no_other_and_is_given_up(
    open_site, service, monkeypatch
):
    monkeypatch.setattr(posting, "SECONDS", 170)
    monkeypatch.setattr(posting, "AT_ONCE", 1)
    with PushService() as hanging:
        hanging.is_awake.clear()
        stuck, fine = Device(hanging), Device(service)
        async with open_site([hanging.origin, service.origin]) as site:
            ada = await site.guest(stuck)
            await site.tell(ada), await site.tell(ada)
            await site.tell(await site.guest(fine))
            await site.push(waits=False)
            while len(sending := site.site.pusher.sending) > 2:
                await asyncio.wait(sending, return_when=asyncio.FIRST_COMPLETED)
            assert (len(fine.posts), len(sending)) == (1, 2)
        monkeypatch.setattr(posting, "SECONDS", 0.01)
        async with open_site([hanging.origin]) as site:
            await site.tell(ada)
            await site.push()
            assert len(await site.subscriptions(ada)) == 1


@awaited
async def test_only_an_allowed_service_is_posted_to(open_site, service):
    phone = Device(service)
    keys = phone.subscription["keys"]
    with PushService() as other:
        async with open_site() as site:
            ada = await site.guest(phone)
            for code, change in [
                ("forbidden", {"endpoint": Device(other).endpoint}),
                ("bad_request", {"keys": keys | {"auth": "AAAA"}}),
                ("bad_request", {"keys": keys | {"p256dh": "B" + "A" * 86}}),
                ("bad_request", {"keys": keys | {"p256dh": "é"}}),
                ("bad_request", {"host": "a b"}),
                ("bad_request", {"language": "<b>"}),
            ]:
                reply = await site.ask(ada, "POST", "me/push", **phone.subscription | change)
                assert reply["code"] == code, change
    async with open_site(["none"]) as site:
        assert await site.ask(None, "GET", "push") == {"key": None}
        await site.tell(ada)
        await site.push()
    assert phone.posts == []


@pytest.mark.parametrize(
    ("endpoint", "is_allowed"),
    [
        ("https://push.test/a:b/c?d=%2f", True),
        ("https://push.test:443/a", True),
        ("https://one.many.test/a", True),
        ("https://many.test/a", False),
        ("https://toomany.test/a", False),
        ("https://one.many.test.other.test/a", False),
        ("https://one.many.test:8443/a", False),
        ("https://push.test@other.test/a", False),
        ("https://other.test\\@push.test/a", False),
        ("https://other.test/.many.test", False),
        ("https://other.test#.many.test/", False),
        ("https://push.test/a\r\nHost: other.test", False),
        ("http://push.test/a", False),
        ("", False),
    ],
)
def test_which_endpoints_belong_to_a_service(endpoint, is_allowed):
    services = read_push_services([" HTTPS://Push.test/ ", "https://*.many.test"])
    assert bool(service_of(endpoint, services)) == is_allowed


def test_the_setting():
    usual = read_push_services(None)
    assert all(origin.startswith("https://") for origin in usual)
    assert read_push_services(["Browsers", "https://push.test"]) == (*usual, "https://push.test")
    assert read_push_services("none") == read_push_services([]) == ()
    for wrong in "push.test", "http://push.test", "https://*", "https://push.test/send":
        with pytest.raises(ValueError, match="A push service is"):
            read_push_services([wrong])
