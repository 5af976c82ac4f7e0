import sys

import pytest

from turnhall.cli.variables import exposed_flags
from turnhall.server import create_app

SITE = {"site_url": "https://Games.example/"}
OIDC = {"oidc_client_id": "site", "oidc_client_secret": "hunter2"}


def config(**settings):
    return create_app(only=["tictactoe"], **settings).config


@pytest.mark.parametrize(
    ("url", "port", "tls"),
    [
        ("smtp://mail.example", 587, "starttls"),
        (" mail.example:2525 ", 2525, "starttls"),
        ("SMTPS://me:hunter2@mail.example", 465, "implicit"),
        ("mail.example:465", 465, "implicit"),
        ("smtp://mail.example?tls=none", 25, "none"),
        ("smtp://localhost", 25, "none"),
    ],
)
def test_only_loopback_goes_without_tls_unasked(url, port, tls):
    read = config(smtp=url, root_path="/play", oidc_issuer="https://id.example/", **OIDC, **SITE)
    assert (read.smtp.port, read.smtp.tls, read.smtp.sender) == (port, tls, "noreply@games.example")
    assert (read.site_url, read.oidc.name) == ("https://games.example/play", "id.example")
    assert "hunter2" not in repr((read.smtp, read.oidc))


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        ({"smtp": "smtp://me:hunter2@mail.example"}, "--site-url"),
        ({"oidc_issuer": "https://id.example", **OIDC}, "--site-url"),
        ({"site_url": "games.example"}, "looks like https://"),
        ({"site_url": "https://games.example/a", "root_path": "/b"}, "root path"),
        ({"smtp": "smtp://me:hunter2/x@mail.example", **SITE}, "%40"),
        ({"smtp": "https://me:hunter2@mail.example", **SITE}, "smtp://"),
        ({"smtp": "smtp://me:hunter2@mail.example?ssl=1", **SITE}, "tls=none"),
        ({"smtp": "mail.example", "mail_from": "games", **SITE}, "A sender"),
        ({"mail_from": "games@example.com"}, "--smtp"),
        ({"oidc_issuer": "http://id.example", **OIDC, **SITE}, "https"),
        ({"oidc_client_secret": "hunter2", **SITE}, "--oidc-issuer"),
    ],
)
def test_a_bad_setting_is_named_without_its_secret(settings, told):
    with pytest.raises(ValueError, match=told) as error:
        config(**settings)
    assert "hunter2" not in str(error.value)


def test_a_secret_on_the_command_line_is_noticed(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["serve", "--smtp", "host", "--oidc-client-secret=x"])
    found = exposed_flags(smtp=False, oidc_client_secret=True, db=True)
    assert found == [("oidc-client-secret", "TURNHALL_OIDC_CLIENT_SECRET")]
