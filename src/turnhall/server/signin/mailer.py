"""Send the queued mail in the background, and try again when the mail server fails."""

import asyncio
import logging
import ssl
from contextlib import suppress
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from functools import cached_property

from turnhall.accounts.links import hash_secret, new_secret
from turnhall.hall.hall import Hall
from turnhall.language.languages import Languages
from turnhall.language.phrases import speaking
from turnhall.protocol.refusal import Refusal
from turnhall.server.failures import surviving
from turnhall.server.signin.letters import Letter, write_letter
from turnhall.server.signin.settings import Smtp, mail_domain
from turnhall.server.trust import trusting_context
from turnhall.store import mail_queue
from turnhall.store.database import Database
from turnhall.store.mail_queue import Mail

SEND_SECONDS = 60.0
_LOOK_SECONDS = 5
# Microsoft 365 refuses a fourth connection.
_AT_ONCE = 3
_FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 10, 600
_POLICY = policy.SMTP.clone(max_line_length=76)
_UNSUBSCRIBE = "List-Unsubscribe: <{}>\r\nList-Unsubscribe-Post: List-Unsubscribe=One-Click\r\n"

log = logging.getLogger(__name__)


class Mailer:
    def __init__(
        self, smtp: Smtp, url: str, name: str, languages: Languages, database: Database, hall: Hall
    ) -> None:
        self._smtp = smtp
        self._url, self._name = url, name
        self._languages = languages
        self._database = database
        self._hall = hall
        self._has_mail = asyncio.Event()
        self._round = asyncio.Lock()
        # Kept until they are stored, so that an outage of the database sends nothing twice.
        self._tried: list[tuple[str, float | None]] = []

    def wake(self) -> None:
        """Say that a mail has been queued, so that it goes at once."""
        self._has_mail.set()

    async def keep_sending(self) -> None:
        while True:
            self._has_mail.clear()
            with surviving(log, "Sending mail failed"):
                await self.send_due()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_mail.wait(), _LOOK_SECONDS)

    async def send_due(self) -> None:
        async with self._round:
            await self.store_results()
            while ids := await self._database.read(mail_queue.due, self._hall.wall(), _AT_ONCE):
                results = await asyncio.gather(*map(self._try, ids), return_exceptions=True)
                await self.store_results()
                for error in filter(None, results):
                    raise error

    async def store_results(self) -> None:
        if tried := tuple(self._tried):
            await self._database.write_at_once(mail_queue.finish, tried)
            del self._tried[: len(tried)]

    async def close(self) -> None:
        """Store what has been sent, so that the next start does not send it again."""
        with suppress(Refusal, TimeoutError):
            await asyncio.wait_for(self.store_results(), 1)

    async def _try(self, id: str) -> None:
        import aiosmtplib

        # It is made only now, so that the queue holds nothing that would open an account.
        secret, hall = new_secret(), self._hall
        mail = await self._database.write_at_once(
            mail_queue.take, id, hash_secret(secret), hall.wall(), hall.time.now()
        )
        if mail is None:
            return
        try:
            await self._send(mail, secret)
        except (aiosmtplib.SMTPException, OSError) as error:
            [cause] = getattr(error, "recipients", [error])
            is_final = _is_final(cause)
            wait = min(_FIRST_RETRY_SECONDS * 2 ** min(mail.tries - 1, 10), _LONGEST_RETRY_SECONDS)
            self._tried.append((id, None if is_final else hall.wall() + wait))
            log.warning(
                "Could not send mail through %s, %s: %s",
                self._smtp.host,
                "which refuses it for good" if is_final else f"and will try again in {wait} s",
                _without_private(cause, secret),
            )

    async def _send(self, mail: Mail, secret: str) -> None:
        import aiosmtplib

        smtp = self._smtp
        client = aiosmtplib.SMTP(
            hostname=smtp.host,
            port=smtp.port,
            username=smtp.user,
            password=smtp.password,
            use_tls=smtp.tls == "implicit",
            start_tls=smtp.tls == "starttls",
            tls_context=None if smtp.tls == "none" else self._trust,
            local_hostname=mail_domain(self._url),
        )
        try:
            async with asyncio.timeout(SEND_SECONDS):
                await client.connect()
                await client.sendmail(smtp.sender, [mail.address], self._message(mail, secret))
            self._tried.append((mail.id, None))
            # The mail has been accepted, however the goodbye goes.
            with suppress(aiosmtplib.SMTPException, OSError):
                await client.quit(timeout=1)
        finally:
            client.close()

    @cached_property
    def _trust(self) -> ssl.SSLContext:
        return trusting_context()

    def _letter(self, mail: Mail, secret: str) -> Letter:
        game = mail.clock.game if mail.clock else ""
        if offered := self._hall.games.get(game):
            game = self._languages.phrasebook(mail.language, game).message(offered.title)
        with speaking(self._languages.phrasebook(mail.language)):
            return write_letter(mail, secret, self._name, self._url, game)

    def _message(self, mail: Mail, secret: str) -> bytes:
        letter = self._letter(mail, secret)
        sender, _, domain = self._smtp.sender.rpartition("@")
        message = EmailMessage(_POLICY)
        message["From"] = Address(self._smtp.sender_name, sender, domain)
        message["To"] = mail.address
        message["Subject"] = " ".join(letter.subject.split())
        message["Date"] = formatdate(usegmt=True)
        message["Message-ID"] = make_msgid(domain=domain)
        message["Auto-Submitted"] = "auto-generated"
        message.set_content("\n\n".join(letter.paragraphs), cte="quoted-printable")
        # The library would fold a long link by encoding it, which mail programs do not undo.
        head = _UNSUBSCRIBE.format(letter.unsubscribe) if letter.unsubscribe else ""
        return head.encode() + message.as_bytes()


def _is_final(error: Exception) -> bool:
    """Whether this mail is refused for good. A fault in the settings can still be mended."""
    from aiosmtplib import SMTPDataError, SMTPRecipientRefused, SMTPStatus

    if not isinstance(error, SMTPRecipientRefused | SMTPDataError):
        return False
    # 530 asks for a login, and some servers say so only once they have the recipient.
    return error.code >= 500 and error.code != SMTPStatus.access_denied


def _without_private(error: Exception, secret: str) -> str:
    """Describe a failure for the log. A mail server may quote the address or the mail."""
    words = f"{getattr(error, 'code', '')} {getattr(error, 'message', error)}".split()
    kept = ["…" if "@" in word or secret in word else word for word in words]
    return " ".join(kept)[:300] or "it does not answer"
