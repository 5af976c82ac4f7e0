"""Behind a real nginx with TLS and a prefix, set up by the file in `deploy`."""

import re
import socket
import ssl
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.client import PASSWORD, Client
from tests.support.clusters import local_cluster
from tests.support.frames import UPGRADE, plain_socket
from tests.support.probed import Probed
from tests.support.programs import free_port
from tests.support.server import Server
from tests.web.site.person import Person
from turnhall.protocol.limits import GUESSES
from turnhall.server.api.operation import MAX_WAIT
from turnhall.server.sockets.pinger import PING_SECONDS

SITE = Path(__file__).parents[3] / "deploy" / "nginx.conf"
NGINX_IDLE_SECONDS = 60
PROXY, STRANGER = "127.0.0.1", "127.0.0.2"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder, script = tmp_path_factory.mktemp("proxy"), local_cluster("nginx", "openssl")
    certify = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
        " -addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
    )
    subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)
    with Server(folder, "--root-path", "/games", rate_limits=True) as server:
        port = free_port()
        site = SITE.read_text().replace(":8000", f":{server.port}")
        site = site.replace("listen 443", f"listen 127.0.0.1:{port}")
        with script.Nginx(folder, port, site.replace("/etc/ssl/example.com", str(folder))):
            server.public = f"https://127.0.0.1:{port}/games"
            server.trust = ssl.create_default_context(cafile=folder / "fullchain.pem")
            yield server


def client_at(address, server):
    transport = httpx.HTTPTransport(verify=server.trust, local_address=address)
    return httpx.Client(transport=transport, trust_env=False, timeout=30)


def test_a_browser_invites_a_friend_and_plays_on_a_secure_socket(server, browser):
    # Chromium takes no service worker from a site whose certificate it does not trust.
    with browser.new_context(ignore_https_errors=True, service_workers="block") as context:
        ada = Person(context.new_page(), server.public)
        ada.register("Ada")
        [cookie] = context.cookies()
        assert (cookie["path"], cookie["secure"], cookie["httpOnly"]) == ("/games", True, True)
        table = ada.ask("tables", game="tictactoe", countdown=0, ready=True)["id"]
        policy = ada.open(f"/t/{table}").headers["content-security-policy"]
        assert re.search("script-src 'self'|default-src 'self'", policy)
        assert "unsafe" not in policy
        expect(ada.page.locator("#invite-link")).to_have_value(re.compile(f"^{server.public}/t/"))
        Client.guest(server).do(table, "join", ready=True)
        ada.is_linked_by("socket")
        ada.play(4)
        ada.sees_moves(1)
        assert ada.errors == []
    assert max(PING_SECONDS, MAX_WAIT) < NGINX_IDLE_SECONDS


def test_metrics_are_not_passed_on(server):
    assert Client(server).request("GET", "/metrics").is_success
    with client_at(PROXY, server) as http:
        for path in ("metrics", "metrics/", "metrics//", "/metrics", "%6detrics", "metrics%2f"):
            assert http.get(f"{server.public}/{path}").status_code == 404


@pytest.mark.skipif(sys.platform != "linux", reason="needs several loopback addresses")
def test_a_forwarded_address_is_believed_from_the_proxy_alone(server):
    """Wrong passwords are counted by address, which shows who the server thinks is asking."""
    name = Client.registered(server).user["name"]

    def log_in(source, url, claimed, password=PASSWORD):
        body, headers = {"name": name, "password": password}, {"x-forwarded-for": claimed}
        with client_at(source, server) as http:
            return http.post(f"{url}/api/logins", json=body, headers=headers).status_code

    for number in range(int(GUESSES.burst)):
        assert log_in(STRANGER, server.public, f"127.0.1.{number}", "a wrong one") == 401
    assert log_in(STRANGER, server.public, "127.0.2.1") == 429
    assert log_in(STRANGER, server.url, "127.0.2.1") == 429
    assert log_in(PROXY, server.url, STRANGER) == 429
    assert log_in("127.0.0.3", server.public, STRANGER) == 200


def upgrade(stack, port, source, forwarded):
    """Open a socket, which lasts as long as the stack, and give the status of the reply."""
    connection = socket.create_connection(("127.0.0.1", port), 30, (source, 0))
    header = f"x-forwarded-for: {forwarded}\r\n"
    stack.enter_context(connection).sendall(UPGRADE[:-2] + header.encode() + b"\r\n")
    return int(connection.recv(4096).split()[1])


def one_socket_each(folder, *flags):
    constants = {"limits.limiter.CONNECTIONS_PER_ADDRESS": 1}
    return Probed(folder, *flags, constants=constants, rate_limits=True)


def cluster_nginx(folder, server):
    port = free_port()
    site = SITE.with_name("nginx-cluster.conf").read_text()
    site = re.sub(r"node\d:8000", f"127.0.0.1:{server.port}", site)
    site = site.replace("listen 8000", f"listen 127.0.0.1:{port}")
    return local_cluster("nginx").Nginx(folder, port, site)


def named(server):
    return re.findall(r"WARNING (\S+) sent X-Forwarded-For", server.log)


@pytest.mark.skipif(sys.platform != "linux", reason="needs several loopback addresses")
class TestWhoIsBelieved:
    def test_loopback_is_and_any_other_proxy_is_named_once(self, tmp_path):
        with one_socket_each(tmp_path) as server, ExitStack() as stack:
            for source, statuses in (PROXY, [101, 101, 101]), (STRANGER, [101, 429, 429]):
                visitors = (f"192.0.2.{n}" for n in range(3))
                assert [upgrade(stack, server.port, source, v) for v in visitors] == statuses
            assert named(server) == [STRANGER]
            for number in range(3, 60):
                upgrade(stack, server.port, f"127.0.0.{number}", "192.0.2.9")
            assert len(named(server)) == 20

    def test_nobody_is_if_the_operator_says_so(self, tmp_path):
        with one_socket_each(tmp_path, "--trust-proxy", "none") as server, ExitStack() as stack:
            assert upgrade(stack, server.port, PROXY, "192.0.2.1") == 101
            assert upgrade(stack, server.port, PROXY, "192.0.2.2") == 429
            assert named(server) == [PROXY]

    def test_so_is_a_proxy_in_front_of_the_clusters_nginx_if_it_is_trusted(self, tmp_path):
        with (
            one_socket_each(tmp_path, "--trust-proxy", PROXY) as server,
            cluster_nginx(tmp_path, server) as nginx,
            ExitStack() as stack,
        ):
            for source, statuses in (PROXY, [101, 101]), (STRANGER, [101, 429]):
                visitors = (f"192.0.2.{n}" for n in range(2))
                assert [upgrade(stack, nginx.port, source, v) for v in visitors] == statuses
            assert named(server) == [STRANGER]


def test_one_worker_of_the_shipped_nginx_holds_more_sockets_than_debians(tmp_path):
    with Server(tmp_path) as server, cluster_nginx(tmp_path, server) as nginx, ExitStack() as stack:
        # All at once, so that none is dropped for silence while the rest are opened.
        sockets = [stack.enter_context(plain_socket(nginx.port)) for _ in range(450)]
        for each in sockets:
            each.sendall(UPGRADE)
        assert {each.recv(12) for each in sockets} == {b"HTTP/1.1 101"}
