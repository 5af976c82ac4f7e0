"""The wording of each mail. All are plain text."""

from msgspec import Struct

from turnhall.language import tr, trn
from turnhall.store.mail_queue import Mail


class Letter(Struct, frozen=True):
    subject: str
    paragraphs: list[str]
    unsubscribe: str | None = None


def write_letter(mail: Mail, secret: str, site: str, url: str, game: str) -> Letter:
    """Word a mail. `site` and `url` are the site's, and `game` is a reminder's title."""
    if mail.kind == "reminder":
        return _reminder(mail, secret, site, url, game)
    if mail.kind == "reset":
        return _reset(mail, secret, site, url)
    if mail.kind == "changed":
        return _changed(mail, site, url)
    return _taken(mail, site, url) if mail.holder else _confirm(mail, secret, site, url)


def _confirm(mail: Mail, secret: str, site: str, url: str) -> Letter:
    return Letter(
        tr("Confirm your address for {site}", site=site),
        [
            tr(
                "Open this link to add this address to the account “{name}” on {site}:",
                name=mail.name,
                site=site,
            ),
            f"{url}/confirm?link={secret}",
            _lifetime(mail),
            tr("If that is not your account, ignore this mail. The address will not be used."),
        ],
    )


def _taken(mail: Mail, site: str, url: str) -> Letter:
    return Letter(
        tr("Your address is already in use on {site}", site=site),
        [
            tr(
                "Someone asked to add this address to the account “{name}” on {site}. It belongs "
                "to the account “{holder}”, so nothing has changed, and they were not told.",
                name=mail.name,
                holder=mail.holder,
                site=site,
            ),
            tr(
                "If it was you, remove the address from “{holder}” first. "
                "If you have lost its password, choose a new one here:",
                holder=mail.holder,
            ),
            f"{url}/forgot",
        ],
    )


def _reset(mail: Mail, secret: str, site: str, url: str) -> Letter:
    return Letter(
        tr("Reset your password for {site}", site=site),
        [
            tr(
                "Open this link to choose a new password for the account “{name}” on {site}:",
                name=mail.name,
                site=site,
            ),
            f"{url}/reset?link={secret}",
            _lifetime(mail),
            tr("If you did not ask for it, ignore this mail. Your password stays as it is."),
        ],
    )


def _changed(mail: Mail, site: str, url: str) -> Letter:
    return Letter(
        tr("Your address was removed on {site}", site=site),
        [
            tr(
                "The account “{name}” on {site} no longer uses this address.",
                name=mail.name,
                site=site,
            ),
            tr("If you did not do this, change your password now, or tell the owner of the site."),
            f"{url}/account",
        ],
    )


def _reminder(mail: Mail, secret: str, site: str, url: str, game: str) -> Letter:
    clock, stop = mail.clock, f"{url}/unsubscribe?link={secret}"
    assert clock is not None
    if len(clock.opponents) == 1:
        turn = tr(
            "It is your turn against {name} in {game} on {site}.",
            name=clock.opponents[0],
            game=game,
            site=site,
        )
    else:
        turn = tr("It is your turn in {game} on {site}.", game=game, site=site)
    if hours := int(clock.seconds_left // 3600):
        left = trn(
            "You have {count} hour left to move:", "You have {count} hours left to move:", hours
        )
    else:
        left = tr("You have less than an hour left to move:")
    return Letter(
        tr("Your clock is running low in {game}", game=game),
        [
            turn,
            left,
            f"{url}/t/{clock.table}",
            tr("To stop these reminders, open this link:"),
            stop,
        ],
        stop,
    )


def _lifetime(mail: Mail) -> str:
    return trn(
        "The link works once, within {count} hour of the request.",
        "The link works once, within {count} hours of the request.",
        round(mail.seconds / 3600),
    )
