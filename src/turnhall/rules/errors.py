"""What can go wrong, and whose fault it is."""


class IllegalMove(Exception):
    """A move is refused. The message says why, and is shown to that player alone."""


class BadOptions(ValueError):
    """The game has no such option, value or number of seats."""


class BadGame(Exception):
    """A game cannot be loaded. The message names the cause and the fix."""


class RulesError(Exception):
    """A game's code failed during a match.

    The message is fixed, since the real error may quote a secret. That error is `__cause__`.
    """

    def __init__(self) -> None:
        super().__init__("The game's rules failed, so nothing was changed.")


class Disagreement(Exception):
    """The rules do not fit a stored log or state. The message names the entry or the field."""
