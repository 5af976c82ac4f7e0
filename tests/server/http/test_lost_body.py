"""A host's own uvicorn drops the body of a request that offers HTTP/2."""

import pytest

from tests.server import test_mounting
from tests.support.client import Client

OFFER = {"connection": "Upgrade, close", "upgrade": "h2c"}
BODY = b'{"name": "Ada"}'

host = test_mounting.host


@pytest.fixture
def nobody(host):
    return Client(host)


@pytest.mark.parametrize("content", [BODY, [BODY]], ids=["with a length", "in chunks"])
def test_it_is_refused_and_told_why(nobody, content):
    reply = nobody.request("POST", "/api/guests", OFFER, content=content)
    assert (reply.status_code, reply.json()["code"]) == (400, "bad_request")
    assert "Upgrade: h2c" in reply.json()["message"]


def test_a_request_that_had_no_body_has_lost_nothing(nobody):
    assert nobody.request("POST", "/api/guests", OFFER).is_success
