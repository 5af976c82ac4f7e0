import pytest

from tests.support.client import Client
from tests.support.server import Server, game_files

OTHER_ORIGIN = "https://friends.example"


@pytest.fixture(scope="package")
def servers(tmp_path_factory):
    """Starts a server for each driver when it is first wanted."""
    running = {}

    def on(driver):
        if driver not in running:
            folder = tmp_path_factory.mktemp(driver)
            flags = "--socket-driver", driver, "--allow-origin", OTHER_ORIGIN.upper() + ":443/"
            running[driver] = Server(folder, *game_files(folder), *flags).start()
        return running[driver]

    yield on
    assert [server.stop() for server in running.values()] == [0] * len(running)
    for server in running.values():
        faults = [line for line in server.log.splitlines() if " ERROR " in line]
        assert all("The rules of" in line for line in faults), server.log


@pytest.fixture(params=["picows", "asgi"])
def driver(request):
    return request.param


@pytest.fixture
def server(request, servers):
    """A test that asks for `driver` runs on both."""
    wants_both = "driver" in request.fixturenames
    return servers(request.getfixturevalue("driver") if wants_both else "picows")


@pytest.fixture
def ada(server):
    return Client.guest(server)


@pytest.fixture
def ben(server):
    return Client.guest(server)


@pytest.fixture
def nobody(server):
    return Client(server)
