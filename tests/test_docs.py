"""The manual against the product."""

import asyncio
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import get_args, get_origin

import pytest
import yaml
from aiohttp import web

from agents.data import Data
from agents.duration import parse_duration
from agents.ops.systems import KINDS
from bot.settings.schema import NamedSystem, Settings
from tests.effort import in_full
from tests.loopback import served
from tests.team import HANDRAIL

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
ON_PAGES_OF_THEIR_OWN = {"warehouse", "mcp", "a2a", "experts", "alerts.routes"}


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def rows(start, end):
    text = (ROOT / "docs/settings.md").read_text()
    lines = text[text.index(start) : text.index(end)].splitlines()
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if line.startswith("| ")][1:]


def fields(model, prefix=""):
    """Each key of a section, and the field behind it."""
    for name, field in model.model_fields.items():
        key, kinds = prefix + name, (field.annotation, *get_args(field.annotation))
        inner = next((each for each in kinds if isinstance(each, type) and issubclass(each, Data)), None)
        if inner is None or key in ON_PAGES_OF_THEIR_OWN or key == "channels.ID.access":
            yield key, field
        elif inner is not NamedSystem:
            yield from fields(inner, key + (".ID." if get_origin(field.annotation) is dict else "."))


def assert_default(field, written):
    if match := re.fullmatch(r"`([^`]+)`", written):
        value = match[1] if match[1].startswith("@") else yaml.safe_load(match[1])
        assert field.default == (parse_duration(value) if re.fullmatch(r"\d+[smhd]", match[1]) else value)
    else:
        assert not isinstance(field.default, bool | int), "its default is not given"


def test_the_settings_page_has_every_key_with_its_default_and_no_other():
    listed = rows("## handrail.yml", "### Systems")
    documented = {key: default for keys, default, _ in listed for key in re.findall("`(.+?)`", keys)}
    real = dict(fields(Settings))

    assert documented.keys() == real.keys()
    for key, field in real.items():
        assert_default(field, documented[key].replace("`default_access`", ""))


@pytest.mark.parametrize("kind", KINDS)
def test_the_settings_page_has_every_key_of_a_system(kind):
    documented, kinds = {}, ""
    for heading, keys, default, _ in rows("### Systems", "## Environment"):
        if kind in (kinds := heading or kinds):
            documented |= dict.fromkeys(re.findall("`(.+?)`", keys), default)

    assert documented.keys() == KINDS[kind].settings.model_fields.keys()
    for key, field in KINDS[kind].settings.model_fields.items():
        assert_default(field, documented[key])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_within_the_project_leads_somewhere(page):
    for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if heading:
            titles = re.findall("^#+ (.+)", target.read_text(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


async def test_the_example_expert_and_saved_question_work(team):
    (team.folder / "questions").mkdir()
    (team.folder / "questions/plans.sql").write_text(examples("extending.md", "sql")[0])
    team.settings |= yaml.safe_load(examples("extending.md", "yaml")[0])
    await team.start()

    thread = await team.command("/sql largest 2 plans")

    assert len(await thread.table()) == 1 + 2
    await thread.shows("Billing analyst")
    assert (
        json.loads((await team.run("route", stdin="/sql how many refunds")).stdout)["agent"]
        == "billing_analyst"
    )


@in_full
async def test_the_example_system_takes_one_folder_and_one_list(tmp_path):
    for package in ("agents", "bot"):
        shutil.copytree(ROOT / package, tmp_path / package)
    systems = tmp_path / "agents/ops/systems"
    (systems / "shopfront").mkdir(exist_ok=True)
    (systems / "shopfront/__init__.py").write_text(examples("extending.md", "python")[0])
    listed = (systems / "__init__.py").read_text()
    added = "from agents.ops.systems.shopfront import SHOPFRONT\nSYSTEMS = (SHOPFRONT, "
    (systems / "__init__.py").write_text(listed.replace("SYSTEMS = (", added))

    async def status(_):
        return web.json_response({"home": True, "basket": False})

    def ask(text):
        options = {"cwd": tmp_path, "env": {"PATH": os.environ["PATH"]}, "capture_output": True, "text": True}
        return subprocess.run([*HANDRAIL, "ask", text], check=True, **options).stdout

    app = web.Application()
    app.router.add_get("/status", status)
    async with served(app) as url:
        (tmp_path / "handrail.yml").write_text(yaml.safe_dump({"systems": {"shopfront": {"url": url}}}))
        table, triage = await asyncio.gather(
            *(asyncio.to_thread(ask, text) for text in ("/ops pages", "/triage"))
        )

    assert re.search(r"basket +false\nhome +true", table)
    assert "✗ Shopfront · basket is down" in triage
