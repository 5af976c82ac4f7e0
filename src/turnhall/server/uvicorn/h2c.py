"""Decline an offer of HTTP/2, which Java's client makes on every request.

uvicorn's parser stops at the head of any upgrade, so such a request would lose its body.
"""

import sys
from typing import Any

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol


class DeclinesUpgrades(HttpToolsProtocol):
    """Parses the request again, without the offer."""

    _plain_head = b""
    _body_at = 0

    def data_received(self, data: Any) -> None:
        super().data_received(data)
        while self._plain_head and not self.transport.is_closing():
            head, self._plain_head = self._plain_head, b""
            data = memoryview(data)[self._body_at :]
            self.parser = httptools.HttpRequestParser(self)
            self.parser.set_dangerous_leniencies(lenient_data_after_close=True)
            super().data_received(head)
            super().data_received(data)

    def on_headers_complete(self) -> None:
        is_offered = self.parser.should_upgrade() and self._get_upgrade() is not None
        if not is_offered or self._should_upgrade():
            super().on_headers_complete()
            return
        version = self.parser.get_http_version().encode()
        lines = [b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, version)]
        lines += [b": ".join(header) for header in self.headers if header[0] != b"upgrade"]
        self._plain_head = b"\r\n".join([*lines, b"", b""])

    def on_message_complete(self) -> None:
        if not self._plain_head:
            super().on_message_complete()

    def _unsupported_upgrade_warning(self) -> None:
        """uvicorn calls this while it handles the parser's stop, which says how far it read."""
        if isinstance(stop := sys.exception(), httptools.HttpParserUpgrade):
            self._body_at = stop.args[0]
