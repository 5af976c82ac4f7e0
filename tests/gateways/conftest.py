import shutil
from pathlib import Path

import pytest

from tests.gateways.peers import Account, Node, eventually
from tests.support import kettle
from tests.support.client import Client
from tests.support.programs import lacking
from tests.support.server import Server, game_files

FRIENDLY_ORIGIN = "https://friends.example"
PAGES = "lobby.html", "play.html", "playJoin.html", "js/game.js", ".secret"


@pytest.fixture(scope="package")
def gateways(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gateways")
    static = folder / "client"
    for page in PAGES:
        (static / page).parent.mkdir(exist_ok=True)
        (static / page).write_text(page)
    flags = "--gateway", "all=0", "--relay-static", static, "--allow-origin", FRIENDLY_ORIGIN
    with Server(folder, *game_files(folder), kettle.__file__, *flags) as server:
        yield server
        assert server.stop() == 0
        assert server.log == ""


@pytest.fixture
def server(gateways):
    return gateways


@pytest.fixture
def meet(server):
    """Makes a client. None is left waiting in the lobby for the next test's."""
    peers = []

    def meet(kind, *args, **more):
        peers.append(peer := kind(server, *args, **more))
        return peer

    yield meet
    for peer in peers:
        peer.close()
    eventually(lambda: not Client(server).get("/api/tables")["items"])


@pytest.fixture(scope="package")
def node():
    program = shutil.which("node") or lacking("Node is not installed.")
    if not (Path(__file__).parents[2] / "node_modules" / "socket.io-client").is_dir():
        lacking("socket.io-client is not installed. Run `npm ci`.")
    node = Node(program)
    yield node
    node.close()


@pytest.fixture
def accounts(server):
    return [Account(server), Account(server)]


@pytest.fixture
def ada(server):
    return Client.guest(server)
