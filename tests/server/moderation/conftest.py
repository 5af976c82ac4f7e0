import pytest

from tests.server.moderation.staff import appoint
from tests.support.client import Client
from tests.support.signin import MailServer, running_site


@pytest.fixture(scope="package")
def mail_server():
    with MailServer() as server:
        yield server


@pytest.fixture(scope="package")
def server(tmp_path_factory, mail_server):
    with running_site(tmp_path_factory.mktemp("moderation") / "site.db", mail_server) as server:
        server.site.hall.time.wall = server.site.hall.wall
        yield server


@pytest.fixture(scope="package")
def mod(server):
    return appoint(server, Client.registered(server))


@pytest.fixture
def limited(server, monkeypatch):
    monkeypatch.setattr(server.site.limits, "enabled", True)
