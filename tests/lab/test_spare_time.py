import threading

import pytest

from mlcore.lab import spare_time


def test_a_trial_waits_for_another_visitors_page_and_not_for_its_own(monkeypatch):
    monkeypatch.setattr(spare_time, "_LONGEST_PAUSE_SECONDS", 60)
    trial = threading.Thread(target=spare_time.give_way)
    with spare_time.drawing():
        spare_time.give_way()
        trial.start()
        trial.join(0.05)
        assert trial.is_alive()
    trial.join(30)
    assert not trial.is_alive()


def test_a_rerun_that_is_replaced_leaves_the_queue(monkeypatch):
    def replaced():
        raise InterruptedError

    monkeypatch.setattr(spare_time, "_GLANCE_SECONDS", 0.001)
    with spare_time.turn(lambda: None), pytest.raises(InterruptedError), spare_time.turn(replaced):
        pytest.fail("two turns at once")
    with spare_time.turn(lambda: None):
        assert spare_time._trying.locked()
