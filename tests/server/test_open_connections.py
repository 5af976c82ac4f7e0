"""A token that is revoked between its check and its use is of no use."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets import ConnectionClosed

from tests.gateways.in_process import in_process
from tests.support.client import Client


@pytest.fixture
def inside(tmp_path):
    with in_process(tmp_path) as server:
        yield server


def hold_next_answer(monkeypatch, owner, name):
    """The next call of this method finishes its work, and then waits to be let go."""
    real, reached, go = getattr(owner, name), threading.Event(), threading.Event()

    async def held(*args):
        monkeypatch.setattr(owner, name, real)
        answer = await real(*args)
        reached.set()
        await asyncio.to_thread(go.wait, 30)
        return answer

    monkeypatch.setattr(owner, name, held)
    return reached, go


def test_a_request_that_waited_through_a_logout_is_refused(inside, monkeypatch):
    ada = Client.registered(inside)
    reached, go = hold_next_answer(monkeypatch, inside.site.accounts, "identify")
    with ThreadPoolExecutor() as pool:
        late = pool.submit(ada.refused, "POST", "/api/tables", game="tictactoe")
        assert reached.wait(30)
        ada.delete("/api/logins")
        go.set()
        assert late.result() == (401, "unauthorized")


def test_a_socket_that_said_hello_during_a_logout_is_closed(inside, monkeypatch):
    ada = Client.registered(inside)
    with Client(inside).socket() as socket:
        reached, go = hold_next_answer(monkeypatch, inside.site.accounts, "identify")
        socket.send("hello", token=ada.token)
        assert reached.wait(30)
        ada.delete("/api/logins")
        go.set()
        with pytest.raises(ConnectionClosed) as closed:
            socket.next("nothing")
    assert closed.value.rcvd.code == 4401
