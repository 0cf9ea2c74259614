"""Stock Alertmanager settings group by namespace, or not at all, so one thread may get any alert."""

import pytest

from tests.alerts.test_threads import first_thread, start, threads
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


async def test_an_alert_that_flaps_beside_another_is_told_once(team):
    await start(team)
    await send(team.url, group(lingering()))
    thread = await first_thread(team)
    for at in range(0, 120, 20):
        await send(team.url, group(lingering(), alert(starts=at)))
        await send(team.url, group(lingering(), alert(starts=at, ends=at + 10)))
    await send(team.url, group(lingering(), alert(service="cart")))

    await thread.shows("Now firing too: ErrorRate on cart.")
    assert thread.text.count("Now firing too") == 2


async def test_another_service_after_a_clear_is_no_recurrence(team):
    await start(team)
    await send(team.url, notification(alert()))
    await send(team.url, notification(alert(ends=30)))
    await send(team.url, notification(alert("checkout-2", starts=60)))
    await (await first_thread(team)).shows("is firing again")
    await send(team.url, notification(alert("checkout-2", starts=60, ends=90)))
    await send(
        team.url, notification(alert("checkout-2", starts=60, ends=90), alert(service="cart", starts=120))
    )

    (new,) = await team.slack.wait_for(lambda: threads(team)[1:])
    assert "Firing · ErrorRate on cart" in new.root.readable


@pytest.mark.parametrize(
    ("shared", "label", "title"),
    [
        ({"service": "pay"}, "namespace", "Down on b/pay"),
        ({"job": "blackbox"}, "instance", "Down on blackbox on b"),
        ({"namespace": "shop", "job": "kubelet"}, "persistentvolumeclaim", "Down in shop (b)"),
        ({"job": "node", "instance": "db1:9100"}, "mountpoint", "Down on db1 (b)"),
        ({"job": "node-exporter", "cluster": "eu", "mountpoint": "/"}, "instance", "Down on eu (/ b)"),
        ({}, "topic", "Down (b)"),
        ({"job": "node-exporter"}, "instance", "Down on b"),
    ],
)
async def test_another_namespace_target_or_volume_is_news(team, shared, label, title):
    first, second = (alert() | {"labels": {"alertname": "Down", label: each} | shared} for each in "ab")
    await start(team)
    await send(team.url, group(first))
    await send(team.url, group(first, second))

    await (await first_thread(team)).shows(f"Now firing too: {title}.")


async def test_an_end_that_is_repeated_does_not_clear_the_next_outage(team):
    await start(team)
    for each in (alert(), alert(ends=30), lingering(starts=60), alert(ends=30)):
        await send(team.url, group(each))
    await send(team.url, group(lingering(starts=60), alert(starts=200)))

    (new,) = await team.slack.wait_for(lambda: threads(team)[1:])
    await new.shows("Now firing too: ErrorRate on checkout.")
    assert "cleared" not in new.text


async def test_another_pod_of_a_service_monitor_is_no_news(team):
    pods = [alert(f"checkout-{n}", job="checkout", instance=f"10.0.0.{n}:80") for n in (1, 2)]
    await start(team)
    for alerts in (pods[:1], pods, [*pods, lingering()]):
        await send(team.url, group(*alerts))
    thread = await first_thread(team)

    await thread.shows("Now firing too: JobFailed on report.")
    assert thread.text.count("Now firing too") == 1


async def test_a_thread_stays_with_its_own_outage(team):
    ended = alert(ends=30)
    await start(team)
    for alerts in ([alert()], [ended], [ended, lingering(starts=60)], [ended, lingering(starts=60, ends=90)]):
        await send(team.url, group(*alerts))
    await send(team.url, group(alert(starts=200)))

    (third,) = await team.slack.wait_for(lambda: threads(team)[2:])
    assert "Firing · ErrorRate on checkout" in third.root.readable
    await team.slack.wait_for(lambda: "Cleared · JobFailed on report" in threads(team)[1].root.readable, 30)


async def test_a_group_that_has_cleared_lists_all_that_it_held(team):
    await start(team)
    for alerts in ([lingering()], [lingering(ends=30), alert(starts=20)], [alert(starts=20, ends=40)]):
        await send(team.url, group(*alerts))
    thread = await first_thread(team)

    await thread.shows("ErrorRate, JobFailed has cleared")
    await team.slack.wait_for(lambda: "Cleared · ErrorRate, JobFailed\n" in thread.root.readable, 30)
    assert "ErrorRate on checkout\nJobFailed on report" in thread.root.readable


async def test_a_group_of_one_service_keeps_its_description_once_cleared(team):
    def on(host, **more):
        labels = {"alertname": "Down", "job": "api", "instance": f"{host}:80"}
        return alert(**more) | {"labels": labels, "annotations": {"summary": "No answer"}}

    await start(team)
    for alerts in ([on("a"), on("b")], [on("a", ends=30), on("b")], [on("b", ends=40)]):
        await send(team.url, group(*alerts))
    thread = await first_thread(team)

    await team.slack.wait_for(lambda: "Cleared · Down on api\nNo answer" in thread.root.readable, 30)


@pytest.mark.parametrize("is_inhibited", [False, True])
async def test_a_warning_that_turns_critical_is_told_once(team, is_inhibited):
    await start(team)
    warning, critical = alert(severity="warning"), alert(severity="critical")
    await send(team.url, group(warning))
    thread = await first_thread(team)
    rest = [] if is_inhibited else [warning]
    await send(team.url, group(*rest, critical))
    others = [alert("checkout-2", severity=each) for each in ("warning", "critical")]
    await send(team.url, group(*rest, critical, *others))
    await send(team.url, group(*rest, critical, *others, lingering()))

    await thread.shows("Now firing too: JobFailed")
    assert "Now firing too: ErrorRate on checkout (critical)." in thread.text
    assert thread.text.count("Now firing too") == 2
