import asyncio
import contextlib
import json
import os
import sys
from pathlib import Path

import aiohttp

from tests.effort import in_full
from tests.programs import free_port, running
from tests.scripted_model import calls

LOADERS = Path(__file__).parents[2] / "adk_apps"


class Page:
    """Speaks to `adk web` as its page does."""

    def __init__(self, http):
        self.http = http

    async def apps(self):
        with contextlib.suppress(aiohttp.ClientError):
            async with self.http.get("/list-apps") as reply:
                return await reply.json()

    async def send(self, app, part):
        async with self.http.post(f"/apps/{app}/users/viewer/sessions/one"):
            pass
        message = {"role": "user", "parts": [{"text": part} if isinstance(part, str) else part]}
        body = {"app_name": app, "user_id": "viewer", "session_id": "one", "new_message": message}
        async with self.http.post("/run_sse", json=body) as reply:
            stream = await reply.text()
        self.events = [json.loads(line.removeprefix("data:")) for line in stream.split("\n") if line]
        assert reply.status == 200, stream
        assert not [event for event in self.events if "error" in event]
        parts = [part for event in self.events for part in event.get("content", {}).get("parts", ())]
        self.calls = [part["functionCall"]["name"] for part in parts if "functionCall" in part]
        return "\n".join(part["text"] for part in parts if "text" in part)


@contextlib.asynccontextmanager
async def adk_web(model, folder):
    port, log = free_port(), folder / "adk.log"
    command = [sys.executable, "-m", "google.adk.cli", "web", LOADERS, "--port", port, "--no-reload"]
    command += ["--no_use_local_storage"]
    own = {"HOME": str(folder), "TMPDIR": str(folder), "ADK_DISABLE_LOAD_DOTENV": "1"}
    with running(
        command, log, env={"PATH": os.environ["PATH"], **own, **model.openai}, cwd=folder
    ) as process:
        async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as http:
            page = Page(http)
            while not await page.apps():
                assert process.poll() is None, log.read_text()
                await asyncio.sleep(0.2)
            yield page


@in_full
async def test_adk_web_runs_each_orchestrator_and_a_change_stops_at_its_plan(model, tmp_path):
    async with adk_web(model, tmp_path) as page:
        assert await page.apps() == ["conversational", "ops", "sql", "triage"]

        by_plan = "SELECT plan, COUNT(*) AS n FROM family.subscriptions GROUP BY plan"
        model.will(calls("execute", sql=by_plan.replace("plan", "tier")), calls("execute", sql=by_plan))
        model.will("Basic leads.")
        shown = await page.send("sql", "how do subscriptions divide up?")
        assert page.calls == ["execute", "execute"]
        assert all(each in shown for each in ("Basic leads.", "Retry 1 of 2", "premium"))

        model.will("I have no idea.")
        assert "continuing this thread" in await page.send("sql", "why is that?")
        assert "Basic leads." in model.saw()
        assert "Retry 1 of 2" not in model.saw()
        assert "reference" in await page.send("sql", "DELETE FROM family.users WHERE TRUE")

        model.will(calls("ask_data_insights", question="plans"), calls("execute", sql=by_plan), "Three.")
        assert "premium" in await page.send("conversational", "what do subscriptions look like?")
        assert "premium" in await page.send("conversational", by_plan)

        shown = await page.send("ops", "rollback shop/checkout")
        assert "checkout:2.4.1 → checkout:2.4.0" in shown
        assert "Nothing was changed" in shown
        assert "CrashLoopBackOff" in await page.send("ops", "pods")

        for _ in range(2):  # the model is down, so triage goes by its rules
            shown = await page.send("triage", "triage")
            assert "Roll back deployment shop/checkout" in shown
            assert "Nothing was changed" in shown
            assert page.calls == []

        model.will("Checkout is down.", "I would change nothing.")
        assert "Checkout is down." in await page.send("triage", "triage")
