"""What a running bot shows of itself: metrics, the week's figures, its log and its traces."""

import asyncio
import json
import signal

import aiohttp
import pytest
from aiohttp import web
from prometheus_client.parser import text_string_to_metric_families

from agents.ops.link import FAILURES_TO_OPEN
from bot.demo.shop.docker import SimulatedDocker
from tests.effort import in_full
from tests.loopback import served
from tests.programs import free_port
from tests.scripted_model import calls
from tests.team import OPERATOR


async def metrics(team):
    async with aiohttp.request("GET", f"{team.url}/metrics") as reply:
        families = text_string_to_metric_families(await reply.text())
    samples = (sample for family in families for sample in family.samples)
    return {" ".join([s.name.removeprefix("handrail_"), *s.labels.values()]): s.value for s in samples}


@in_full
async def test_metrics_and_the_weeks_figures_count_what_happened_on_any_replica(team, model):
    hand_back = calls("transfer_to_agent", agent_name="general_orchestrator")
    repairable = "SELECT TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 1 MONTH) AS t"
    model.will(hand_back, calls("execute", sql="SELECT nope"), calls("execute", sql=repairable), "Then.")
    async with SimulatedDocker().serving() as docker:
        docker.run("web")
        gone = {"kind": "prometheus", "url": f"http://127.0.0.1:{free_port()}"}
        await team.start(model.openai, systems={"docker": docker.settings, "gone": gone})
        await (await team.command("/sql smishing, in another sense")).shows("Then.")
        thread = await team.command("/ops restart web")
        card = await thread.card()
        assert (await metrics(team))["approvals_waiting"] == 1
        await team.slack.click(OPERATOR, card, "Deny")
        await thread.shows("Denied")
        for asked in [await team.command("/ops targets") for _ in range(FAILURES_TO_OPEN)]:
            await asked.shows("Reference")
        while (seen := await metrics(team))["turn_seconds_count"] < 2 + FAILURES_TO_OPEN:
            pass

        expected = {
            "turns_total answered": 2,
            "turns_total failed": FAILURES_TO_OPEN,
            "routes_total matched": 1,
            "routes_total shortcut": 1 + FAILURES_TO_OPEN,
            "hand_backs_total security_analyst": 1,
            "repairs_total": 1,
            "recoveries_total": 1,
            "model_calls_total openai/scripted": 4,
            "approvals_total denied": 1,
            "breaker_open gone": 1,
            "breaker_open docker": 0,
        }
        assert {name: seen[name] for name in expected} == expected
        assert seen["tokens_total input"] > 0

        await team.restart()
        week = (await team.private("/handrail stats")).readable
        assert "7, of which 5 failed" in week
        assert "denied 1" in week
        assert "⚠ 100% were misrouted" in week
        assert "slowest" not in week


async def test_a_question_that_waits_shows_as_the_queues_age(team, model):
    await team.start(model.openai)
    assert (await metrics(team))["queue_age_seconds"] == 0
    with team.slack.faults.holding("chat.postMessage"):
        await team.say("@handrail SELECT 1")

        assert (await metrics(team))["queue_age_seconds"] > 0


@in_full
async def test_the_log_is_json_with_the_turns_id_and_traces_hold_no_prompt(team, model):
    pytest.importorskip("opentelemetry.exporter.otlp.proto.http")
    spans = []

    async def collect(request):
        spans.append(await request.read())
        return web.Response()

    collector = web.Application()
    collector.router.add_post("/v1/traces", collect)
    model.will("Fine.", 400)
    async with served(collector) as url:
        variables = model.openai | {"OTEL_EXPORTER_OTLP_ENDPOINT": url, "OTEL_BSP_SCHEDULE_DELAY": "50"}
        async with team.serve(variables) as process:
            thread = await team.say("@handrail how are the gooseberries")
            await thread.shows("Fine.")
            reply = await thread.reply("and now?")
            reference = (await thread.shows("Reference")).readable.split("Reference ")[1][:8]
            process.send_signal(signal.SIGTERM)
            await asyncio.to_thread(process.wait, 30)

    entries = [json.loads(line) for line in (team.folder / "serve.log").read_text().splitlines()]
    [failure] = [entry for entry in entries if reference in entry["message"]]
    assert failure["turn"] == f"{reply.channel}-{reply.ts}"
    assert any(
        entry.get("turns.answered") == 1 and entry["turn"].endswith(thread.root.ts) for entry in entries
    )
    assert b"general_orchestrator" in b"".join(spans)
    assert b"gooseberries" not in b"".join(spans)
