from datetime import timedelta

import pytest


@pytest.fixture
def hurried(monkeypatch):
    monkeypatch.setattr("bot.work.jobs.LEASE", timedelta(seconds=1))
    monkeypatch.setattr("bot.work.jobs.SWEEP_SECONDS", 0.1)
    monkeypatch.setattr("bot.work.waiting.TELL_AFTER_SECONDS", 0.2)
    monkeypatch.setattr("bot.work.waiting.LOOK_SECONDS", 0.1)
