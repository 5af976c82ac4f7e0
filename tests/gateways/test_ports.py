import pytest

from turnhall.gateways import read_gateways
from turnhall.gateways.ports import listen_twice
from turnhall.server.uvicorn.listening import CannotListen

DEFAULTS = {"beehex": 3001, "relay": 3000, "connect4": 4000, "cards": 8888, "turny": 3003}


@pytest.mark.parametrize(
    ("given", "ports"),
    [
        ([], {}),
        (["all"], DEFAULTS),
        ([" Relay = 80, CARDS,", "turny=0"], {"relay": 80, "cards": 8888, "turny": 0}),
        (["relay=80", "all"], DEFAULTS | {"relay": 80}),
        (["all=0", "relay=80"], dict.fromkeys(DEFAULTS, 0) | {"relay": 80}),
    ],
)
def test_gateways_are_named_with_or_without_a_port(given, ports):
    assert read_gateways(given) == ports


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ("chess", "no gateway called 'chess'. Choose from beehex, "),
        ("relay=", "port of relay must be a number"),
        ("relay=-1", "not '-1'"),
        ("beehex=65535", "from 0 to 65534"),
        ("all=3000", "cannot share a port"),
    ],
)
def test_a_wrong_choice_is_explained(given, complaint):
    with pytest.raises(ValueError, match=complaint):
        read_gateways([given])


def test_a_port_in_use_is_named_with_the_cure():
    first, second = listen_twice("beehex", "127.0.0.1", 0)
    port = first.getsockname()[1]
    first.close()
    with (
        second,
        pytest.raises(CannotListen, match=f"Port {port + 1}, for beehex, is in use. Choose"),
    ):
        listen_twice("beehex", "127.0.0.1", port)
