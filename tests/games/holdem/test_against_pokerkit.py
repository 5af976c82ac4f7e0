from tests.games.holdem.against_pokerkit import compare_many


def test_random_deals_pay_what_pokerkit_pays():
    had = compare_many(200)
    assert had["side pots"] > 50
    assert had["a split pot"] > 5
    assert had["odd chips"] > 0
