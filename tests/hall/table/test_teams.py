"""Teams that go by seat are shown, picked and kept together."""

import msgspec
import pytest

from turnhall import OpenGame, Secret


class Sides(OpenGame[int]):
    """The options give the teams, and the first move wins."""

    seat_counts = (4, 6)

    class Options(msgspec.Struct, frozen=True):
        teams: str = "blocks"

    options: Options = Options()

    def teams(self):
        seats = range(self.seats)
        return {
            "blocks": [seat * 2 // self.seats for seat in seats],
            "turns": [seat % 2 for seat in seats],
            "hunt": [min(seat, 1) for seat in seats],
            "together": [0] * self.seats,
            "alone": seats,
        }[self.options.teams]

    def moves(self, seat):
        return [0]

    def play(self, seat, move, ref):
        self.declare_winner(seat)


class Traitors(Sides):
    roles: Secret[tuple[int, ...]] = (0, 0, 1, 1)

    def setup(self, ref):
        ref.shuffle(roles := list(self.roles))
        self.roles = tuple(roles)

    def teams(self):
        return self.roles

    def view(self, seat):
        return None


@pytest.fixture(autouse=True)
def _serve_sides(bench):
    bench.restart([Sides, Traitors])


def order(player):
    return "".join(p["user"]["name"][1] if p else "-" for p in player.room["players"])


@pytest.mark.parametrize(
    ("game", "teams", "shown"),
    [
        ("sides", "blocks", [0, 0, 1, 1]),
        ("sides", "together", None),
        ("sides", "alone", None),
        ("traitors", "blocks", None),
    ],
)
def test_teams_show_only_if_the_seats_and_options_settle_them(bench, game, teams, shown):
    host, *_ = bench.match(game, 4, options={"teams": teams})
    assert all(table["teams"] == shown for table in host.heard("table"))


@pytest.mark.parametrize(
    ("teams", "then"), [("alone", "1230"), ("turns", "1230"), ("blocks", "2301"), ("hunt", "0231")]
)
def test_a_rematch_rotates_the_seats_and_keeps_the_teams(bench, teams, then):
    players = bench.match("sides", 4, options={"teams": teams})
    players[0].move(0)
    for player in players:
        player.do("ready")
    assert order(players[0]) == then


@pytest.mark.parametrize(
    ("teams", "seats", "then"), [("turns", (0, 2, 3, 5), "0213"), ("blocks", (0, 1, 2, 5), "0132")]
)
def test_fewer_seats_keep_teammates_together_as_far_as_they_fit(bench, teams, seats, then):
    host = bench.player().create("sides", seats=6, options={"teams": teams})
    for seat in seats[1:]:
        bench.player().watch(host.table).do("join", seat=seat)
    assert order(host.do("start")) == then


def test_teammates_stay_together_when_the_options_lay_the_teams_out_anew(bench):
    host = bench.player().create("sides")
    bench.player().watch(host.table).do("join")
    assert order(host.do("configure", options={"teams": "turns"})) == "0-1-"
