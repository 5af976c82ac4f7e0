import pytest

from tests.support.signin import IdentityProvider, MailServer, running_site


@pytest.fixture(scope="package")
def services():
    with MailServer() as mail_server, IdentityProvider() as provider:
        yield mail_server, provider


@pytest.fixture
def mail_server(services):
    yield services[0]
    services[0].answer = None
    services[0].is_awake.set()


@pytest.fixture
def provider(services):
    yield services[1]
    services[1].faults.clear()


@pytest.fixture(scope="package")
def server(tmp_path_factory, services):
    with running_site(tmp_path_factory.mktemp("signin") / "site.db", *services) as server:
        yield server
