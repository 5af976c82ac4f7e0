"""Find a table by its code. Codes are short enough to guess, so wrong ones are rate limited."""

from turnhall.hall.directory import could_be_id
from turnhall.protocol.limits import Rate
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.text import table_key
from turnhall.server.site import Site
from turnhall.store.play import directory

WRONG_CODES = Rate(1 / 20, 200, "wrong codes from this address")


async def find_table(site: Site, name: str, user: str | None, address: str) -> str:
    """The id of the table with this id or code.

    An address that has missed too often is refused right codes too, or it could tell them apart.
    Ids always work, and so do the codes of the user's own tables.
    """
    key = table_key(name)
    if could_be_id(key):
        return await site.router.fetch(name)
    try:
        # Beforehand, so that many sent at once are slowed too.
        site.limits.spend(WRONG_CODES, address)
    except Refusal:
        rooms = await site.database.read(directory.tables_of, user) if user else []
        if all(table_key(room.code) != key for room in rooms):
            raise
        return await site.router.fetch(name)
    try:
        table = await site.router.fetch(name)
    except Refusal as refusal:
        if refusal.code != "not_found":
            site.limits.refund(WRONG_CODES, address)
        raise
    site.limits.refund(WRONG_CODES, address)
    return table
