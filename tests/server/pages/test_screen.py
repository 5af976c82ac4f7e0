"""What the server does for a shared screen."""

from io import BytesIO

import pytest
import resvg_py
import zxingcpp
from PIL import Image
from websockets.sync.client import connect

from tests.support.client import Client, Socket, start_match
from tests.support.server import Server


def read_qr(reply):
    assert reply.headers["content-type"].startswith("image/svg+xml")
    picture = resvg_py.svg_to_bytes(svg_string=reply.text, width=300, height=300)
    (found,) = zxingcpp.read_barcodes(Image.open(BytesIO(picture)).convert("L"))
    return found.text


def test_the_qr_code_has_the_address_that_the_page_was_opened_by(server, ada, nobody):
    table = ada.post("/api/tables", game="hex")
    path, short = f"/t/{table['code']}/qr.svg", f"/j/{table['id']}"
    assert read_qr(nobody.request("GET", path)) == server.url + short
    for origin in "https://play.example:8443", "http://[fd00::1]":
        assert read_qr(nobody.request("GET", path, params={"origin": origin})) == origin + short
    for origin in "javascript:1", "https://a.example/else", "https://a@b.example", "http://":
        assert nobody.request("GET", path, params={"origin": origin}).status_code == 400
    assert nobody.request("GET", short).headers["location"] == f"/t/{table['id']}?join"


@pytest.mark.parametrize("path", ["/j/NOPE", "/t/NOPE/screen", "/t/NOPE/qr.svg"])
def test_a_wrong_code_is_not_found(nobody, path):
    reply = nobody.request("GET", path)
    assert (reply.status_code, "mistyped" in reply.text) == (404, True)


def test_a_mistyped_code_can_be_typed_again(nobody):
    page = nobody.request("GET", "/screen", params={"code": '"><b>'}).text
    assert "mistyped" in page
    assert 'value="&#34;&gt;&lt;b&gt;"' in page


def test_an_anonymous_request_or_socket_has_no_seat(server, driver, ada, ben):
    table = start_match([ada, ben])
    assert ada.state(table)["seat"] == 0
    assert ada.state(table, anonymous=1)["seat"] is None
    assert ada.refused("POST", f"/api/tables/{table}/resign?anonymous=1") == (401, "unauthorized")
    address = server.url.replace("http", "ws", 1) + "/ws?anonymous=1"
    with Socket(connect(address, additional_headers=ada.headers, proxy=None)) as socket:
        socket.send("watch", table=table)
        assert socket.next("state")["seat"] is None


def test_the_screens_pages_do_not_make_a_player_present(tmp_path):
    with Server(tmp_path) as server:
        ada = Client.guest(server)
        table = ada.post("/api/tables", game="hex")["id"]
        server.restart()
        for path in f"/t/{table}/screen", f"/t/{table}/qr.svg", f"/screen?code={table}":
            assert ada.request("GET", path).status_code < 400
        assert not Client(server).get(f"/api/tables/{table}")["players"][0]["present"]
        ada.request("GET", f"/t/{table}")
        assert Client(server).get(f"/api/tables/{table}")["players"][0]["present"]


def test_a_table_with_nobody_seated_is_its_openers_until_someone_sits(ada, ben):
    def tables():
        return [each["id"] for each in ada.get("/api/me")["tables"]]

    table = ada.post("/api/tables", game="risk", seats=3, seat=None, bots=["easy"])
    assert [player and player["bot"] for player in table["players"]] == [None, None, "easy"]
    assert (table["creator"], tables()) == (None, [table["id"]])
    assert ada.request("GET", "/").status_code == 200
    assert ben.do(table["id"], "join")["creator"] == ben.user["id"]
    assert tables() == []
    ben.do(table["id"], "leave")
    assert tables() == [table["id"]]
    assert ada.do(table["id"], "join")["creator"] == ada.user["id"]


@pytest.mark.parametrize(
    "settings", [{"public": True}, {"rated": True}, {"one_screen": True}, {"bots": ["easy"] * 2}]
)
def test_a_table_with_nobody_seated_is_private_and_has_room(ada, settings):
    refusal = ada.refused("POST", "/api/tables", game="hex", seat=None, **settings)
    assert refusal == (400, "bad_request")
