import json

import yaml

from bot.store import keys
from bot.store.connection import open_redis
from tests.effort import in_full
from tests.eval.models import ENDLESS, has_called, offered
from tests.programs import need
from tests.scripted_model import calls
from tests.team import ADMIN, DATA, OTHER_VIEWER, VIEWER

WRONG = "SELECT COUNT(*)\nFROM family.users WHERE role = @role"
RIGHT = "SELECT COUNT(*) FROM family.users WHERE role = 'senior'"
EVERYONE = "SELECT COUNT(*) FROM family.users"
QUESTION = '어르신: "#1" 계정은 몇 개야?'
OLDER = {"at": "2026-01-02T00:00:00Z", "user": VIEWER, "good": False, "agent": None}


@in_full
async def test_thumbs_down_answers_become_cases_that_eval_runs_as_they_are(team, model):
    need("redis-server")
    await team.start(model.openai)
    wrong = calls("execute", sql=WRONG, parameters={"role": "child"})
    model.will(wrong, "First.", calls("execute", sql=EVERYONE), "Second.", wrong, "Third.")
    thread = await team.say(f"@handrail {QUESTION}")
    answers = [await thread.shows("First.")]
    for text, said in (("and everyone?", "Second."), ("older ones again", "Third.")):
        await thread.reply(text)
        answers.append(await thread.shows(said))
    for user, answer, button in (
        (VIEWER, 0, "👎"),
        (OTHER_VIEWER, 0, "👎"),
        (VIEWER, 1, "👍"),
        (ADMIN, 2, "👎"),
    ):
        await team.slack.click(user, answers[answer], button)
    for user in (VIEWER, OTHER_VIEWER, ADMIN):
        await thread.whispers(user, "what was wrong")
    await team.stop()
    async with open_redis(team.redis_url) as redis:
        await redis.set(
            keys.rating("a-0", VIEWER), json.dumps(OLDER | {"question": "old", "sql": "SELECT gone"})
        )
        lost = {"question": "and then?", "sql": EVERYONE, "follows_up": True, "conversation": "expired"}
        await redis.set(keys.rating("b-0", VIEWER), json.dumps(OLDER | lost))

    exported = (await team.run("feedback")).stdout
    old, first, third = yaml.safe_load(exported)
    assert first["channel"] == DATA
    assert first["not_rows"] == {"sql": WRONG, "parameters": {"role": "child"}}
    assert [each["ask"].split(maxsplit=1)[1] for each in (old, third, *third["then"])] == [
        "old", QUESTION, "and everyone?", "older ones again"
    ]  # fmt: skip
    assert "# - ask: /data and then?" in exported

    (cases := team.folder / "rejected.yml").write_text(exported, encoding="utf-8")
    same_rows = calls("execute", sql=f"{EVERYONE} WHERE role IN ('child')")
    answers = {QUESTION: calls("execute", sql=RIGHT), "older ones again": same_rows}

    async def reply(request):
        if has_called(request):
            return "There."
        if "ask_data_insights" in offered(request):
            return calls("ask_data_insights", question="the same")
        return answers.get(request["messages"][-1]["content"], calls("execute", sql=EVERYONE))

    model.will(*[reply] * ENDLESS)
    run = await team.run("eval", str(cases), **model.openai)
    assert run.returncode == 1, run.stderr
    assert "follow-up: rows: the rejected rows came back" in run.stdout
    assert "cases       66.7%  2 of 3" in run.stdout
