"""Between a tournament and its system: when to pair, whom, and what becomes of the groups."""

from collections.abc import Sequence

from msgspec.structs import replace

from turnhall.hall.directory import new_id
from turnhall.hall.table.blocks import Blocks
from turnhall.tournaments.live import LiveTournament
from turnhall.tournaments.rows import Meeting
from turnhall.tournaments.systems import knockout, round_robin, swiss
from turnhall.tournaments.systems.field import Field, Group, Player

# An arena pairs no more after this many, since a tournament is held in memory whole.
MOST_MEETINGS = 50_000
# An arena seats at most this many at a time, and those who have waited longest first.
_WAVE_PLAYERS = 500


def how_many(live: LiveTournament) -> int | None:
    """The number of rounds for those who are there at the start, if it can be known."""
    terms, entrants = live.terms, live.header.entrants
    if terms.system == "swiss":
        return terms.rounds or min(swiss.default_rounds(entrants), round_robin.rounds_for(entrants))
    if terms.system == "arena" or terms.sizes[-1] > 2:
        return None
    is_knockout = terms.system == "knockout"
    return knockout.rounds_for(entrants) if is_knockout else round_robin.rounds_for(entrants)


def are_all_paired(live: LiveTournament, now: float) -> bool:
    header = live.header
    if header.ends_at is not None:
        return now >= header.ends_at or len(live.meetings) >= MOST_MEETINGS
    if live.terms.system == "knockout":
        return sum(len(meeting.through) for meeting in live.last_round()) < 2
    return header.rounds is not None and header.round >= header.rounds


def is_time_to_pair(live: LiveTournament, now: float) -> bool:
    header = live.header
    if header.status != "running" or live.unopened:
        return False
    if live.terms.system != "arena":
        return header.next_round_at is not None and now >= header.next_round_at
    return not are_all_paired(live, now) and len(_free(live, now)) >= live.terms.sizes[0]


def field_of(live: LiveTournament, blocks: Blocks, now: float) -> Field:
    """Copy out what the system needs, so that it can work on another thread."""
    header, terms, is_arena = live.header, live.terms, live.terms.system == "arena"
    avoids: dict[int, list[int]] = {}
    for user, one in live.numbers.items() if blocks else ():
        for other in filter(None, map(live.numbers.get, blocks.blocked_by(user))):
            avoids.setdefault(one, []).append(other)
            avoids.setdefault(other, []).append(one)

    def player(seed: int, number: int) -> Player:
        tally = live.tallies[number]
        meetings = [live.meetings[n] for n in (tally.meetings[-1:] if is_arena else tally.meetings)]
        last = meetings[-1] if meetings and meetings[-1].round == header.round else None
        has_played = last and number not in last.absent
        return Player(
            number,
            seed,
            live.is_in(number),
            tally.points,
            tally.byes,
            tally.lead,
            tally.last_lead,
            tuple(other for meeting in meetings for other in meeting.players if other != number),
            tuple(avoids.get(number, ())),
            now - max(tally.free_since, header.starts_at or 0),
            last.slot if last and number in last.through else None,
            last.shares[last.players.index(number)]
            if last and has_played and last.shares
            else None,
        )

    if is_arena:
        free = sorted(_free(live, now), key=lambda number: live.tallies[number].free_since)
        numbers = sorted(free[:_WAVE_PLAYERS], key=live.seed_key)
    else:
        numbers = list(live.seeds)
    expects_more = sum(map(live.is_in, live.entrants)) > len(numbers)
    players = [player(seed, number) for seed, number in enumerate(numbers)]
    return Field(terms.system, terms.sizes, header.round + 1, header.rounds, players, expects_more)


def add_round(live: LiveTournament, groups: Sequence[Group], now: float) -> None:
    """Take a system's groups. Someone who has withdrawn meanwhile is spared only in an arena."""
    if live.terms.system == "arena":
        groups = [group for group in groups if all(map(live.is_in, group.players))]
    if not groups:
        return
    live.set(round=live.header.round + 1, next_round_at=None)
    for group in groups:
        meeting = _meeting(live, group)
        if len(group.players) == 1:
            through = group.players if live.terms.system == "knockout" else ()
            meeting = replace(meeting, shares=(1.0,), points=(1.0,), through=through, ended=now)
        live.put_meeting(meeting)


def settle_knockout(live: LiveTournament, meeting: Meeting) -> None:
    """Store a counted meeting with who goes through, or else have it played again."""
    assert meeting.shares
    shares = dict(zip(meeting.players, meeting.shares, strict=True))
    came = [number for number in meeting.players if number not in meeting.absent]
    is_drawn = live.terms.sizes[-1] == len(came) == 2 and len(set(meeting.shares)) == 1
    if is_drawn and not meeting.is_replay and all(map(live.is_in, came)):
        live.put_meeting(meeting)
        replay = _meeting(live, Group(meeting.slot, meeting.players[::-1]))
        live.put_meeting(replace(replay, is_replay=True))
        return
    came.sort(key=lambda number: (-shares[number], not live.is_in(number), live.seed_key(number)))
    is_final = len(live.last_round()) == 1
    through = came[: 1 if is_final else len(meeting.players) // 2]
    live.put_meeting(replace(meeting, through=tuple(through)))


def _meeting(live: LiveTournament, group: Group) -> Meeting:
    return Meeting(
        number=len(live.meetings),
        round=live.header.round,
        slot=group.slot,
        players=group.players,
        table=new_id() if len(group.players) > 1 else None,
    )


def _free(live: LiveTournament, now: float) -> list[int]:
    """Those in an arena who have no match, and have had their break."""
    rested_at = now - live.terms.break_seconds
    return [
        number
        for number, tally in live.tallies.items()
        if not tally.playing and (tally.free_since <= rested_at or not tally.played)
        if live.is_in(number)
    ]
