"""Who may not chat or play. Each node has this in memory, so that no command waits for a read."""

from collections.abc import Iterable, Mapping

from turnhall.language import tr
from turnhall.protocol.moderation import Sanction
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.user import User


class Restrictions:
    def __init__(self) -> None:
        self.has_guests = self.has_chat = True
        self._silences: dict[str, Sanction] = {}

    def update(self, users: Iterable[str] | None, silences: Mapping[str, Sanction]) -> None:
        """Replace the silences of these users, or of all."""
        for user in list(self._silences) if users is None else users:
            self._silences.pop(user, None)
        self._silences |= silences

    def has_silence(self, user: str) -> bool:
        return user in self._silences

    def check_player(self, user: User) -> None:
        """Refuse a guest from before guests were switched off."""
        if user.guest and not self.has_guests:
            raise Refusal("forbidden", tr("This site has no guests. Log in to play."))

    def check_silence(self, user: str, wall: float) -> None:
        silence = self._silences.get(user)
        if silence and wall < (silence.until or 0):
            raise silence.refusal()

    def check_speaker(self, user: User, wall: float) -> None:
        if not self.has_chat:
            raise Refusal("forbidden", tr("Chat is switched off on this site."))
        self.check_player(user)
        self.check_silence(user.id, wall)
