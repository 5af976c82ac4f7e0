from tests.support.client import Client
from tests.support.server import Server
from tests.support.tournaments import Cup


def test_a_tournament_survives_kills_as_it_pairs_and_as_it_counts(tmp_path):
    with Server(tmp_path) as server:
        cup = Cup(Client.registered(server), [Client.guest(server) for _ in range(4)]).start()
        cup.look()
        server.restart()
        cup.play_round(1)
        server.restart()
        cup.play_round(2)
        cup.play_round(3)
        cup.assert_is_a_whole_round_robin()
        assert " ERROR " not in server.log
