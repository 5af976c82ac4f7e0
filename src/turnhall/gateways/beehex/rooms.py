"""Map BeeHex's room codes to tables. Any text is a code, and is free once its match starts."""

from contextlib import suppress
from hashlib import blake2b

from turnhall.gateways.beehex.games import Parameters, parameters_of
from turnhall.gateways.link import Link
from turnhall.gateways.seats import NO_OFFERS
from turnhall.protocol.commands import Create
from turnhall.protocol.messages import TableMessage
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.text import fold, read_code, read_line, table_key
from turnhall.server.api.tables import GetTable
from turnhall.store.database import Database
from turnhall.store.play import directory

MAX_CODE = 200
# How many open tables can have come from one room's code.
_SPARE_CODES = 100


async def enter(database: Database, link: Link, code: str, parameters: Parameters) -> str:
    """Sit at the room's table, and give its id. Of two who open it together, one joins."""
    codes = _table_codes(code)
    while True:
        in_use = await database.read(directory.statuses, list(codes))
        for key in codes:
            # Asking for the typed code keeps to the site's limit on guesses, whatever has it.
            is_wanted = in_use.get(key) == "waiting" or (key == table_key(code) and key in in_use)
            if is_wanted and (table := await _join(link, key)):
                return table
        free = next((codes[key] for key in codes if key not in in_use), None)
        if free is None:
            raise Refusal("code_taken", "Too many games have used that code just now.")
        create = Create(**parameters.terms, code=free, without=NO_OFFERS)
        create.rated = False
        try:
            return str((await link.ask_for(create, TableMessage)).id)
        except Refusal as refusal:
            if refusal.code != "code_taken":
                raise


def key_of(code: str) -> str:
    return fold(read_line(code, "A room's code", MAX_CODE)).replace(" ", "")


def _table_codes(code: str) -> dict[str, str]:
    """The table codes to try for a room.

    The room's own comes first if a table can have it, so that a friend can type it on the site.
    """
    stem = blake2b(key_of(code).encode(), digest_size=10).hexdigest()
    codes = [f"{stem}{number}" for number in range(_SPARE_CODES)]
    with suppress(Refusal):
        codes.insert(0, read_code(code))
    return {table_key(each): each for each in codes}


async def _join(link: Link, name: str) -> str | None:
    try:
        table: TableMessage = await link.ask_for(GetTable(table=name), TableMessage)
        if table.status != "waiting" or table.rated or table.parked or not parameters_of(table):
            return None
        await link.join(table.id, NO_OFFERS)
    except Refusal as refusal:
        if refusal.code in ("not_found", "table_full"):
            return None
        raise
    return table.id
