from importlib import import_module
from types import SimpleNamespace

import pytest

from turnhall.games.hex.bot import ENGINE


@pytest.fixture(scope="session")
def engine():
    """The names in the engine's modules, which must not be imported before it is ready."""
    ENGINE.wait()
    names = {}
    for module in "board", "features", "links", "network", "search":
        names |= vars(import_module(f"{ENGINE.package}.{module}"))
    return SimpleNamespace(**names)
