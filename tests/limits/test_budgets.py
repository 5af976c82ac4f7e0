import pytest

from turnhall.limits.budgets import OWN, Budget
from turnhall.protocol.refusal import Refusal


def test_small_writes_add_up_to_the_limit():
    budget, stored = Budget(OWN, lambda: 0.0), 0
    with pytest.raises(Refusal):  # noqa: PT012
        while stored < 2 * OWN.stored.burst:
            budget.store(100)
            stored += 100
    assert stored == pytest.approx(OWN.stored.burst, rel=0.001)
    with pytest.raises(Refusal):
        budget.store(100)


def test_a_debt_ends_by_itself():
    now = 0.0
    budget = Budget(OWN, lambda: now)
    budget.charge(OWN.peak.burst + OWN.peak.per_second / 2)
    assert not budget.is_clear
    now = 0.51
    assert budget.is_clear
