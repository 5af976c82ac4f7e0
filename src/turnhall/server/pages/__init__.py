"""The site's pages. Each is drawn from the protocol's own requests, run in this process."""

from turnhall.server.pages import (
    account,
    analysis,
    assets,
    brand,
    emails,
    inbox,
    installing,
    moderation,
    oidc,
    people,
    phrasebooks,
    play,
    screen,
    tournaments,
)
from turnhall.server.pages.errors import ErrorPage

__all__ = ["ROUTES", "ErrorPage"]

ROUTES = [
    *play.ROUTES,
    *screen.ROUTES,
    *analysis.ROUTES,
    *tournaments.ROUTES,
    *people.ROUTES,
    *account.ROUTES,
    *inbox.ROUTES,
    *installing.ROUTES,
    *emails.ROUTES,
    *oidc.ROUTES,
    *moderation.ROUTES,
    *assets.ROUTES,
    *brand.ROUTES,
    *phrasebooks.ROUTES,
]
