"""What can go wrong, and whose fault it is."""


class IllegalMove(Exception):
    """The player's fault. The message says why, and is shown to that player alone."""


class BadOptions(ValueError):
    """The host's fault: the game has no such option, value or number of seats."""


class BadGame(Exception):
    """The author's fault, found on loading. The message names the cause and the cure."""


class RulesError(Exception):
    """The author's fault, found in play.

    The message is fixed, since the real one may quote a secret. That one is `__cause__`.
    """

    def __init__(self) -> None:
        super().__init__("The game's rules failed, so nothing was changed.")


class Disagreement(Exception):
    """The rules do not fit a stored log or state. The message names the entry or the field."""
