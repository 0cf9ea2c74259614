"""A group's state, whatever order its notifications come in."""

import json
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import SecretStr

from agents.errors import Mistake
from bot.settings.schema import Alerts
from bot.work.alerts.folding import fold
from bot.work.alerts.payload import read_notification
from tests.alerts.webhook import BEGAN, alert, notification

RULES = Alerts(token=SecretStr("t"), channel="C0OPS")
HOUR = 3600


def episodes(*heard):
    """From notifications, each with the second at which it came."""
    episode, found = None, {}
    for second, body in heard:
        news = read_notification(json.dumps(body).encode(), RULES, BEGAN + timedelta(seconds=second))
        episode = fold(episode, news, RULES.reopen_within) or episode
        if not episode.cleared_at:
            episode = episode.model_copy(update={"thread": "1.0"})
        found[episode.id] = episode
    return [each for each in found.values() if each.thread]


STORY = [
    notification(alert("a")),
    notification(alert("a"), alert("b", 10)),
    notification(alert("a", ends=20), alert("b", 10)),
    notification(alert("b", 10, ends=30)),
]


@given(st.permutations(STORY * 2))
def test_a_group_that_has_ended_is_cleared_in_whatever_order_that_is_heard(order):
    [episode] = episodes((60, STORY[0]), *((61, each) for each in order))
    assert episode.cleared_at


@given(st.permutations([*STORY, notification(alert("a", 40))] * 2))
def test_a_late_resolution_does_not_clear_what_fired_after_it(order):
    [episode] = episodes((60, STORY[0]), *((61, each) for each in order))
    assert [each.starts_at for each in episode.firing] == [BEGAN + timedelta(seconds=40)]


FIRES, ENDS = (0, notification(alert())), (60, notification(alert(ends=60)))


@pytest.mark.parametrize(
    ("heard", "firing"),
    [
        pytest.param([FIRES, ENDS, (300, notification(alert(starts=290)))], [1], id="flaps"),
        pytest.param([FIRES, ENDS, (HOUR, notification(alert(starts=HOUR)))], [0, 1], id="fires much later"),
        pytest.param([FIRES, (9 * HOUR, FIRES[1])], [1], id="repeats for hours"),
        pytest.param([FIRES, (9 * HOUR, notification(alert(starts=8 * HOUR)))], [1, 1], id="no end is sent"),
        pytest.param([FIRES, ENDS, (600, FIRES[1])], [1], id="comes back with its old start"),
        pytest.param([ENDS, (61, FIRES[1])], [], id="its end is heard first"),
        pytest.param([FIRES, (600, notification(alert("b", 500)))], [1], id="one is silenced"),
        pytest.param(
            [FIRES, (70, notification(alert(ends=60), alert("b", 10))), (370, ENDS[1])],
            [1],
            id="the last is silenced, and an old end is sent again",
        ),
        pytest.param([(0, notification(alert(), truncated=9))], [10], id="truncated"),
        pytest.param(
            [(0, notification(alert("b"), alert(), truncated=9)), (60, ENDS[1] | {"truncatedAlerts": 10})],
            [0],
            id="truncated, and ends",
        ),
        pytest.param(
            [FIRES, (60, ENDS[1] | {"truncatedAlerts": 3, "status": "firing"})],
            [3],
            id="only the unlisted fire",
        ),
    ],
)
def test_each_episode_knows_how_many_fire(heard, firing):
    assert [len(each.firing) + each.unlisted for each in episodes(*heard)] == firing


JSON = st.recursive(
    st.none() | st.integers() | st.text(), lambda v: st.lists(v) | st.dictionaries(st.text(), v)
)


@given(st.sampled_from([*STORY[0], *alert()]), JSON)
def test_any_value_in_any_field_is_read_or_named(field, value):
    body = notification(alert())
    (body if field in body else body["alerts"][0])[field] = value
    try:
        outcome = f"{len(episodes((0, body)))} episodes"
    except Mistake as error:
        outcome = str(error)
    assert outcome == "1 episodes" or field in outcome
