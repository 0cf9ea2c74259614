"""Times triage's checks side by side against each alone, with every system's every answer 1 s late.

    python -m benchmarks.triage_join

The systems are the demo shop's stand-ins, with its checkout broken. No model is called.
"""

import asyncio
import statistics
import sys
import tempfile
import time
from pathlib import Path

import yaml

from agents.updates import Findings
from bot.app import open_fleet
from bot.cli.offline import terminal_assistant, terminal_request
from bot.demo.shop import Shop
from bot.settings.file import load_settings

ROUNDS, DELAY, TARGET = 3, 1.0, 1.3


async def _alone(settings):
    async with open_fleet(settings) as fleet:
        for link in fleet.within(settings.default_access):
            began = time.perf_counter()
            findings = await link.check()
            assert all(finding.level != "unknown" for finding in findings), findings
            yield link.name, time.perf_counter() - began


async def _to_the_join(assistant, settings):
    began = time.perf_counter()
    seen = [(u, time.perf_counter()) async for u in assistant.ask(terminal_request("/triage", settings))]
    [(found, at)] = [(update, at) for update, at in seen if isinstance(update, Findings)]
    assert all(finding.level != "unknown" for finding in found.findings), found
    return at - began


async def main(folder):
    shop, ratios = Shop(pod_start=0), []
    async with shop.serving(folder):
        for system in (shop.cluster, *shop.around.named.values()):
            system.delay = DELAY
        (folder / "handrail.yml").write_text(yaml.safe_dump({"systems": shop.systems}))
        settings = load_settings({"HANDRAIL_CONFIG": str(folder / "handrail.yml")})
        async with terminal_assistant(settings, {}) as assistant:
            await assistant.warm_up()  # as `handrail serve` does
            for _ in range(ROUNDS):
                alone = {name: seconds async for name, seconds in _alone(settings)}
                together = await _to_the_join(assistant, settings)
                ratios.append(together / max(alone.values()))
                each = ", ".join(f"{name} {seconds:.1f}" for name, seconds in alone.items())
                print(f"to the join {together:.1f} s; alone: {each}; in all {sum(alone.values()):.1f} s")
    print(f"start to join, against the slowest check: {statistics.median(ratios):.2f} (at most {TARGET})")
    return int(statistics.median(ratios) > TARGET)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(asyncio.run(main(Path(scratch))))
