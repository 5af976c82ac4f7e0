"""A real mail server and a real OpenID Connect provider on loopback, and a site that uses them."""

import asyncio
import email
import email.policy
import io
import logging
import re
import threading
import time
import warnings
from contextlib import contextmanager
from types import SimpleNamespace
from urllib.parse import parse_qsl

import httpx
import uvicorn
from aiosmtpd.smtp import SMTP
from werkzeug.serving import make_server
from werkzeug.wrappers import Request, Response

from tests.support.client import PATIENCE
from turnhall.server import create_app
from turnhall.server.chores.low_clocks import LowClocks
from turnhall.server.uvicorn.listening import address, listen, uvicorn_config


class MailServer:
    """Keeps what it is sent.

    Set `answer` to refuse recipients, set `verdict` to refuse mails, or clear `is_awake` to hang.
    """

    def __init__(self, ssl=None, **options):
        self.got, self.answer, self.verdict = [], None, None
        self.is_awake, self.is_asked = threading.Event(), threading.Event()
        self.is_awake.set()
        self._loop = loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=loop.run_forever)
        self._listen = lambda: loop.create_server(
            lambda: SMTP(self, hostname="localhost", loop=loop, **options), "127.0.0.1", 0, ssl=ssl
        )

    def __enter__(self):
        self._thread.start()
        self._server = asyncio.run_coroutine_threadsafe(self._listen(), self._loop).result(PATIENCE)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    def __exit__(self, *error):
        async def stop():
            self._server.close()
            tasks = asyncio.all_tasks() - {asyncio.current_task()}
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

        self.is_awake.set()
        asyncio.run_coroutine_threadsafe(stop(), self._loop).result(PATIENCE)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        self.is_asked.set()
        await asyncio.to_thread(self.is_awake.wait)
        if self.answer:
            return self.answer.format(address)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.verdict:
            return self.verdict
        [to] = envelope.rcpt_tos
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        text = message.get_content()
        links = re.findall(r"https?://\S+", text)
        mail = SimpleNamespace(to=to, raw=envelope.content, headers=message, text=text, links=links)
        mail.secret = next(iter(re.findall(r"link=(\w+)", text)), None)
        self.got.append(mail)
        return "250 OK"


class IdentityProvider:
    """oidc-provider-mock, with a check of PKCE. `faults` replaces its reply at a path."""

    def __init__(self):
        with warnings.catch_warnings(record=True):
            import oidc_provider_mock

        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self.faults, self._challenges = {}, {}
        self._app = oidc_provider_mock.app(require_client_registration=True, require_nonce=True)
        self._server = make_server("127.0.0.1", 0, self._serve, threaded=True)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.05]).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()

    def settings_for(self, site_url, **registered):
        body = {"redirect_uris": [f"{site_url}/oidc/callback"]} | registered
        client = httpx.post(f"{self.url}/oauth2/clients", json=body, trust_env=False).json()
        given = {
            "oidc_client_id": client["client_id"],
            "oidc_client_secret": client["client_secret"],
        }
        return given | {"oidc_issuer": self.url, "oidc_name": "Club"}

    def _serve(self, environ, start):
        from authlib.oauth2.rfc7636 import create_s256_code_challenge

        request = Request(environ)
        body = request.get_data()
        copy = environ | {"wsgi.input": io.BytesIO(body), "CONTENT_LENGTH": str(len(body))}
        reply = Response.from_app(self._app, copy, buffered=True)
        if code := re.search(r"[?&]code=([^&]+)", reply.headers.get("location", "")):
            assert request.args["code_challenge_method"] == "S256"
            self._challenges[code[1]] = request.args["code_challenge"]
        if request.path == "/oauth2/token":
            form = dict(parse_qsl(body.decode()))
            challenge = create_s256_code_challenge(form["code_verifier"])
            if self._challenges.get(form["code"]) != challenge:
                reply = Response('{"error": "invalid_grant"}', 400)
        return self.faults.get(request.path, lambda same: same)(reply)(environ, start)


class RunningSite:
    """A site under /games, on a thread of this process, so that tests can move its time."""

    def __init__(self, app, url, loop, mail_server):
        self.site, self.url, self._loop, self._mail_server = app.site, url, loop, mail_server
        self._skipped, self._low_clocks = 0, LowClocks(app.site)
        self.site.hall.wall = self.site.accounts._wall = lambda: time.time() + self._skipped

    def run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(PATIENCE)

    def skip(self, seconds):
        """Move the time of day on."""
        self._skipped += seconds

    def skip_clocks(self, seconds):
        """Move the hall's time on, and look for low clocks."""

        async def skip():
            self.site.hall.time.catch_up(self.site.hall.time.now() + seconds)
            await self._low_clocks.look()

        self.run(skip())

    def rows(self, table):
        return self.run(self.site.database.read(lambda db: db.execute(table.select()).all()))

    def mail_to(self, address):
        """Send all that is due, and take what has come for this address."""
        self.run(self.site.mailer.send_due())
        got = self._mail_server.got
        found = [mail for mail in got if mail.to.lower() == address.lower()]
        got[:] = [mail for mail in got if mail not in found]
        return found


@contextmanager
def running_site(db, mail_server, provider=None, **settings):
    is_up, is_done, made = threading.Event(), threading.Event(), []

    async def serve(app, listener, url):
        async with app.running():
            server = uvicorn.Server(uvicorn_config(app, 1))
            serving = asyncio.create_task(server.serve([listener]))
            made.append(RunningSite(app, url, asyncio.get_running_loop(), mail_server))
            is_up.set()
            await asyncio.to_thread(is_done.wait)
            server.should_exit = True
            await serving

    with listen("127.0.0.1", 0) as listener:
        url = address("http", "127.0.0.1", listener).rstrip("/") + "/games"
        usual = {"smtp": f"smtp://127.0.0.1:{mail_server.port}", "rate_limits": False}
        usual |= provider.settings_for(url) if provider else {}
        app = create_app(
            only=["tictactoe"], db=db, root_path="/games", site_url=url, **usual | settings
        )
        thread = threading.Thread(target=asyncio.run, args=[serve(app, listener, url)])
        thread.start()
        try:
            assert is_up.wait(PATIENCE)
            yield made[0]
        finally:
            is_done.set()
            thread.join()
