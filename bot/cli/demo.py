"""`handrail demo`"""

from argparse import Namespace
from collections.abc import Mapping

from bot.cli.signals import until_stopped
from bot.demo.run import open_demo
from bot.settings.environment import port


async def run(_: Namespace, environment: Mapping[str, str]) -> int:
    async with open_demo(environment, port(environment, 0)) as (url, app):
        print(f"The Handrail demo is at {url}\nPress Ctrl+C to stop it.", flush=True)
        return await until_stopped(app)
