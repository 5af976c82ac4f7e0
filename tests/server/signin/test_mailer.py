"""Talking to mail servers: good, bad and slow."""

import ssl

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from tests.server.signin.people import with_address
from tests.support.client import PATIENCE
from tests.support.signin import MailServer
from turnhall.protocol.settings import DAY
from turnhall.server.signin import mailer
from turnhall.server.signin.settings import read_smtp


def test_a_server_that_hangs_delays_nobody(server, mail_server, nobody):
    ada = with_address(server)
    mail_server.is_awake.clear()
    mail_server.is_asked.clear()
    nobody.post("/api/forgot_password", email=ada.address)
    assert mail_server.is_asked.wait(PATIENCE)
    nobody.post("/api/forgot_password", email=ada.address)
    ada.post("/api/tables", game="tictactoe")
    mail_server.is_awake.set()
    assert len(server.mail_to(ada.address)) == 2


def test_one_that_never_answers_is_given_up_and_tried_again(
    server, mail_server, nobody, monkeypatch, caplog
):
    ada = with_address(server)
    with monkeypatch.context() as patch:
        patch.setattr(mailer, "SEND_SECONDS", 0.05)
        mail_server.is_awake.clear()
        nobody.post("/api/forgot_password", email=ada.address)
        assert server.mail_to(ada.address) == []
    assert "it does not answer" in caplog.text
    mail_server.is_awake.set()
    server.skip(200)
    [mail] = server.mail_to(ada.address)
    assert nobody.request("GET", f"/reset?link={mail.secret}").status_code == 200


@pytest.mark.parametrize(("answer", "wait"), [("550 No {}", 600), ("450 Not now, <{}>", DAY)])
def test_a_refused_or_outdated_mail_is_dropped(server, mail_server, nobody, caplog, answer, wait):
    ada = with_address(server)
    mail_server.answer = answer
    nobody.post("/api/forgot_password", email=ada.address)
    assert server.mail_to(ada.address) == []
    mail_server.answer = None
    server.skip(wait)
    assert server.mail_to(ada.address) == []
    lines = " ".join(each.message for each in caplog.records if each.name.startswith("turnhall"))
    assert answer[:6] in lines
    assert ada.address not in lines


@pytest.mark.parametrize(
    ("step", "reply", "is_retried"),
    [
        ("verdict", "554 5.7.1 It looks like spam", False),
        ("verdict", "451 4.3.0 Try later", True),
        ("answer", "530 5.7.0 Authentication required", True),
    ],
)
def test_only_what_may_yet_be_accepted_is_tried_again(
    server, mail_server, nobody, monkeypatch, step, reply, is_retried
):
    ada = with_address(server)
    with monkeypatch.context() as patch:
        patch.setattr(mail_server, step, reply)
        nobody.post("/api/forgot_password", email=ada.address)
        assert server.mail_to(ada.address) == []
    server.skip(600)
    assert len(server.mail_to(ada.address)) == is_retried


@pytest.mark.filterwarnings("ignore:Requiring AUTH")
@pytest.mark.parametrize(
    ("offered", "url", "is_trusted", "is_sent"),
    [
        ("starttls", "smtp://site:p%40ss@{}?tls=starttls", True, True),
        ("starttls", "smtp://site:p%40ss@{}?tls=starttls", False, False),
        ("starttls", "smtp://site:p%40sx@{}?tls=starttls", True, False),
        ("none", "smtp://site:p%40ss@{}?tls=starttls", True, False),
        ("implicit", "smtps://site:p%40ss@{}", True, True),
        ("implicit", "smtps://site:p%40ss@{}", False, False),
    ],
)
def test_tls_is_required_and_verified(
    server, nobody, tmp_path, monkeypatch, caplog, offered, url, is_trusted, is_sent
):
    ada, authority = with_address(server), trustme.CA()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    (authority if is_trusted else trustme.CA()).cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))

    def log_in(server, session, envelope, mechanism, given):
        return AuthResult(success=tuple(given) == (b"site", b"p@ss"), handled=False)

    tls = {"starttls": {"tls_context": context}, "implicit": {"ssl": context}, "none": {}}[offered]
    with MailServer(authenticator=log_in, auth_require_tls=False, **tls) as secure:
        where = url.format(f"127.0.0.1:{secure.port}")
        smtp = read_smtp(where, "Café Games <games@example.com>", server.url, "")
        monkeypatch.setattr(server.site.mailer, "_smtp", smtp)
        vars(server.site.mailer).pop("_trust", None)
        nobody.post("/api/forgot_password", email=ada.address)
        server.mail_to(ada.address)
    senders = [mail.headers["from"] for mail in secure.got if mail.to == ada.address]
    assert senders == ["Café Games <games@example.com>"] * is_sent
    assert ("Could not send mail" in caplog.text) != is_sent
    assert "p@s" not in caplog.text
