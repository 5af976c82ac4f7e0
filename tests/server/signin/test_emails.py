"""Adding an address, and resetting a password by it."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.server.signin.people import ask_for, new_address, reset_link, with_address
from tests.support.client import PASSWORD, Client, new_name, start_match
from turnhall.accounts.passwords import hash_password
from turnhall.language.phrasebook import Entry, Phrasebook
from turnhall.protocol.settings import DAY
from turnhall.store import operating, schema
from turnhall.store.moderation.acts import Act
from turnhall.store.users import mails

DEAD = 404, "not_found"
NEW = "a new password"


def reset(client, link):
    return client.request("POST", "/api/reset_password", json={"link": link, "new_password": NEW})


def test_an_address_counts_only_once_confirmed(server, nobody):
    ada, address = Client.registered(server), new_address()
    mail = ask_for(server, ada, address, language="fr")
    assert ada.user["name"] in mail.text
    assert mail.links == [f"{server.url}/confirm?link={mail.secret}"]
    for _ in range(2):
        assert address in nobody.request("GET", f"/confirm?link={mail.secret}").text
    shown = ada.get("/api/me/sign_in")
    assert (shown["email"], shown["unconfirmed_email"]) == (None, address)
    nobody.post("/api/forgot_password", email=address)
    assert server.mail_to(address) == []

    nobody.post("/api/confirm_email", link=mail.secret)
    shown = ada.get("/api/me/sign_in")
    assert (shown["email"], shown["unconfirmed_email"], shown["language"]) == (address, None, "fr")
    assert nobody.refused("POST", "/api/confirm_email", link=mail.secret) == DEAD
    assert address not in nobody.request("GET", f"/api/users/{ada.user['id']}").text


def test_mail_is_in_the_language_of_the_page_that_asked(server, nobody, monkeypatch):
    french = Phrasebook("fr", {"Reset your password for {site}": Entry(("Réinitialisez {site}",))})
    languages = server.site.config.languages
    english = languages.phrasebook("en")
    monkeypatch.setattr(languages, "phrasebook", lambda tag, *_: french if tag == "fr" else english)
    ada = with_address(server)
    nobody.post("/api/forgot_password", email=ada.address, language="fr")
    [mail] = server.mail_to(ada.address)
    assert (mail.headers["subject"], mail.raw.isascii()) == ("Réinitialisez Turnhall", True)
    assert nobody.refused("POST", "/api/forgot_password", email=ada.address, language="?")[0] == 400


def test_an_address_can_be_given_on_registering(server, nobody):
    body = {"name": new_name(), "password": PASSWORD}
    assert nobody.refused("POST", "/api/users", email="nonsense", **body)[0] == 400
    ada = Client(server, nobody.post("/api/users", email=" Ada@Bücher.Example ", **body))
    [mail] = server.mail_to("Ada@xn--bcher-kva.example")
    ada.post("/api/confirm_email", link=mail.secret)
    nobody.post("/api/forgot_password", email="ADA@bücher.example ")
    assert len(server.mail_to(mail.to)) == 1


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "ada",
        "a@example.com, b@example.com",
        "a@example.com\r\nBcc: b@example.com",
        "=?utf-8?q?b?=@example.com",
        "root@[127.0.0.1]",
        "a" * 300 + "@example.com",
    ],
)
def test_what_is_not_one_address_is_refused(nobody, typed):
    assert nobody.refused("POST", "/api/forgot_password", email=typed) == (400, "bad_request")


def test_changing_the_address_needs_the_password(server, ben):
    ada = with_address(server)
    for path in "/api/me/email", "/api/me/email/remove":
        assert ada.refused("POST", path, email=new_address(), password="wrong")[0] == 401
        assert ben.refused("POST", path, email=new_address())[0] == 403
    assert ada.get("/api/me/sign_in")["email"] == ada.address


def test_a_reset_logs_in_once_and_ends_every_other_session(server, nobody):
    ada = with_address(server)
    program = Client(server, ada.post("/api/me/tokens") | {"user": ada.user})
    link, spare = reset_link(server, ada.address), reset_link(server, ada.address)
    assert link not in repr(server.rows(schema.mails))
    assert nobody.request("GET", f"/reset?link={link}").status_code == 200
    assert nobody.refused("POST", "/api/reset_password", link=link, new_password="x")[0] == 400
    assert nobody.refused("POST", "/api/confirm_email", link=link) == DEAD

    with ThreadPoolExecutor(2) as pool:
        won, lost = sorted(pool.map(reset, [nobody] * 2, [link] * 2), key=lambda r: r.status_code)
    assert (won.status_code, lost.status_code) == (200, 404)
    assert Client(server, won.json()).get("/api/me")["id"] == ada.user["id"]
    assert ada.refused("GET", "/api/me")[0] == program.refused("GET", "/api/me")[0] == 401
    assert reset(nobody, spare).status_code == 404
    assert "no longer works" in nobody.request("GET", f"/reset?link={link}").text
    assert nobody.refused("POST", "/api/logins", name=ada.user["name"], password=PASSWORD)[0] == 401
    nobody.post("/api/logins", name=ada.user["name"], password=NEW)


def test_a_guest_who_resets_a_password_brings_their_seats(server, ada, ben):
    owner, table = with_address(server), start_match([ada, ben])
    again = Client(server, reset(ada, reset_link(server, owner.address)).json())
    assert [each["id"] for each in again.get("/api/me")["tables"]] == [table]


def test_links_expire(server, nobody):
    ada = with_address(server)
    link, confirming = reset_link(server, ada.address), ask_for(server, ada, new_address()).secret
    server.skip(3601)
    assert reset(nobody, link).status_code == 404
    assert nobody.request("GET", f"/confirm?link={confirming}").status_code == 200
    server.skip(DAY)
    assert nobody.refused("POST", "/api/confirm_email", link=confirming) == DEAD
    assert ada.get("/api/me/sign_in")["unconfirmed_email"] is None


@pytest.mark.parametrize("change", ["password", "address", "removal", "ban", "operator"])
def test_links_end_when_the_account_changes(server, nobody, change):
    ada, write = with_address(server), server.site.database.write_at_once
    link, confirming = reset_link(server, ada.address), ask_for(server, ada, new_address()).secret
    match change:
        case "password":
            ada.post("/api/me/password", password=PASSWORD, new_password=NEW)
        case "address":
            nobody.post("/api/confirm_email", link=ask_for(server, ada, new_address()).secret)
        case "removal":
            ada.post("/api/me/email/remove", password=PASSWORD)
        case "ban":
            server.run(write(operating.ban, Act(), ada.user["id"]))
        case "operator":
            server.run(write(operating.reset_password, Act(), ada.user["id"], hash_password(NEW)))
    assert reset(nobody, link).status_code == 404
    assert nobody.refused("POST", "/api/confirm_email", link=confirming) == DEAD
    warned = ["no longer uses" in mail.text for mail in server.mail_to(ada.address)]
    assert warned == ([True] if change in ("address", "removal") else [])
    nobody.post("/api/forgot_password", email=ada.address)
    assert len(server.mail_to(ada.address)) == (change == "password")


def test_a_stranger_cannot_tell_whether_an_address_is_known(server, nobody):
    ada, seen = with_address(server), []
    for address in ada.address.upper(), new_address():
        stranger, rows = Client.registered(server), len(server.rows(schema.mails))
        replies = [
            nobody.request("POST", "/api/forgot_password", json={"email": address}),
            stranger.request(
                "POST", "/api/me/email", json={"email": address, "password": PASSWORD}
            ),
        ]
        sent, shown = server.mail_to(address), stranger.get("/api/me/export")["sign_in"]
        assert shown.pop("unconfirmed_email").lower() == address.lower()
        shown["mails"] = [mail["kind"] for mail in shown["mails"]]
        written = len(server.rows(schema.mails)) - rows
        seen.append(([(reply.status_code, reply.text) for reply in replies], shown, written))
        if len(seen) == 1:
            [taken] = [mail for mail in sent if mail.secret is None]
            assert f"belongs to the account “{ada.user['name']}”" in taken.text
    assert seen[0] == seen[1]


def test_of_two_who_ask_for_one_address_the_first_to_confirm_has_it(server, nobody):
    address, both = new_address(), [Client.registered(server) for _ in range(2)]
    first, second = (ask_for(server, each, address).secret for each in both)
    nobody.post("/api/confirm_email", link=first)
    assert nobody.refused("POST", "/api/confirm_email", link=second) == (403, "forbidden")
    assert [each.get("/api/me/sign_in")["email"] for each in both] == [address, None]


def test_nobody_can_flood_an_address_or_use_up_its_resets(server, nobody):
    ada = with_address(server)
    for _ in range(8):
        nobody.post("/api/forgot_password", email=ada.address)
    sent = server.mail_to(ada.address)
    assert len(sent) == mails.MOST_A_DAY
    server.skip(DAY - 600)
    assert sorted(reset(nobody, mail.secret).status_code for mail in sent) == [200, *[404] * 4]
    server.skip(601)
    assert reset_link(server, ada.address)

    sent = []
    for number in range(7):
        pest, address = Client.registered(server), f"vic.tim+{number}@example.com"
        pest.post("/api/me/email", email=address, password=PASSWORD)
        sent += server.mail_to(address)
        pest.post("/api/me/delete", password=PASSWORD)
    assert len(sent) == mails.MOST_A_DAY


def test_one_user_cannot_mail_many_addresses(server, monkeypatch):
    pest = Client.registered(server)
    monkeypatch.setattr(server.site.limits, "enabled", True)
    for _ in range(mails.MOST_A_DAY):
        ask_for(server, pest, new_address())
    assert pest.refused("POST", "/api/me/email", email=new_address(), password=PASSWORD)[0] == 429


def test_links_ignore_the_requests_host(server, nobody):
    ada = with_address(server)
    forged = dict.fromkeys(("host", "x-forwarded-host"), "elsewhere.example")
    nobody.request("POST", "/api/forgot_password", forged, json={"email": ada.address})
    [mail] = server.mail_to(ada.address)
    assert mail.links == [f"{server.url}/reset?link={mail.secret}"]
    assert b"elsewhere" not in mail.raw


def test_export_deletion_and_pruning_cover_the_address(server, nobody):
    ada, other = with_address(server), new_address()
    ask_for(server, ada, other)
    link = reset_link(server, ada.address)
    exported = ada.get("/api/me/export")["sign_in"]
    listed = [(mail["kind"], mail["address"]) for mail in exported["mails"]]
    assert listed == [("confirm", ada.address), ("confirm", other), ("reset", ada.address)]

    ada.post("/api/me/delete", password=PASSWORD)
    stored = repr(server.rows(schema.mails) + server.rows(schema.emails))
    assert not any(secret in stored for secret in (ada.address, other, ada.user["id"]))
    assert reset(nobody, link).status_code == 404
    assert ask_for(server, Client.registered(server), ada.address).secret
    server.run(server.site.database.write(mails.prune, server.site.hall.wall() + 61 * DAY))
    assert server.rows(schema.mails) == []


def test_a_site_without_the_settings_offers_neither(servers):
    ada = Client.registered(servers("picows"))
    for path in "/api/me/email", "/api/forgot_password", "/api/oidc/start":
        assert ada.refused("POST", path, email=new_address(), password=PASSWORD) == DEAD
    pages = ada.request("GET", "/account").text + Client(ada).request("GET", "/login").text
    assert not any(word in pages for word in ("/forgot", "set_email", "data-provider"))
