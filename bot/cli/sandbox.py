"""The sample warehouse and the simulated shop, as settings: where `eval` and `adk web` try a model out."""

import asyncio
import contextlib
import tempfile
from collections.abc import AsyncIterator, Mapping
from pathlib import Path

import yaml

from bot.demo.shop import RUNBOOKS, Shop
from bot.settings.file import load_settings
from bot.settings.schema import Settings


@contextlib.asynccontextmanager
async def sample_settings(environment: Mapping[str, str]) -> AsyncIterator[Settings]:
    """The sample warehouse, and a simulated shop that runs until the block ends.

    Of the team's own settings only `agents` is kept, since that is how its model is set up. The sample has
    none of its experts, so the models that it names for those are left out.
    """
    team, shop = load_settings(environment), Shop()
    own_experts = {expert.agent for expert in team.experts}
    models = {agent: model for agent, model in team.agents.models.items() if agent not in own_experts}
    agents = team.agents.model_copy(update={"models": models})
    with tempfile.TemporaryDirectory(prefix="handrail-shop-") as folder:
        async with shop.serving(Path(folder)):
            path = Path(folder, "handrail.yml")
            content = yaml.safe_dump({"systems": shop.systems, "runbooks": str(RUNBOOKS)})
            await asyncio.to_thread(path.write_text, content)
            yield load_settings({"HANDRAIL_CONFIG": str(path)}).model_copy(update={"agents": agents})
