"""Behind a real nginx with TLS and a prefix, set up by the file in `deploy`."""

import re
import ssl
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.person import Person
from tests.support.client import PASSWORD, Client
from tests.support.clusters import local_cluster
from tests.support.programs import free_port
from tests.support.server import Server
from turnhall.hall.limits import GUESSES
from turnhall.server.api.operation import MAX_WAIT
from turnhall.server.sockets.fast import PING_SECONDS

SITE = Path(__file__).parents[2] / "deploy" / "nginx.conf"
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
    with Server(
        folder, "--root-path", "/games", "--trust-proxy", PROXY, rate_limits=True
    ) as server:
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
    with browser.new_context(ignore_https_errors=True) as context:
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
