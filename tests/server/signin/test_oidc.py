"""Signing in with a real OpenID Connect provider."""

import json
import re
import threading
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode

import httpx
import pytest
from joserfc import jwt
from joserfc.jwk import ECKey, OctKey
from werkzeug.wrappers import Response

from tests.server.signin.people import new_address, with_address
from tests.support.client import PASSWORD, PATIENCE, Client, new_name, start_match
from turnhall.server.signin import provider as asking
from turnhall.server.signin.settings import read_oidc
from turnhall.store import operating, schema
from turnhall.store.moderation.acts import Act

DISCOVERY = "/.well-known/openid-configuration"


class Browser:
    """Keeps its cookies, and goes to the provider and back."""

    def __init__(self, server, client=None):
        self.url = server.url
        self.http = httpx.Client(timeout=PATIENCE, trust_env=False, verify=False)
        if client:
            self.http.cookies.set("turnhall", client.token, "127.0.0.1", "/games")

    def post(self, path, **body):
        origin = {"origin": self.url.removesuffix("/games")}
        return self.http.post(f"{self.url}/api/{path}", json=body, headers=origin)

    def get(self, path):
        return self.http.get(f"{self.url}/api/{path}").json()

    @property
    def user(self):
        return self.get("me").get("user")

    def leave(self, subject, **body):
        """Log in at the provider. Returns the address that it sends the browser back to."""
        started = self.post("oidc/start", **body).json()
        self.attempt = started["attempt"]
        return self.http.post(started["url"], data={"sub": subject}).headers["location"]

    def sign_in(self, subject, **body):
        return self.http.get(self.leave(subject, **body))

    def register(self, subject):
        assert "Choose your name" in self.sign_in(subject).text
        return self.post("oidc/finish", attempt=self.attempt, name=new_name()).json()["user"]


def test_a_newcomer_chooses_a_name_and_is_known_from_then_on(server, ben, nobody):
    first, subject = Browser(server), new_name()
    back = first.leave(subject)
    assert first.post("oidc/finish", attempt=first.attempt, name="Too soon").status_code == 404
    for _ in range(2):
        assert "Choose your name" in first.http.get(back).text
    assert (
        first.post("oidc/finish", attempt=first.attempt, name=ben.user["name"]).status_code == 409
    )
    user = first.post("oidc/finish", attempt=first.attempt, name=new_name()).json()["user"]
    assert first.user == user
    assert not user["guest"]
    assert first.post("oidc/finish", attempt=first.attempt).status_code == 404
    for password in "", "!":
        assert nobody.refused("POST", "/api/logins", name=user["name"], password=password)[0] == 401

    for asked, reached in (
        ("/live", "/live"),
        ("//x.example", "/"),
        ("/\\x.example", "/%5Cx.example"),
    ):
        second = Browser(server)
        assert second.sign_in(subject, next=asked).headers["location"] == "/games" + reached
        assert second.user == user


def test_the_same_address_is_not_the_same_person(server, provider):
    ada, browser, subject = with_address(server), Browser(server), new_address()
    claims = {"email": ada.address, "email_verified": True, "preferred_username": ada.address}
    browser.http.put(f"{provider.url}/users/{subject}", json=claims | {"nickname": "Nick"})
    page = browser.sign_in(subject).text
    assert 'value="Nick"' in page
    assert ada.address not in page
    assert browser.user is None


def test_a_guest_keeps_their_matches_unless_they_were_not_theirs(server, ben):
    guests, subject = [Client.guest(server) for _ in range(3)], new_name()
    tables = [start_match([guest, ben]) for guest in guests]
    first, second, third = (Browser(server, guest) for guest in guests)
    assert first.register(subject)["id"] == guests[0].user["id"]
    second.sign_in(subject)
    third.sign_in(subject, keep_matches=False)
    assert {table["id"] for table in third.get("me")["tables"]} == set(tables[:2])
    assert third.http.cookies["turnhall_guest"] == guests[2].token


def test_the_answer_works_once_and_only_in_the_browser_that_asked(server):
    owner, subject = Browser(server), new_name()
    owner.register(subject)
    first, other = Browser(server), Browser(server)
    back = first.leave(subject)
    assert other.http.get(back).status_code == 404
    own = other.leave(new_name())
    assert other.http.get(back).status_code == 404
    assert first.http.get(back + "&iss=https://other.example").status_code == 404
    # A stolen code, with the thief's own state, fails on PKCE.
    stolen = re.sub(r"code=[^&]+", re.search(r"code=[^&]+", first.leave(subject))[0], own)
    assert other.http.get(stolen).status_code == 503
    assert other.user is first.user is None

    back = first.leave(subject)
    assert first.http.get(back).status_code == 303
    assert first.http.get(back).status_code == 404
    back = other.leave(subject)
    server.skip(1801)
    assert other.http.get(back).status_code == 404


def test_linking_and_unlinking_need_the_password(server):
    ada, subject = Client.registered(server), new_name()
    browser, stranger = Browser(server, ada), Browser(server, Client.registered(server))
    assert browser.post("oidc/start", password="wrong").status_code == 401
    assert browser.sign_in(subject, password=PASSWORD).status_code == 303
    assert stranger.sign_in(subject, password=PASSWORD).status_code == 403
    assert stranger.post("oidc/finish", attempt=stranger.attempt).status_code == 404
    elsewhere = Browser(server)
    elsewhere.sign_in(subject)
    assert elsewhere.user == ada.user

    assert browser.post("me/oidc/unlink", password="wrong").status_code == 401
    browser.post("me/oidc/unlink", password=PASSWORD)
    assert "Choose your name" in Browser(server).sign_in(subject).text
    back = browser.leave(subject, password=PASSWORD)
    browser.post("me/password", password=PASSWORD, new_password=PASSWORD)
    assert browser.http.get(back).status_code == 404


def test_with_no_password_a_new_login_confirms_deletion(server, provider):
    browser, subject = Browser(server), new_name()
    user = browser.register(subject)
    program = Client(server, browser.post("me/tokens").json() | {"user": user})
    assert program.refused("POST", "/api/me/delete")[0] == 401
    assert browser.post("me/oidc/unlink").status_code == 403
    server.skip(601)
    for path in "me/delete", "me/password", "me/email":
        assert browser.post(path, new_password=PASSWORD, email=new_address()).status_code == 401
    assert browser.sign_in(new_name()).status_code == 403
    assert browser.post("me/delete").status_code == 401

    browser.sign_in(subject)
    [exported] = browser.get("me/export")["sign_in"]["identities"]
    assert (exported["issuer"], exported["subject"]) == (provider.url, subject)
    assert browser.post("me/delete").status_code == 200
    assert user["id"] not in repr(
        server.rows(schema.identities) + server.rows(schema.oidc_attempts)
    )
    assert browser.register(subject)["id"] != user["id"]


def test_a_banned_user_stays_out(server):
    browser, subject = Browser(server), new_name()
    server.run(
        server.site.database.write_at_once(operating.ban, Act(), browser.register(subject)["id"])
    )
    assert "banned" in browser.sign_in(subject).text
    assert browser.user is None


def test_a_refusal_at_the_provider_is_explained(server):
    browser = Browser(server)
    back = re.sub(r"code=[^&]+", "error=access_denied", browser.leave(new_name()))
    assert "Club did not sign you in." in browser.http.get(back).text


KEY = ECKey.generate_key("P-256")


def claims_in(reply):
    return json.loads(urlsafe_b64decode(reply.json["id_token"].split(".")[1] + "=="))


def signed(claims):
    return jwt.encode({"alg": "ES256"}, claims, KEY)


def unsigned(claims):
    parts = (urlsafe_b64encode(json.dumps(p).encode()).decode() for p in ({"alg": "none"}, claims))
    return ".".join(part.rstrip("=") for part in parts) + "."


FORGERIES = {
    "sound": signed,
    "issuer": lambda claims: signed(claims | {"iss": "https://other.example"}),
    "audience": lambda claims: signed(claims | {"aud": "another site"}),
    "shared": lambda claims: signed(claims | {"aud": [*claims["aud"], "x"], "azp": "x"}),
    "expired": lambda claims: signed(claims | {"exp": int(time.time()) - 600}),
    "nonce": lambda claims: signed(claims | {"nonce": "another"}),
    "no nonce": lambda claims: signed({k: v for k, v in claims.items() if k != "nonce"}),
    "no subject": lambda claims: signed(claims | {"sub": ""}),
    "key": lambda claims: jwt.encode({"alg": "ES256"}, claims, ECKey.generate_key("P-256")),
    "hmac": lambda claims: jwt.encode({"alg": "HS256"}, claims, OctKey.import_key(KEY.as_der())),
    "none": unsigned,
    "rubbish": lambda claims: "a.b.c",
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_the_id_token_is_validated(server, provider, forgery):
    def reissue(reply):
        return Response(json.dumps({"id_token": FORGERIES[forgery](claims_in(reply))}))

    keys = json.dumps({"keys": [KEY.as_dict(private=False)]})
    provider.faults |= {"/oauth2/token": reissue, "/jwks": lambda _: Response(keys)}
    assert Browser(server).sign_in(new_name()).status_code == (200 if forgery == "sound" else 503)


def described(**changes):
    return lambda reply: Response(json.dumps(reply.json | changes))


@pytest.mark.parametrize(
    ("path", "fault", "logged"),
    [
        (DISCOVERY, lambda _: Response("Down", 500), "answered 500"),
        (DISCOVERY, described(issuer="https://other.example"), "calls its issuer"),
        (DISCOVERY, described(authorization_endpoint="javascript:x"), "not https"),
        ("/oauth2/token", lambda _: Response('{"error": "invalid_client"}', 401), "invalid_client"),
        ("/oauth2/token", lambda _: Response("<html>"), "malformed"),
        ("/jwks", lambda _: Response("{}"), "publishes no key"),
        ("/jwks", lambda _: Response("[]"), "Expected `object`"),
        ("/jwks", lambda _: Response(" " * 2_000_000), "too much"),
    ],
)
def test_a_provider_that_fails_is_named_and_tried_afresh(
    server, provider, caplog, path, fault, logged
):
    browser, provider.faults[path], server.site.provider._discovery = Browser(server), fault, None
    reply = browser.post("oidc/start") if path == DISCOVERY else browser.sign_in(new_name())
    assert reply.status_code == 503
    assert "Signing in with Club did not work" in reply.text
    assert logged in caplog.text
    assert server.site.config.oidc.client_secret not in caplog.text
    provider.faults.clear()
    assert browser.register(new_name())


@pytest.fixture
def describe(server, provider):
    """Change the provider's description, for one test."""

    def describe(**changes):
        provider.faults[DISCOVERY], server.site.provider._discovery = described(**changes), None

    yield describe
    server.site.provider._discovery = None


def test_a_provider_that_promises_to_name_itself_must(server, provider, describe, caplog):
    describe(authorization_response_iss_parameter_supported=True)
    browser = Browser(server)
    back = browser.leave(new_name())
    assert browser.http.get(back).status_code == 503
    assert "lacks the `iss`" in caplog.text
    assert "Choose your name" in browser.http.get(f"{back}&iss={provider.url}").text


@pytest.mark.parametrize(
    ("methods", "status"), [(["basic", "post"], 200), (["post"], 200), (["basic"], 503)]
)
def test_the_secret_goes_in_the_form_if_a_header_will_not_do(
    server, provider, describe, monkeypatch, methods, status
):
    describe(token_endpoint_auth_methods_supported=[f"client_secret_{each}" for each in methods])
    given = provider.settings_for(server.url, token_endpoint_auth_method="client_secret_post")
    oidc = read_oidc(provider.url, given["oidc_client_id"], given["oidc_client_secret"], "Club")
    monkeypatch.setattr(server.site.provider, "_oidc", oidc)
    assert Browser(server).sign_in(new_name()).status_code == status


def test_a_long_header_a_strange_key_and_a_second_spelling_are_no_obstacle(
    server, provider, monkeypatch
):
    def reissue(reply):
        header = {"alg": "ES256", "kid": "new", "x5c": ["A" * 2000]}
        token = jwt.encode(header, claims_in(reply) | {"iss": "127.0.0.1"}, KEY)
        return Response(json.dumps({"id_token": token}))

    monkeypatch.setitem(asking._OTHER_SPELLINGS, provider.url, "127.0.0.1")
    key = KEY.as_dict(private=False)
    keys = json.dumps({"keys": [key | {"crv": "BP-256", "kid": "odd"}, key | {"kid": "new"}]})
    provider.faults |= {"/oauth2/token": reissue, "/jwks": lambda _: Response(keys)}
    assert "Choose your name" in Browser(server).sign_in(new_name()).text


def test_a_provider_that_hangs_holds_up_nobody_else(server, provider, monkeypatch, caplog):
    browser, is_over, served = Browser(server), threading.Event(), threading.Event()

    def hang(reply):
        Client.guest(server)
        served.set()
        is_over.wait(PATIENCE)
        return reply

    back, provider.faults["/oauth2/token"] = browser.leave(new_name()), hang
    monkeypatch.setattr(asking, "PATIENCE_SECONDS", 0.5)
    assert browser.http.get(back).status_code == 503
    assert served.wait(PATIENCE)
    is_over.set()
    assert "it does not answer" in caplog.text


def test_closing_registration_keeps_newcomers_out_and_lets_members_in(server, monkeypatch):
    member = new_name()
    Browser(server).register(member)
    monkeypatch.setattr(server.site.accounts, "_has_registration", False)
    newcomer, returning = Browser(server), Browser(server)
    assert "Registration is closed" in newcomer.sign_in(new_name()).text
    returning.sign_in(member)
    assert newcomer.user is None
    assert returning.user
