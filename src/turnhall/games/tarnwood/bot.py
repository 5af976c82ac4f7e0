from turnhall.bots import SearchBot
from turnhall.games.tarnwood.rules import Tarnwood


class TarnwoodBot(SearchBot):
    # Long enough for a person to follow each step of its turn.
    pace = 0.7

    def estimate(self, game: Tarnwood) -> list[float]:
        """The scores, with what each claim is likely to bring, and a little for a spare ranger."""
        time = min(1, game.left() / 12)
        spare = [len(game.at_home(seat)) ** 0.5 * 3 * time for seat in range(game.seats)]
        values = [score + more for score, more in zip(game.scores(), spare, strict=True)]
        for feature, owners in game.claims():
            chance, size = (0.7 * time) ** feature.gaps, len(feature.tiles)
            # Each gap needs another tile, and a finished feature gives its ranger back.
            finished = feature.worth() * (1 + feature.gaps / size) + 2 * time
            for seat in owners:
                values[seat] += chance * finished + (1 - chance) * size
        return values
