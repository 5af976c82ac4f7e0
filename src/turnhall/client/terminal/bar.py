"""The line at the top of the screen, which also says when the server has gone."""

from textual.content import Content
from textual.widgets import Static

from turnhall.client import AsyncClient


class Bar(Static):
    def __init__(self, client: AsyncClient, title: Content) -> None:
        super().__init__(title)
        self._client = client
        self._title = title
        self._misses = 0

    def on_mount(self) -> None:
        self.set_interval(0.3, self._check)

    def retitle(self, title: Content) -> None:
        is_new, self._title = title != self._title, title
        if is_new and not self.has_class("offline"):
            self.update(title)

    def _check(self) -> None:
        self._misses = 0 if self._client.is_online else self._misses + 1
        # Most reconnects are over by the second look, and need not alarm anyone.
        is_offline = self._misses > 1
        if is_offline != self.has_class("offline"):
            self.set_class(is_offline, "offline")
            self.update("Offline. Reconnecting…" if is_offline else self._title)
