"""`turnhall check` tries an author's migrations."""

import errno
from pathlib import Path

import pytest

from tests.support.client import Client, start_match
from tests.support.duel import ADDED, DUEL, RENAME, RENAMED, migrated
from tests.support.server import Server
from turnhall import kit

SAMPLES = Path("duel.states/1.json")


@pytest.fixture
def check(turnhall, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *flags):
        Path("duel.py").write_text(text)
        code, said = turnhall("check", "duel.py", "--matches", 3, *flags)
        return code, " ".join(said.split())

    return run


def test_samples_of_one_revision_prove_the_migration_to_the_next(check):
    assert "Sample states of revision 1 are kept in duel.states" in check(DUEL)[1]
    code, said = check(migrated())
    assert (code, "states of revision 1 carried on to revision 2" in said) == (0, True)
    assert "not tried" not in said
    assert sorted(file.name for file in SAMPLES.parent.iterdir()) == ["1.json", "2.json"]


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ('state["health"] = state.pop("livs")', "KeyError('livs')"),
        ('state["health"] = state.pop("lives")', "must return the state"),
        ('state["health"] = state["lives"]\n    return state', "`lives`"),
        (RENAME.replace('pop("lives")', 'pop("lives")[0]'), "$.health"),
        ('del state["lives"]\n    return state', "cannot play on from it: IndexError"),
        (f'state["seats"] = 3\n    {RENAME}', "leave `outcome` and `seats`"),
        (f'import os; state["shout"] = os.urandom(8).hex()\n    {RENAME}', "differently each time"),
        (f'state["shout"] = "".join(set("abcdefghijklm"))\n    {RENAME}', "in a second process"),
    ],
)
def test_a_bad_migration_is_a_fault(check, body, told):
    check(DUEL)
    code, said = check(migrated(body))
    assert (code, told in said, "duel.py:" in said, "1 fault found" in said) == (1, *[True] * 3), (
        said
    )
    assert not SAMPLES.with_stem("2").exists()


@pytest.mark.parametrize("refused", ["mkdir", "write_bytes"])
def test_a_folder_that_cannot_be_written_gives_a_note_and_no_fault(check, monkeypatch, refused):
    allowed = getattr(Path, refused)

    def read_only(path, *args, **keywords):  # Permissions would not stop a test that runs as root.
        if SAMPLES.parent.name in path.parts:
            raise OSError(errno.EROFS, "Read-only file system")
        return allowed(path, *args, **keywords)

    monkeypatch.setattr(Path, refused, read_only)
    code, said = check(DUEL)
    assert (code, f"No sample states were kept in {SAMPLES}: Read-only" in said) == (0, True)


def test_a_gap_is_a_fault_only_if_an_old_state_needs_the_migration(check):
    gapped = migrated("return state", revision=3, start=2)
    code, said = check(gapped)
    assert (code, "There is no migration from revision 1," in said) == (0, True)
    check(DUEL)
    code, said = check(gapped)
    assert (code, "Write @migration(Duel, revision=1)" in said) == (1, True)
    code, said = check(migrated(revision=3))
    assert (code, "no migration" in said) == (0, False)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (migrated(start=2), "has no migration from revision 2"),
        (migrated() + "@migration(Duel, revision=1)\ndef again(state): ...", "two migrations"),
    ],
    ids=["not older", "twice"],
)
def test_a_migration_that_is_declared_wrongly_is_a_fault(check, text, told):
    code, said = check(text)
    assert (code, told in said) == (1, True)


@pytest.mark.parametrize(
    "body",
    [
        RENAME,
        'state["health"] = [life["left"] for life in state.pop("lives")]\n    return state',
        'import msgspec; return msgspec.convert(state, msgspec.defstruct("Old", ["lives"]))',
    ],
)
def test_with_no_old_state_it_says_that_the_migration_was_not_tried(check, body):
    code, said = check(migrated(body))
    assert (code, "from revision 1 was not tried on a real state" in said) == (0, True)


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ('raise ValueError("to do")', "fails on any state"),
        ('state["health"] = state.pop("lives")', "returns NoneType"),
        (RENAME.replace("return state", "return stat"), "NameError"),
        (RENAME.replace("health", "helth"), "adds `helth`"),
        (f'import os; state["shout"] = os.urandom(8).hex()\n    {RENAME}', "another state each"),
    ],
)
def test_with_no_old_state_it_still_finds_what_is_wrong_with_any(check, body, told):
    code, said = check(migrated(body))
    assert (code, told in said) == (1, True)


def test_samples_follow_a_new_field_and_outlast_a_rename(check):
    check(DUEL)
    first = SAMPLES.read_bytes()
    check(DUEL, "--seed", 5)
    assert SAMPLES.read_bytes() == first
    check(ADDED)
    second = SAMPLES.read_bytes()
    assert second != first
    code, said = check(ADDED.replace("lives", "health"))
    assert (code, "`lives`" in said, "Set `revision = 2`" in said) == (0, True, True)
    assert SAMPLES.read_bytes() == second


def test_damaged_samples_are_named(check):
    SAMPLES.parent.mkdir()
    SAMPLES.write_text("<<<<<<<")
    assert "1.json cannot be read" in check(migrated())[1]


def test_from_python_it_reads_samples_and_writes_none(check):
    Path("duel.py").write_text(DUEL)
    kit.check("duel.py", matches=1)
    assert not SAMPLES.parent.exists()
    check(DUEL)
    Path("duel.py").write_text(migrated("return state"))
    with pytest.raises(AssertionError) as failure:
        kit.check("duel.py", matches=1)
    assert [fault.kind for fault in failure.value.report.faults] == ["migration"]


def test_a_databases_running_matches_are_carried_on(check, tmp_path):
    Path("duel.py").write_text(DUEL)
    with Server(tmp_path, tmp_path / "duel.py") as server:
        ada = Client.guest(server)
        table = start_match([ada, Client.guest(server)], "duel")
        ada.move(table, 2)
        code, said = check(RENAMED, "--db", server.db)
        assert (code, f"from table {table}, would be parked" in said) == (1, True)
        code, said = check(migrated(), "--db", server.db)
        assert (code, "1 state of revision 1 carried on" in said) == (0, True)
    code, said = check(migrated(), "--db", "missing.db")
    assert (code, said.startswith("There is no database")) == (1, True)


PAUSED = """
from turnhall import OpenGame
class Duel(OpenGame[int]):
    revision = 1
    blows: int = 0
    is_paused: bool = False
    def active(self): return [] if self.is_paused else [self.to_move]
    def moves(self, seat): return [1, 2]
    def play(self, seat, move, ref):
        self.is_paused = True
        ref.after(5, self.land, move)
    def land(self, blow, ref):
        self.blows, self.is_paused = self.blows + [0, 1, 2][blow], False
        if self.blows > 5: self.declare_winner(0)
"""


@pytest.mark.parametrize(
    ("edits", "told"),
    [
        ({}, "states of revision 1 carried on to revision 2"),
        ({"land": "strike"}, "A timer is pending, and Duel has no method 'land'"),
        ({"land, move": "land, str(move)", "[0, 1, 2][blow]": "len(blow)"}, "cannot play on"),
    ],
)
def test_pending_timers_are_carried_on(check, edits, told):
    assert check(PAUSED)[0] == 0
    edited = PAUSED.replace("revision = 1", "revision = 2")
    for old, new in edits.items():
        edited = edited.replace(old, new)
    code, said = check(edited)
    assert (code, told in said) == (bool(edits), True), said
