"""Sends a storm of notifications to two replicas, under Slack's rate limits, while people ask questions.

    python -m benchmarks.alert_storm [--notifications 1000] [--groups 50]

It needs redis-server. The exit status is 1 unless there is one thread a group, and few enough triages.
"""

import argparse
import asyncio
import contextlib
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.alerts.webhook import TOKEN, alert, notification, send
from tests.redis_server import redis_server
from tests.team import DATA, OPS, Team, Thread, workspace

SENDERS = 16
TRIAGE_LIMIT = 3


async def timed(work):
    began = time.monotonic()
    await work
    return time.monotonic() - began


async def storm(urls, notifications, groups):
    """The seconds that each acknowledgement took."""

    async def one(number):
        body = notification(alert(f"pod-{number % 7}", alertname=f"Storm{number % groups}"))
        status, text = await send(urls[number % len(urls)], body)
        assert status == 200, text

    async def sender(first):
        return [await timed(one(number)) for number in range(first, notifications, SENDERS)]

    return [each for sent in await asyncio.gather(*map(sender, range(SENDERS))) for each in sent]


async def keep_asking(team, channel, seconds):
    async def ask():
        await (await team.say("@handrail journal nothing", channel=channel)).shows(
            "No such entry", timeout=60
        )

    while True:
        seconds.append(await timed(ask()))
        await asyncio.sleep(4)


def spread(seconds):
    return f"median {statistics.median(seconds):.3f} s, worst {max(seconds):.3f} s, of {len(seconds)}"


async def measure(team, urls, notifications, groups):
    slack, answers = team.slack, {OPS: [], DATA: []}

    def threads():
        return [Thread(slack, root) for root in slack.messages(OPS) if root.from_bot]

    def all_have_word():
        return all(thread.replies for thread in threads())

    slack.limits.enforce()
    askers = [asyncio.create_task(keep_asking(team, *each)) for each in answers.items()]
    began = time.monotonic()
    acknowledged = await storm(urls, notifications, groups)
    print(f"Acknowledged in {time.monotonic() - began:.1f} s: {spread(acknowledged)}")
    await slack.wait_for(lambda: len(threads()) >= groups, 10 * groups)
    print(f"Every group had its thread after {time.monotonic() - began:.0f} s")
    await slack.wait_for(all_have_word, 10 * groups)
    for asker in askers:
        asker.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await asker
    triages = sum("Triage was not started" not in thread.text for thread in threads())
    edits = sum(len(thread.root.versions) - 1 for thread in threads())
    print(
        f"After {time.monotonic() - began:.0f} s: {len(threads())} threads, {triages} triages, {edits} edits"
    )
    print(f"Answers in the storm's channel: {spread(answers[OPS])}")
    print(f"Answers in another channel: {spread(answers[DATA])}")
    return len(threads()) == groups and triages <= TRIAGE_LIMIT


async def main(folder, notifications, groups):
    async with contextlib.AsyncExitStack() as stack:
        slack = await stack.enter_async_context(workspace().serving())
        team, urls = Team(slack, stack.enter_context(redis_server(folder)), folder), []
        team.environment["ALERTS_TOKEN"] = TOKEN
        team.settings["channels"][DATA]["orchestrator"] = "ops"
        alerts = {
            "token": {"env": "ALERTS_TOKEN"},
            "channel": OPS,
            "triage": True,
            "triage_limit": TRIAGE_LIMIT,
        }
        for _ in range(2):
            await stack.enter_async_context(team.serve(alerts=alerts))
            urls.append(team.url)
        return await measure(team, urls, notifications, groups)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notifications", type=int, default=1_000)
    parser.add_argument("--groups", type=int, default=50)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not asyncio.run(main(Path(scratch), arguments.notifications, arguments.groups)))
