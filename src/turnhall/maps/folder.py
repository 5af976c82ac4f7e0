"""The folder that makes a map a game: game.py, assets/map.json and preview.svg."""

import io
import keyword
import re
import unicodedata
from hashlib import blake2b
from pathlib import Path

from PIL.Image import Image

from turnhall.games.risk.maps import parse_map
from turnhall.games.risk.world import BadMap, Map
from turnhall.maps.preview import preview
from turnhall.maps.text import map_text
from turnhall.rules.loading import installed_games

GAME, MAP, PREVIEW = Path("game.py"), Path("assets/map.json"), Path("preview.svg")
PICTURE_SIDE = 2400

SOURCE = """\
from pathlib import Path

from turnhall.games.risk import Risk, read_map


class {cls}(Risk):
    name = {name!r}
    title = {title!r}
    world = read_map(Path(__file__).parent / "assets/map.json")
"""


def game_name(title: str) -> str:
    """A name that is safe in links and paths, and that no installed game has."""
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()
    name = "-".join(re.findall("[a-z0-9]+", letters.lower().replace("'", "")))[:32].strip("-")
    if not name:  # A title with no Latin letters still needs a name of its own.
        return f"map-{blake2b(title.encode(), digest_size=3).hexdigest()}"
    return f"{name}-map" if name in {"risk", *installed_games()} else name


def home_of(map_file: Path) -> Path:
    """The folder that a map file belongs to."""
    beside = map_file.resolve().parent
    return beside.parent if beside.name == MAP.parent.name else beside


def check_free(folder: Path) -> None:
    for path in folder / MAP, folder / GAME:
        if path.exists():
            raise BadMap(
                f"{path} exists, and may have been edited. "
                "Add --force to replace it, or choose another folder with --out."
            )


def write_game(folder: Path, world: Map, picture: Image | None = None) -> None:
    text = map_text(world)
    parse_map(text.encode())  # Never write a map that the game would refuse.
    name = game_name(world.name)
    cls = name.title().replace("-", "")
    if not cls.isidentifier() or keyword.iskeyword(cls) or cls in ("Path", "Risk"):
        cls = f"Map{cls}"
    _write(folder / MAP, text)
    _write(folder / GAME, SOURCE.format(cls=cls, name=name, title=world.name))
    if picture and world.picture:
        picture.thumbnail((PICTURE_SIDE, PICTURE_SIDE))
        picture.save(encoded := io.BytesIO(), "WEBP", quality=90)
        _write(folder / MAP.with_name(world.picture), encoded.getvalue())
    write_preview(folder, world)


def write_preview(folder: Path, world: Map) -> None:
    _write(folder / PREVIEW, preview(world))


def _write(path: Path, content: str | bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    except OSError as error:
        raise BadMap(f"Cannot write {path}: {error.strerror}.") from None
