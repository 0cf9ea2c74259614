"""Another app may own a command, so each can be given another name."""

import ast
import re
from pathlib import Path

import pytest

from bot.demo.workspace.reading import read
from bot.settings.schema import CommandNames
from bot.slack.blocks import notice, paragraphs, table, verbatim
from bot.slack.manifest import COMMANDS, manifest
from bot.slack.renaming import renamed, with_real_commands
from tests.team import DATA, VIEWER, workspace

ROOT = Path(__file__).parents[2]
RENAMED = {command.name[1:]: f"/hr-{command.name[1:]}" for command in COMMANDS}


@pytest.fixture
async def slack(monkeypatch):
    monkeypatch.setattr("tests.team.manifest", lambda: manifest(CommandNames(**RENAMED)))
    async with workspace().serving() as stand_in:
        yield stand_in


async def test_a_renamed_command_works_in_a_channel_and_in_a_thread(team):
    await team.start(commands=RENAMED)
    thread = await team.command("/hr-sql SELECT 1 AS one")
    assert "asked /hr-sql:" in thread.root.readable
    await thread.table()
    assert "There is no /hr-handrail statz" in (await team.private("/hr-handrail statz")).readable
    await thread.reply("/hr-sql SELECT 2 AS two")
    await thread.table(2)


async def test_help_shows_the_renamed_commands(team, model, simulated_cluster):
    await team.start(model.openai, commands=RENAMED, systems={"kubernetes": simulated_cluster.settings})
    shown = (await team.private("/hr-handrail help", VIEWER, DATA)).readable
    assert set(re.findall(r"(?<!\w)/[a-z-]+", shown)) == set(RENAMED.values())


def test_every_sentence_that_names_a_command_is_renamed_and_data_is_not():
    names, usual = CommandNames(**RENAMED), re.compile(rf"(?<![\w/.:}}-])/({'|'.join(RENAMED)})(?![\w/-])")
    for folder in ("agents", "bot/slack", "bot/work"):
        for path in (ROOT / folder).rglob("*.py"):
            if path.name == "renaming.py" or not usual.search(source := path.read_text(encoding="utf-8")):
                continue
            nodes = list(ast.walk(ast.parse(source)))
            comments = {node.value for node in nodes if isinstance(node, ast.Expr)}
            for node in nodes:
                if isinstance(node, ast.Constant) and node not in comments and " " in str(node.value):
                    sentence = re.sub(" $", " more", str(node.value))  # an f-string goes on
                    assert not usual.search(renamed(sentence, names)), (path, sentence)

    data = [*verbatim("use /sql"), table([["a"], ["use /sql"]], [False]), *notice("`/data` is full").blocks]
    content = {"text": "use /sql", "blocks": [block.json for block in data]}
    assert with_real_commands(content, names) == content
    prose = {"view": {"blocks": [block.json for block in paragraphs("Try /sql instead.")]}}
    assert "Try /hr-sql instead." in str(with_real_commands(prose, names))
    quoting = {"blocks": [block.json for block in paragraphs("`/data` is full. Try /sql, or `/ops pods`.")]}
    assert (
        read(with_real_commands(quoting, names)["blocks"]) == "/data is full. Try /hr-sql, or /hr-ops pods."
    )
