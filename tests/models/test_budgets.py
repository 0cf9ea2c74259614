import json
import re
import time

import pytest
from google.adk.agents import LlmAgent

from agents.budgets import measured, tokens_in
from agents.changes import ENDINGS_KEPT, REPORT, ending_of
from agents.errors import SettingsError
from agents.models import Models
from agents.models.providers import SMALLEST_WINDOW
from agents.settings import AgentSettings
from tests.effort import FULL, in_full
from tests.scripted_model import calls

WIDE = "SELECT '{} ' || REPEAT('x', 3000) AS t"


def test_a_tree_past_a_limit_is_refused():
    def tree(*names, tools=()):
        return LlmAgent(name=names[0], tools=[*tools], sub_agents=[tree(*names[1:])] if names[1:] else [])

    def tool() -> None:
        """Does nothing."""

    models = Models(AgentSettings(), {})
    assert len(measured(tree("a", "b", "c", tools=[tool] * 9), models)) == 3
    for root, words in [
        (tree("a", "b", "c", "d"), "d is 4 agents deep"),
        (tree("a", "b", "a"), "Two agents are named a"),
        (tree("a", "b", tools=[tool] * 10), "a would hold 11 tools"),
    ]:
        with pytest.raises(SettingsError, match=words):
            measured(root, models)


def test_too_many_specialists_get_no_advice_about_experts(caplog):
    specialists = [LlmAgent(name=f"system{n}", mode="single_turn") for n in range(8)]
    measured(LlmAgent(name="root", sub_agents=specialists), Models(AgentSettings(), {}))
    assert "share one specialist" in caplog.text
    assert "experts" not in caplog.text


@in_full
async def test_every_agent_is_within_its_shares_and_too_many_experts_only_warn(bench, model, caplog):
    windows = {"openai/scripted": SMALLEST_WINDOW}
    await bench.start(
        model.openai,
        experts=[{"key": f"team{n}", "focus": "Some."} for n in range(8)],
        agents={"context_windows": windows},
    )

    text = "\n".join(
        f"{each.agent.name}: {', '.join(each.beside_limits())}" for each in bench.assistant.figures
    )

    shares = re.findall(r"([\d.]+)% of (\d+)%", text)
    assert len(shares) == 2 * len(text.splitlines())
    assert all(float(used) <= int(limit) for used, limit in shares)
    assert max(float(used) for used, _ in shares) > 15  # the general analyst's tables
    assert re.search(r"general_orchestrator: \d+ of 7 children \(too many\)", text)
    assert "\nteam7_analyst: 5 of 10 tools" in text
    assert "Merge some experts" in caplog.text
    assert re.search("ops_coordinator: .*history", text)
    assert not re.search("(k8s_health_agent|triage_summarizer|remediation_actor): .*history", text)


@in_full
async def test_old_output_shrinks_first_and_then_whole_turns_go(bench, model):
    await bench.start(model.openai, agents={"context_windows": {"openai/scripted": 24_000}})
    for turn in range(12):
        await bench.ask(f"/sql {WIDE.format(f'turn{turn}.')}", "thread")
    model.will("Done.", "Done.", "Done.")
    await bench.ask("/sql sum it up", "thread")

    assert [n for n in range(12) if f"turn{n}. '" in model.saw()] == list(range(12))
    assert [n for n in range(12) if f"turn{n}. xxx" in model.saw()] == list(range(5, 12))

    for turn in range(12, 22):
        await bench.ask(f"/sql SELECT 'turn{turn}. {'y' * 1500}' AS t", "thread")
    await bench.ask("/sql sum it up", "thread")
    kept = [n for n in range(22) if f"turn{n}." in model.saw()]

    assert kept == [0, 1, *range(kept[2], 22)]
    assert kept[2] > 2
    assert tokens_in(model.requests[-1]["messages"][1:]) < 24_000 * 0.4


async def test_one_turns_results_cannot_fill_the_window(bench, model):
    await bench.start(model.openai, agents={"context_windows": {"openai/scripted": 24_000}})
    model.will(
        *(calls("execute", sql=WIDE.format(f"call{n}.").replace("3000", "7000")) for n in range(8)), "Done."
    )

    assert (await bench.ask("/sql dig")).said == ["Done."]
    assert "call7. xxx" in model.saw()
    assert max(map(tokens_in, model.requests)) < 24_000 * 0.7


@in_full
async def test_a_long_thread_keeps_its_opening_its_open_approvals_and_twenty_turns(bench, model, systems):
    await bench.start(model.gemini, systems=systems)
    await bench.ask("/sql SELECT 'the opening' AS t", "thread")
    await bench.sessions.note("thread", "second", "Second.")
    await bench.ask("/ops restart worker", "thread")
    for n in range(2_000 if FULL else 220):
        ending = ending_of(str(n), "Restart old", "denied", time.time(), "")
        await bench.sessions.note("thread", f"outcome-{n}", f"{REPORT} Restart old: denied", ending)
    for turn in range(26):
        await bench.ask(f"/sql SELECT 'turn {turn}.' AS t", "thread")
        await bench.sessions.note("thread", f"note-{turn}", "A note.")
    for _ in range(4):
        model.will("Done.")
        await bench.ask("/sql sum it up", "thread")

    seen = [turn for turn in range(26) if f"turn {turn}." in model.saw(0)]
    session = await bench.sessions.get_session(app_name="", user_id="", session_id="thread")
    assert seen == list(range(seen[0], 26))
    assert 20 <= len(seen) < 26
    assert "the opening" in model.saw(0)
    assert re.search(r"not yet applied \(1\): Restart container worker", model.saw(0))
    assert len(session.state) == ENDINGS_KEPT + 1
    assert len(session.events) < 26 * 5
    # The history's start moves in steps, so most prompts begin as the one before did.
    assert (
        len({json.dumps([each["systemInstruction"], each["contents"][:30]]) for each in model.requests}) <= 2
    )
