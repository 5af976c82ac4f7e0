from tests.support.client import start_match
from turnhall.store.moderation import acts

FORBIDDEN = 403, "forbidden"


def appoint(server, client, *, is_one=True):
    change = acts.set_moderator, acts.Act(), client.user["id"], is_one
    server.run(server.site.database.write_at_once(*change))
    return client


def on(client, act=""):
    return f"/api/moderation/users/{client.user['id']}/{act}".rstrip("/")


def notices(client, kind):
    return [each for each in client.get("/api/me/inbox")["items"] if each["kind"] == kind]


def reports_of(mod, client, **query):
    return mod.get("/api/moderation/reports", user=client.user["id"], **query)["items"]


def log_of(mod, client):
    return mod.get("/api/moderation/log", user=client.user["id"])["items"]


def why(client, path, **body):
    reply = client.request("POST", path, json=body)
    assert reply.status_code == 403, reply.text
    return reply.json()["message"]


def begin_rated(first, second):
    table = start_match([first, second], rated=True)
    first.move(table, 0)
    second.move(table, 4)
    return table


def beat(winner, loser):
    return loser.do(begin_rated(winner, loser), "resign")["match"]
