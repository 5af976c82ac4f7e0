"""A site with no registration, no guests and no chat."""

from tests.server.moderation.staff import why
from tests.support.client import PASSWORD, Client, start_match
from tests.support.signin import running_site


def test_only_the_operators_accounts_play_and_nobody_chats(tmp_path, mail_server, turnhall):
    db = tmp_path / "site.db"
    with running_site(db, mail_server) as server:
        guests = [Client.guest(server), Client.guest(server)]
        table = start_match(guests)
    with running_site(db, mail_server, registration=False, guests=False, chat=False) as server:
        nobody, guest = Client(server), Client(server, vars(guests[0]))
        assert "Log in" in why(nobody, "/api/guests")
        for client in nobody, guest:
            assert "closed" in why(client, "/api/users", name="New", password=PASSWORD)
        assert 'data-request="register"' not in nobody.request("GET", "/register").text
        for path in "/api/tables", "/api/seeks", "/api/quick_join":
            assert "Log in" in why(guest, path, game="tictactoe")
        guest.move(table, 4)
        password = turnhall("users", "add", "Member", "--db", db)[1].split()[-1]
        member = Client(server, nobody.post("/api/logins", name="Member", password=password))
        own = member.post("/api/tables", game="tictactoe")["id"]
        assert "switched off" in why(member, f"/api/tables/{own}/chat", text="Hello")
