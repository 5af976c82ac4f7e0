import itertools

import pytest

from tests.support.clusters import local_cluster

_numbers = itertools.count()


@pytest.fixture(scope="package")
def postgres():
    with local_cluster("postgres").scratch_postgres() as running:
        yield running


@pytest.fixture
def new_place(request, tmp_path):
    """Gives what `--db` takes, for an empty database of either kind."""

    def new(kind, options=""):
        name = f"site{next(_numbers)}"
        if kind == "sqlite":
            return str(tmp_path / "new folder %20?#" / f"é{name}.db")
        postgres = request.getfixturevalue("postgres")
        postgres.query(f"CREATE DATABASE {name} {options}")
        return postgres.url(name)

    return new


@pytest.fixture(params=["sqlite", "postgres"])
def place(request, new_place):
    return new_place(request.param)
