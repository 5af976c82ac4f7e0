"""Behind a real Caddy, set up by the file in `deploy`, and certified by its own authority."""

import json
import re
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import pytest
from playwright.sync_api import expect

from tests.support.client import PASSWORD, Client, start_match
from tests.support.clusters import local_cluster
from tests.support.programs import free_port, until
from tests.support.server import Server
from tests.web.site.person import Person
from turnhall.protocol.limits import GUESSES

CADDYFILE = Path(__file__).parents[3] / "deploy" / "Caddyfile"
# Keeps Caddy on loopback, away from every public authority, and out of the system's trust store.
ON_THIS_MACHINE = """{{
    admin off
    local_certs
    skip_install_trust
    ocsp_stapling off
    default_bind 127.0.0.1
    http_port {http}
    https_port {https}
}}
import "{file}"
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder, script = tmp_path_factory.mktemp("caddy"), local_cluster("caddy")
    http, https = free_port(), free_port()
    (folder / "Caddyfile").write_text(
        ON_THIS_MACHINE.format(http=http, https=https, file=CADDYFILE)
    )
    with Server(folder, rate_limits=True) as server:
        settings = {"SITE_ADDRESS": "localhost", "TURNHALL_PORT": str(server.port)}
        settings |= dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
        command = [script.find("caddy"), "run", "--config", folder / "Caddyfile"]
        with script.Service(folder / "caddy.log", https, command, env=settings) as caddy:
            authority = folder / "caddy/pki/authorities/local/root.crt"
            until(authority.exists)
            server.caddy, server.plain = caddy, f"http://localhost:{http}"
            server.public = f"https://localhost:{https}"
            server.trust = ssl.create_default_context(cafile=authority)
            until(lambda: has_certificate(server))
            yield server


def has_certificate(server):
    with suppress(httpx.ConnectError), visitor(server) as http:
        return http.get("/api/ready").is_success


def visitor(server, address="127.0.0.1", headers=None):
    transport = httpx.HTTPTransport(verify=server.trust, local_address=address)
    more = {"base_url": server.public, "headers": headers, "timeout": 60}
    return httpx.Client(transport=transport, trust_env=False, **more)


def test_by_itself_the_file_serves_its_name_by_https_from_the_default_port(tmp_path):
    command = [local_cluster("caddy").find("caddy"), "adapt", "--config", CADDYFILE]
    done = subprocess.run(command, env={"HOME": str(tmp_path)}, capture_output=True, check=True)
    [site] = json.loads(done.stdout)["apps"]["http"]["servers"].values()
    assert (site["listen"], site["routes"][0]["match"]) == (
        [":443"],
        [{"host": ["mygame.example"]}],
    )
    assert b'"dial":"127.0.0.1:8000"' in done.stdout


def test_the_tests_caddy_keeps_to_loopback_and_to_its_own_authority(server):
    sockets = psutil.Process(server.caddy.process.pid).net_connections()
    assert {end.ip for each in sockets for end in (each.laddr, each.raddr) if end} == {"127.0.0.1"}
    assert "admin endpoint disabled" in server.caddy.log
    assert "trust store installation disabled" in server.caddy.log
    assert "acme" not in server.caddy.log.replace(str(server.db.parent), "")


def test_plain_http_leads_to_https_and_metrics_are_not_passed_on(server):
    assert Client(server).request("GET", "/metrics").is_success
    with visitor(server) as http:
        assert re.match(
            "https://localhost.*/live$", http.get(f"{server.plain}/live").headers["location"]
        )
        assert "</html>" in http.get("/live").text
        for path in ("metrics", "metrics/", "/metrics", "%6detrics", "metrics%2f", "%2fmetrics"):
            assert http.get(f"{server.public}/{path}").status_code == 404


def test_a_browser_plays_on_a_secure_socket_across_a_kill(server, browser):
    # Chromium takes no service worker from a site whose certificate it does not trust.
    with browser.new_context(ignore_https_errors=True, service_workers="block") as context:
        ada, ben = Person(context.new_page(), server.public), Client.guest(server)
        ada.register("Ada")
        [cookie] = context.cookies()
        assert (cookie["secure"], cookie["httpOnly"]) == (True, True)
        table = ada.ask("tables", game="tictactoe", countdown=0, ready=True)["id"]
        ada.open(f"/t/{table}")
        expect(ada.page.locator("#invite-link")).to_have_value(re.compile(f"^{server.public}/t/"))
        ben.do(table, "join", ready=True)
        ada.is_linked_by("socket")
        ada.play(4)
        ada.sees_moves(1)
        server.restart()
        ben.move(table, 0)
        expect(ada.page.locator("#moves li")).to_have_count(2, timeout=60_000)
        ada.play(8)
        ben.until(table, lambda state: state["ply"] == 3)
        assert ada.errors == []


def test_a_long_poll_waits_for_the_next_move(server):
    ada, ben = Client.guest(server), Client.guest(server)
    table = start_match([ada, ben])
    query = {"after": ben.state(table)["version"], "wait": 50}

    def open_requests():
        text = ada.request("GET", "/metrics").text
        return float(re.search(r"^turnhall_connections (\S+)", text, re.MULTILINE)[1])

    until(lambda: not open_requests())
    with visitor(server, headers=ben.headers) as http, ThreadPoolExecutor() as threads:
        poll = threads.submit(http.get, f"/api/tables/{table}/state", params=query)
        until(open_requests)
        ada.move(table, 4)
        assert poll.result().json()["ply"] == 1


def test_a_page_that_is_asked_for_during_a_restart_waits_for_it(server):
    with visitor(server) as http, ThreadPoolExecutor() as threads:
        assert server.stop() == 0
        page = threads.submit(http.get, "/")
        server.start()
        assert "</html>" in page.result().text


@pytest.mark.skipif(sys.platform != "linux", reason="needs several loopback addresses")
def test_limits_go_by_the_visitors_real_address(server):
    name = Client.registered(server).user["name"]

    def log_in(address, claimed, password):
        with visitor(server, address, {"x-forwarded-for": claimed}) as http:
            return http.post("/api/logins", json={"name": name, "password": password}).status_code

    for number in range(int(GUESSES.burst)):
        assert log_in("127.0.0.2", f"127.0.1.{number}", "a wrong one") == 401
    assert log_in("127.0.0.2", "127.0.2.1", PASSWORD) == 429
    assert log_in("127.0.0.3", "127.0.0.2", PASSWORD) == 200
