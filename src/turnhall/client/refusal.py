"""`Refusal`, the error that the client raises when a request fails."""


class Refusal(Exception):
    """An error from the server, or the lack of an answer. Its message is fit to show a player.

    `code` is one of the protocol's, or the client's own `offline`, `bad_reply` or `seek_ended`.
    """

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message

    @property
    def is_passing(self) -> bool:
        """Whether the same request may succeed later."""
        return self.code in ("offline", "unavailable", "rate_limited")
