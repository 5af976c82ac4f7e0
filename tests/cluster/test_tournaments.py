from tests.support.client import Client
from tests.support.tournaments import Cup


def test_a_tournament_goes_on_when_the_leader_dies(cluster):
    leader = cluster.leader()
    others = [node for node in cluster.nodes if node is not leader]
    players = [Client.guest(node) for node in others * 2]
    cup = Cup(Client.registered(others[0]), players).start()
    cup.play_round(1)
    cup.play_round(2)
    leader.kill()
    cup.play_round(3)
    cup.assert_is_a_whole_round_robin()
    assert len(players[0].get(f"{cup.path}/results.json")["pairings"]) == 6
