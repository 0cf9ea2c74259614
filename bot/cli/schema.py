"""`handrail schema`"""

from argparse import Namespace
from collections.abc import Mapping

from bot.settings.json_schema import schema_text


async def run(_: Namespace, environment: Mapping[str, str]) -> int:
    print(schema_text(), end="")
    return 0
