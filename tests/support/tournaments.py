"""A tournament on a real server, played by those who try again when it is down."""

from contextlib import suppress

import httpx

from tests.support.programs import until


class Cup:
    def __init__(self, organiser, players=(), **terms):
        terms = {"game": "tictactoe", "system": "round_robin", "break_seconds": 0} | terms
        self.id = organiser.post("/api/tournaments", **terms)["id"]
        self.path = f"/api/tournaments/{self.id}"
        self.organiser, self.players = organiser, list(players)
        for player in players:
            player.post(f"{self.path}/join")
        # The users at each table that has ever been shown, and each result.
        self.seen, self.results = {}, {}

    def start(self):
        self.organiser.post(f"{self.path}/start")
        return self

    def look(self):
        """The tournament, once it answers. Nothing that it has shown may have changed."""
        shown = until(lambda: attempt(self.players[0], "GET", self.path))
        pairings = {each["table"]: each["users"] for each in shown["pairings"]}
        results = {each["table"]: each["points"] for each in shown["pairings"] if each["points"]}
        assert self.seen.items() <= pairings.items(), "a pairing was lost"
        assert self.results.items() <= results.items(), "a result was lost"
        self.seen, self.results = pairings, results
        return shown

    def play_round(self, number):
        """Wait for a round, in which the player who entered later resigns."""
        until(lambda: self.look()["round"] == number and len(self.seen) > len(self.results))
        for table in self.seen.keys() - self.results.keys():
            loser = [each for each in self.players if each.user["id"] in self.seen[table]][-1]
            until(lambda: attempt(loser, "POST", f"/api/tables/{table}/resign"))  # noqa: B023

    def assert_is_a_whole_round_robin(self):
        until(lambda: self.look()["status"] == "over")
        count, standings = len(self.players), self.look()["standings"]
        pairs = [frozenset(users) for users in self.seen.values()]
        assert len(pairs) == len(set(pairs)) == count * (count - 1) // 2
        assert [each["user"] for each in standings] == [each.user for each in self.players]
        assert [each["points"] for each in standings] == list(range(count))[::-1]
        for player in self.players:
            assert len(until(lambda: attempt(player, "GET", "/api/me"))["tables"]) == count - 1  # noqa: B023


def attempt(client, method, path):
    with suppress(httpx.HTTPError):
        reply = client.request(method, path)
        assert reply.status_code in (200, 503), reply.text
        return reply.is_success and reply.json()
    return None
