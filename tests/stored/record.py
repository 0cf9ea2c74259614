"""Uses the real app, stops it with work in hand, and writes what it stored as tests/stored/NAME.yml.

python -m tests.stored.record NAME
"""

import argparse
import asyncio
import tempfile
from pathlib import Path
from unittest import mock

from bot.demo.shop.kubernetes import SimulatedCluster
from bot.store.queue import Queue
from tests.alerts.webhook import TOKEN, alert, notification, send
from tests.clusters import driving_simulated
from tests.redis_server import redis_server
from tests.scripted_model import ScriptedModel, after, calls
from tests.stored import dump
from tests.team import ADMIN, DATA, OPERATOR, OPS, OTHER_VIEWER, VIEWER, Team, Thread, workspace

QUERY = "SELECT COUNT(*) AS people FROM family.users WHERE country = 'JP'"


def configure(team, kubeconfig, namespace, *, incidents=True):
    prod = {"kind": "kubernetes", "kubeconfig": str(kubeconfig), "namespaces": [namespace]}
    team.settings["systems"] = {"prod": prod}
    if incidents:
        team.environment["ALERTS_TOKEN"] = TOKEN
        team.settings["alerts"] = {"token": {"env": "ALERTS_TOKEN"}, "channel": OPS}
        team.settings["triage"] = {"healthy_for": "1s"}


async def ask_and_propose(team, model, cluster):
    model.will(calls("execute", sql=QUERY), "That many live in Japan.")
    thread = await team.command("/sql how many people live in Japan")
    answer = await thread.shows("That many")
    await team.slack.click(ADMIN, answer, "Save question")
    await thread.whispers(ADMIN, "Saved.")
    await team.private("/handrail schedule top 3 smishing senders every day at 9am Asia/Seoul")
    for name in ("payments", "search"):
        await cluster.deploy(name, f"{name}:1", replicas=1)
        card = await (await team.command(f"/ops scale {name} 2")).card()
    return thread, answer, card


async def have_an_incident(team, cluster):
    await cluster.deploy("checkout", "checkout:1", replicas=1)
    for replicas in (0, 1):
        await cluster.deploy("checkout", "checkout:2-crash", replicas=replicas)
    await (await team.command("/ops note paged the database team")).shows("Noted")
    await (await team.command("/triage", channel=OPS)).card()
    await team.private("/handrail bind sql security", ADMIN, DATA)
    await send(team.url, notification(alert("a")))
    root = await team.slack.wait_for(lambda: [m for m in team.slack.messages(OPS) if "Firing" in m.readable])
    await Thread(team.slack, root[0]).shows("Triage was not started")


async def leave_chores(team, model):
    """An alert's redraw, and the last frame of a turn that Slack would not take."""
    await send(team.url, notification(alert("a"), alert("b", 10)))
    model.will(after(go := asyncio.Event(), "Slowly, then."))
    thread = await team.say("@handrail take your time", OTHER_VIEWER, OPS)
    await team.slack.wait_for(lambda: any("Stop" in reply.buttons for reply in thread.replies))
    team.slack.fail("chat.update", "server_error")
    go.set()
    await thread.shows("Slowly, then.")


async def record(team, model, cluster, incidents):
    configure(team, cluster.kubeconfig, cluster.namespace, incidents=incidents)
    if incidents:
        await team.start()
        await have_an_incident(team, cluster)
        await team.stop()
    await team.start(model.openai)
    thread, answer, card = await ask_and_propose(team, model, cluster)
    if incidents:
        with _holding("frame:", "alerts:redraw", f"thread:{team.slack.dm(VIEWER)}"):
            await leave_chores(team, model)
            await team.slack.command(VIEWER, team.slack.dm(VIEWER), "/handrail forget")
            await asyncio.sleep(1)
            await team.stop()
    await team.stop()

    with mock.patch("bot.work.jobs._work", lambda _, stop: stop.wait()):  # It takes work in, and does none.
        await team.start()
        await thread.reply("SELECT 41 + 1 AS queued")
        await team.slack.command(VIEWER, DATA, "/sql monthly churn")
        await team.slack.click(OPERATOR, card, "Approve")
        await team.slack.click(VIEWER, answer, "Show SQL")
        if incidents:
            await team.slack.open_home(OPERATOR)
            await send(team.url, notification(alert("c", alertname="DiskFull")))
        await team.stop()


def _holding(*lanes):
    first = Queue.first

    async def unless_held(queue, lane):
        return None if lane.startswith(lanes) else await first(queue, lane)

    return mock.patch.object(Queue, "first", unless_held)


async def main(name, incidents):
    simulation = SimulatedCluster(pod_start=0)
    with tempfile.TemporaryDirectory() as folder, redis_server(Path(folder)) as url:
        async with (
            workspace().serving() as slack,
            ScriptedModel().serving() as model,
            simulation.serving(),
            driving_simulated(simulation, Path(folder)) as cluster,
        ):
            team = Team(slack, url, Path(folder))
            try:
                await record(team, model, cluster, incidents)
            finally:
                await team.stop()
            await dump.write(name, team, simulation, cluster)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("name")
    parser.add_argument("--no-incidents", action="store_true", help="for a release that had no triage")
    arguments = parser.parse_args()
    asyncio.run(main(arguments.name, not arguments.no_incidents))
