"""Stock Alertmanager settings group by namespace, or not at all, so one thread may get any alert."""

from tests.alerts.test_threads import first_thread, start
from tests.alerts.webhook import alert, notification, send


def group(*alerts):
    return notification(*alerts) | {"groupKey": "{}:{}", "groupLabels": {}}


def lingering(**more):
    return alert("report-1", alertname="JobFailed", service="report", **more)


async def test_another_outage_gets_a_reply_and_a_button(team):
    await start(team)
    await send(team.url, group(lingering()))
    thread = await first_thread(team)
    await send(team.url, group(lingering(), alert("checkout-1")))
    await send(team.url, group(lingering(), alert("checkout-1"), alert("checkout-2")))
    await send(team.url, group(lingering(ends=30), alert("checkout-1"), alert("checkout-2")))

    await team.slack.wait_for(lambda: "Firing · ErrorRate on checkout" in thread.root.readable, 30)
    (reply,) = (each for each in thread.replies if "Now firing too" in each.readable)
    assert "Now firing too: ErrorRate on checkout." in reply.readable
    assert reply.buttons == ["Triage ErrorRate on checkout"]
