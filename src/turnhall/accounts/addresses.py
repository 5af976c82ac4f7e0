"""Read email addresses, and tell which of them reach the same person."""

from hashlib import sha256

from turnhall.language import tr
from turnhall.protocol.refusal import Refusal

_LONGEST = 254


def read_address(text: str) -> str:
    """An address in ASCII, which every mail server takes. No DNS server is asked about it."""
    from email_validator import EmailNotValidError, validate_email

    try:
        checked = validate_email(
            text.strip()[: _LONGEST + 1],
            check_deliverability=False,
            allow_smtputf8=False,
            test_environment=True,
        )
    except EmailNotValidError:
        checked = None
    # Python's mail library would decode what follows `=?`, and so send to another address.
    if checked is None or not checked.ascii_email or "=?" in checked.ascii_email:
        message = tr("That is not an email address. One looks like ada@example.com.")
        raise Refusal("bad_request", message)
    return checked.ascii_email


def mailbox_of(address: str) -> bytes:
    """A hash for counting mail to one person. Many providers ignore dots and a `+tag`."""
    name, _, domain = address.lower().rpartition("@")
    return sha256(f"{name.partition('+')[0].replace('.', '')}@{domain}".encode()).digest()
