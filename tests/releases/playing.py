"""What keeping a release's data and testing it have in common."""

import random
from pathlib import Path

from tests.support.programs import until

HERE = Path(__file__).parent


def game_files(release):
    files = {"wager": HERE / "wager.py", "isles": release / "isles" / "game.py"}
    return files if release.name == "0.1.0" else files | {"siege": HERE / "siege.py"}


def play_tournament(tournament, players, is_far_enough):
    """Play its matches one at a time, until `is_far_enough(shown)`. Returns what is shown then."""
    by_id = {player.get("/api/me")["id"]: player for player in players}

    def play_one():
        shown = players[0].get(f"/api/tournaments/{tournament}")
        if is_far_enough(shown):
            return shown
        for pairing in [each for each in shown["pairings"] if not each["points"]][:1]:
            play(pairing["table"], [by_id[user] for user in pairing["users"]])
            # The result is counted a moment later.
            players[0].get(f"/api/tournaments/{tournament}", after=shown["tag"], wait=20)
        return None

    return until(play_one, 300)


def play(table, players, most=5000):
    """Make random moves for these clients, to the end or to `most`. Returns how many."""
    source, made, player = random.Random(1), 0, players[0]
    while made < most and not (state := player.state(table))["outcome"]:
        if not state["moves"]:
            player = _next_to_move(table, players)
            continue
        body = {"turn": state["turn"], "move": source.choice(state["moves"])}
        reply = player.request("POST", f"/api/tables/{table}/moves", json=body)
        # A realtime match does not wait for us.
        assert reply.is_success or player.state(table)["ply"] > state["ply"], reply.text
        made += 1
        player = players[made % len(players)]
    return made


def _next_to_move(table, players):
    """Waits, if it is a bot's turn."""
    version = players[0].state(table)["version"]
    for player in players:
        if (state := player.state(table))["moves"] or state["outcome"]:
            return player
    player.until(table, lambda state: state["version"] > version)
    return player
