from tests.support.client import Client, start_match


def test_an_export_has_every_record_and_a_socket_gets_them_by_pages(ada, ben):
    table = start_match([ada, ben])
    ada.move(table, 4)
    ids = [ben.do(table, "resign")["match"]]
    with ada.socket(max_queue=None) as socket:
        for _ in range(101):
            made = socket.do("create", game="tictactoe", one_screen=True, ready=True, countdown=0)
            ids.append(made["result"]["match"])
            socket.do("resign", table=made["table"])
            socket.do("leave", table=made["table"])
        whole = ada.get("/api/me/export")
        records = whole["records"]
        assert records[-1] == ada.get(f"/api/matches/{ids[0]}")
        assert records[-1]["log"][0]["move"] == 4
        for listed in records, whole["matches"]:
            assert [match["id"] for match in listed] == ids[::-1]
        first = socket.do("export")["result"]
        rest = socket.do("export", cursor=first["next"])["result"]
    assert (first["records"] + rest["records"], rest["next"]) == (records, None)


def test_an_export_keeps_a_closed_record_closed(server, ada):
    ada.do(start_match([ada, Client.guest(server)], "sealed"), "resign")
    (record,) = ada.get("/api/me/export")["records"]
    assert (record["seed"], record["log"]) == (None, None)
