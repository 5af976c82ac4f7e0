import pytest
from websockets import ConnectionClosed

from tests.support.client import PASSWORD, Client
from tests.support.server import Server


@pytest.fixture(scope="module", params=["picows", "asgi"])
def limited(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("limited")
    with Server(folder, "--socket-driver", request.param, rate_limits=True) as server:
        yield server


def test_a_burst_of_a_hundred_is_allowed_and_one_of_thousands_is_not(limited):
    client = Client.guest(limited)
    with client.socket(max_queue=None) as socket, client.socket() as other:
        with pytest.raises(ConnectionClosed):  # noqa: PT012
            for number in range(5000):
                socket.send("unwatch", table="T", id=number)
            socket.next("nothing")
        with pytest.raises(ConnectionClosed):
            socket.next("nothing")
        codes = [message.get("code") for message in socket.heard]
        assert codes[:100] == [None] * 100
        assert "rate_limited" in codes
        assert other.do("health")


def test_guessing_a_password_is_slowed_and_knowing_it_is_not(limited):
    nobody, name = Client(limited), Client.registered(limited).user["name"]
    for _ in range(6):
        nobody.post("/api/logins", name=name, password=PASSWORD)
    codes = [nobody.refused("POST", "/api/logins", name=name, password="guess") for _ in range(6)]
    assert codes == [(401, "unauthorized")] * 5 + [(429, "rate_limited")]
    right = {"name": name.upper(), "password": PASSWORD}
    assert nobody.refused("POST", "/api/logins", **right) == (429, "rate_limited")
