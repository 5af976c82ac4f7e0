"""Each parser either refuses its input with a cause, or gives something that can be used."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from types import SimpleNamespace

import msgspec
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.analysis.support import DIALECTS, find_rules, own_record
from tests.fuzz.support import cases, mangled, spoiled
from tests.games.risk.test_maps import chain
from tests.hall.bench import Bench
from turnhall import Match, load_game
from turnhall.analysis.reading import read_record
from turnhall.analysis.sheet import BadRecord, path_of
from turnhall.bots.arena import engine
from turnhall.bots.arena.gtp import GtpBot
from turnhall.bots.arena.matches import Resigns
from turnhall.cli.verify import verify
from turnhall.games.risk.maps import parse_map
from turnhall.games.risk.world import BadMap, connected_parts
from turnhall.gateways import DEFAULT_PORTS, read_gateways
from turnhall.gateways.connect4 import Stream
from turnhall.maps.text import map_text
from turnhall.protocol import text
from turnhall.protocol.refusal import Refusal
from turnhall.records.record import Record, write_record
from turnhall.server.guards.decoding import MAX_DEPTH, decode

TYPED = st.text(
    st.characters(exclude_categories=())
    | st.sampled_from(" \t\n./aAßẞİıǅ\u0301\u0345\u200b\u200d\u202e\u3164\ufe0f\ufdfa／․"),  # noqa: RUF001
    max_size=40,
)


def refusal_of(read, kind, *arguments):
    """The refusal or None, and what was read."""
    try:
        return None, read(*arguments)
    except kind as refusal:
        why = str(refusal)
    assert 10 < len(why) < 1000
    assert why.encode()
    return why, None


@cases(100)
@given(TYPED)
@example("a \u0301")
@example("\ufdfa" * 32)
def test_names_and_codes(typed):
    for read in text.read_name, text.read_code:
        why, kept = refusal_of(read, Refusal, typed)
        if not why:
            assert read(kept) == kept
            assert kept.encode()
            assert not set(kept) & set("\0\n\t\x1b\u202e")
            assert text.fold(kept) == text.fold(f"  {typed}\n") != ""
    if not why:
        assert text.table_key(text.table_key(kept)) == text.table_key(kept) == text.table_key(typed)


@cases(50)
@given(st.integers(0, 40), st.lists(st.text('[]{}"\\x', max_size=40), max_size=3))
def test_only_real_brackets_count_as_nesting(depth, value):
    for level in range(depth):
        value = [value] if level % 2 else {'"[\\': value}
    why, read = refusal_of(decode, Refusal, msgspec.json.decode, json.dumps(value).encode())
    assert (bool(why), read) == ((True, None) if depth >= MAX_DEPTH else (False, value))


@cases(100)
@given(spoiled(chain()))
def test_map_files(data):
    why, world = refusal_of(parse_map, BadMap, data)
    if not why:
        assert len(connected_parts(world.neighbours)) == 1
        assert parse_map(map_text(world).encode()) == world


@cases(100)
@given(st.one_of([mangled(sgf.encode()) for sgf in DIALECTS]) | spoiled(json.loads(own_record())))
def test_sgf_and_records_for_analysis(data):
    def rules_of(game):
        if game not in ("hex", "tictactoe"):
            raise BadRecord("There is no such game.")
        return find_rules(game)

    why, reading = refusal_of(read_record, BadRecord, data, rules_of)
    if not why:
        sheet = reading.sheet
        assert len(path_of(find_rules(sheet.game), sheet)) == len(sheet.log) + 1


@pytest.fixture(scope="module")
def record():
    bench = Bench()
    ada, ben = bench.match("hex", options={"size": 3}, clock={"initial": 60})
    ada.move(4)
    ben.move("swap").do("takeback")
    ada.do("takeback").do("resign")
    return write_record(bench.archived(ada.state["match"]))


@cases(100)
@given(st.data())
def test_verify_passes_no_altered_record(record, tmp_path, data):
    file, said = tmp_path / "record.json", io.StringIO()
    file.write_bytes(data.draw(spoiled(json.loads(msgspec.json.encode(record)))))
    try:
        with redirect_stderr(said), redirect_stdout(said):
            verify(file)
    except SystemExit:
        assert 10 < len(said.getvalue()) < 1000
    else:
        assert msgspec.json.decode(file.read_bytes().decode("latin-1"), type=Record) == record
    assert "\x1b" not in said.getvalue()


@cases(50)
@given(
    st.sampled_from([b"b2", b"swap", b"resign", b"c3"]).flatmap(lambda m: mangled(b"= %s\n\n" % m))
)
def test_gtp_replies(monkeypatch, reply):
    def pretend(command, **_):
        # To `name`, the five commands that set up, and `play`.
        replies = io.BytesIO(b"=\n\n" * 7 + reply)
        return SimpleNamespace(stdin=io.BytesIO(), stdout=replies, stderr=io.BytesIO())

    monkeypatch.setattr(engine.subprocess, "Popen", pretend)
    monkeypatch.setattr(engine._Child, "kill", lambda child: None)
    match, bot = Match(load_game("hex"), {"size": 3}), GtpBot(engine.GtpEngine(["nothing"]))
    match.play(0, 8)
    bot.prepare()
    try:
        why, move = refusal_of(bot.choose, engine.EngineFault, match.observe(1))
    except Resigns:
        assert b"resign" in reply.lower()
    else:
        assert move in match.moves(1) if why is None else "genmove" in why or "legal" in why


@cases(30)
@given(st.lists(st.binary(max_size=5)))
def test_connect4_messages_are_the_same_however_tcp_cuts_them(monkeypatch, pieces):
    monkeypatch.setattr(Stream, "_time_half", lambda stream: None)
    stream, heard, whole = Stream(None), [], b"".join(pieces)
    stream._client = SimpleNamespace(is_gone=False, receive=heard.append)
    for piece in pieces:
        stream.data_received(piece)
    assert heard == [whole[at : at + 2] for at in range(0, len(whole) - 1, 2)]


@cases(30)
@given(mangled(b"relay=3000, BeeHex = 65534,all"))
def test_the_choice_of_gateways(data):
    try:
        ports = read_gateways([data.decode("latin-1")])
    except ValueError as why:
        assert "gateway" in str(why).lower() or "port" in str(why)  # noqa: PT017
    else:
        assert ports.keys() <= DEFAULT_PORTS.keys()
        assert all(0 <= port < 65536 for port in ports.values())
