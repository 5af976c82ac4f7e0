import pytest


@pytest.fixture(autouse=True)
def _with_shorter_runs(monkeypatch):
    """Shorter runs of `check` are quicker, and only make a false alarm likelier."""
    monkeypatch.setattr("turnhall.kit.checking.checker._LONGEST", 300)
    monkeypatch.setattr("turnhall.kit.checking.probes.endings._LONG", 2000)
    monkeypatch.setattr("turnhall.kit.checking.faults.shrinking._OTHER_SEEDS", 4)
    monkeypatch.setattr("turnhall.kit.checking.run._PROCESSES", 1)


@pytest.fixture
def _in_one_process(monkeypatch):
    """For a fault that needs no second process, which is slow to start."""
    monkeypatch.setattr("turnhall.kit.checking.checker.replay_in_other_processes", lambda *_: None)
