"""The cluster that `scripts/cluster` runs, with a cable from each node to each service."""

import sys
from contextlib import contextmanager

import pytest

from tests.support import forks
from tests.support.cable import Cable
from tests.support.programs import lacking


def local_cluster(*programs):
    """The script's module, if this machine has these of its programs."""
    if sys.platform == "win32":
        pytest.skip("The local cluster does not run on Windows.")
    from scripts import local_cluster

    if missing := [program for program in programs if not local_cluster.find(program)]:
        lacking(f"No {' or '.join(missing)} is installed.")
    local_cluster.Node.spawn = staticmethod(forks.start)
    return local_cluster


@contextmanager
def cabled_cluster(*flags):
    cables = []

    def route(port):
        cables.append(Cable(port))
        return cables[-1].port

    script = local_cluster("postgres", "nats-server", "nginx")
    with script.running("--no-rate-limits", *flags, route=route) as cluster:
        for node, to_postgres, to_nats in zip(
            cluster.nodes, cables[::2], cables[1::2], strict=True
        ):
            node.to_postgres, node.to_nats = to_postgres, to_nats
        yield cluster
    for cable in cables:
        cable.close()
