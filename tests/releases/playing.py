"""What keeping a release's data and testing it have in common."""

import random
from pathlib import Path

HERE = Path(__file__).parent


def game_files(release):
    return {"wager": HERE / "wager.py", "isles": release / "isles" / "game.py"}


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
