"""Runs 30 turns and 5 changes at once on two real replicas, against Slack's documented limits in real time.

    python -m benchmarks.rate_limits [--channels 1 30] [--turn-seconds 20]

It needs redis-server on PATH, and reaches loopback only. Slack is the stand-in workspace, and the model is
scripted. The exit status is 1 unless every count of faults is 0.
"""

import argparse
import asyncio
import os
import shutil
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import yaml

from benchmarks.drill.replicas import Pair
from bot.demo.shop.kubernetes import SimulatedCluster
from tests.clusters import driving_simulated
from tests.redis_server import redis_server
from tests.scripted_model import ScriptedModel
from tests.slack.rush import CHANGES, TURNS, Rush
from tests.team import OPERATOR, workspace

STEPS = 5
LONGEST_WAIT_SECONDS = 300
WAITS = {
    "answer": "model done to first message",
    "card": "request to card",
    "card closed": "click to card edited",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--channels", type=int, nargs="+", default=[1, TURNS], help="one run for each")
    parser.add_argument("--turn-seconds", type=float, default=20, help="how long the model takes in all")
    arguments = parser.parse_args()
    if min(arguments.channels) < 1:
        parser.error("--channels must be 1 or more.")
    if not shutil.which("redis-server"):
        parser.error("put redis-server on PATH.")
    return arguments


async def measure(channels: int, turn_seconds: float, redis_url: str, folder: Path) -> bool:
    slack = workspace()
    pair, simulation = Pair(slack), SimulatedCluster(pod_start=0)
    async with (
        ScriptedModel().serving() as model,
        simulation.serving(),
        driving_simulated(simulation, folder) as cluster,
    ):
        rush = Rush(slack, model, pair.route, channels=channels, steps=STEPS, pause=turn_seconds / STEPS)
        await rush.stock(cluster)
        settings = {"roles": {"operator": [OPERATOR]}, "systems": {"kubernetes": cluster.settings}}
        (folder / "handrail.yml").write_text(yaml.safe_dump(settings | rush.settings))
        environment = {
            "PATH": os.environ["PATH"],
            "HANDRAIL_CONFIG": str(folder / "handrail.yml"),
            "REDIS_URL": redis_url,
            "SLACK_BOT_TOKEN": slack.bot_token,
            "SLACK_SIGNING_SECRET": slack.signing_secret,
        }
        async with pair.running(environment | model.openai, folder, without=()):
            slack.limits.enforce()
            began = time.monotonic()
            try:
                await rush.run(LONGEST_WAIT_SECONDS)
            except TimeoutError:
                show("gave up after", f"{LONGEST_WAIT_SECONDS} s")
            return report(rush, time.monotonic() - began)


def report(rush: Rush, seconds: float) -> bool:
    slack, arrivals = rush.slack, rush.arrivals()
    print(f"\n{TURNS} turns and {CHANGES} changes in {len(rush.channels)} channel(s)")
    show("all settled after", f"{seconds:.0f} s")
    for name, label in WAITS.items():
        if waits := rush.seconds[name]:
            show(label, f"median {statistics.median(waits):.1f} s, longest {max(waits):.1f} s")
    show("progress messages", sum("Stop" in message.versions[0] for message in rush.replies()))
    limited = Counter(call.method for call in slack.calls if call.error == "ratelimited")
    for method, count in Counter(call.method for call in slack.calls).most_common():
        show(method, f"{count} calls, {limited[method]} answered 429")
    faults = {
        "answers or cards missing": TURNS + CHANGES - len(arrivals),
        "tables missing": rush.tables_missing(),
        "posted twice": arrivals.total() - len(arrivals),
        "cards left open": CHANGES - len(rush.seconds["card closed"]),
        "left spinning": len(rush.spinning()),
        "calls before a Retry-After": len(slack.limits.early),
        "calls refused": len(slack.refusals),
    }
    for name, count in faults.items():
        show(name, count)
    return not any(faults.values())


def show(name: str, value: object) -> None:
    print(f"  {name:<30}{value}", flush=True)


def main() -> int:
    arguments, passed = parse_arguments(), []
    for channels in arguments.channels:
        with tempfile.TemporaryDirectory() as folder, redis_server(Path(folder)) as url:
            passed.append(asyncio.run(measure(channels, arguments.turn_seconds, url, Path(folder))))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
