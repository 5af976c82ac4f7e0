"""How often the village wins at each size, with bots of given levels on each side."""

import argparse

from turnhall import Observation, Referee, bots
from turnhall.games.village import Village


def village_wins(seats: int, village: bots.Level, wolves: bots.Level, seed: int) -> bool:
    """Play one match on the bare rules. Every active seat moves before a phase's time is up."""
    game, ref = Village(seats=seats), Referee(seed.to_bytes(32), 0)
    game.setup(ref)
    levels = [wolves if role == "wolf" else village for role in game.roles]
    players = [bots.make(Village, level, seed * 20 + s) for s, level in enumerate(levels)]
    while not game.outcome:
        if active := game.active():
            seat = ref.choice(active)
            seen = Observation(Village, game.options, seat, game.view(seat), game.moves(seat))
            game.play(seat, players[seat].choose(seen), ref)
        else:
            game.end_phase(ref)
    return game.winners() == "village"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairings", nargs="+", help="levels of village/wolves: easy/strong")
    parser.add_argument("--seats", type=int, nargs="+", default=Village.seat_counts)
    parser.add_argument("--matches", type=int, default=200)
    given = parser.parse_args()
    print("| village / wolves |", " | ".join(map(str, given.seats)), "|")
    for pairing in given.pairings:
        village, wolves = pairing.split("/")
        wins = (
            sum(village_wins(seats, village, wolves, seed) for seed in range(given.matches))
            for seats in given.seats
        )
        print(f"| {pairing} |", " | ".join(f"{won / given.matches:.0%}" for won in wins), "|")


if __name__ == "__main__":
    main()
