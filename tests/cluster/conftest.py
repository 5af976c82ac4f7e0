import signal
from contextlib import suppress
from functools import partial

import httpx
import pytest

from tests.support import kettle
from tests.support.client import Client
from tests.support.clusters import cabled_cluster
from tests.support.programs import until
from tests.support.server import game_files

LEASE_SECONDS = 3


@pytest.fixture(scope="package")
def running_cluster(tmp_path_factory):
    games = [*game_files(tmp_path_factory.mktemp("games")), kettle.__file__]
    with cabled_cluster(*games, "--lease", LEASE_SECONDS, "--gateway", "all=0") as cluster:
        yield cluster
        assert [n.log for n in cluster.nodes if "Traceback" in n.log] == []


@pytest.fixture
def cluster(running_cluster):
    """Whole again, whatever the last test did to it."""
    cluster = running_cluster
    for node in cluster.nodes:
        node.send(signal.SIGCONT)
        node.to_postgres.plug(), node.to_nats.plug()
        node.to_nats.loss, node.to_nats.tap = 0, None
        if not node.is_running:
            node.start()
    until(lambda: all(map(is_ready, cluster.nodes)))
    until(lambda: len(cluster.postgres.query("SELECT id FROM nodes")) == len(cluster.nodes))
    for node in cluster.nodes:
        until(partial(reaches_the_leader, Client.guest(node)))
    return cluster


def is_ready(node):
    with suppress(httpx.HTTPError):
        return Client(node).request("GET", "/api/ready").is_success
    return False


def reaches_the_leader(client):
    return client.request("DELETE", "/api/seeks").is_success
