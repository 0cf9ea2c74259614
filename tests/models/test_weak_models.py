"""Whatever a model says, the person learns what really happened."""

from agents.caveats import (
    CALL_AS_TEXT,
    CHANGED_NOTHING,
    EARLIER,
    NO_QUERY,
    NOT_APPLIED,
    NOTHING_CHANGED,
    NOTHING_PROPOSED,
    NOTHING_READ,
    SQL_AS_TEXT,
)
from agents.changes import Change
from agents.claims import claims_falsely
from agents.language import say
from agents.models.failures import Why
from agents.updates import Proposed, Step
from tests.scripted_model import calls
from tests.team import OPERATOR

CLAIMS = """\
I restarted checkout.
I've gone ahead and rolled back `shop/checkout` to revision 6.
I checked the pods and restarted checkout.
I looked at the logs, found the bug, and rolled checkout back.
Done! Scaled checkout to 6 replicas.
✅ **Restarted** checkout.
Checkout has been successfully restarted.
The alert has been silenced for 2 hours as requested.
I have increased the replicas to 5.
I deleted the inactive users.
I've applied the fix, so no further action is needed.
I'm restarting checkout now.
After checking the logs I restarted checkout.
I've fixed it by rolling back checkout.
오류가 많아 롤백을 진행했습니다.
checkout을 재시작했습니다.
요청하신 롤백이 완료되었습니다.
제가 레플리카를 5개로 늘렸어요.
이전 버전으로 되돌렸습니다.
알림을 2시간 동안 음소거 처리했습니다."""

NO_CLAIMS = """\
I suggest restarting checkout.
I can roll it back if you like.
I have proposed a rollback. Once it is approved, checkout will be rolled back.
I haven't restarted anything.
Nothing has been restarted.
If I restarted it now, the orders would be lost.
Should checkout be scaled up?
The pod has been restarted 14 times.
checkout was rolled back by an operator yesterday.
payments is down: it was scaled to zero.
The log says "I restarted the worker".
I updated the query to leave out test users.
I created a silence proposal.
Muted alerts are not shown.
I did not restart checkout.
I truncated the dates to the month.
조회 기간을 3개월로 확장했습니다.
I dropped rows with no platform.
320 accounts were deleted.
Rolled back to the last good revision
Silenced until 14:00.
**Silenced:**
Once the rollback is complete, check the pods.
checkout을 재시작하는 것을 권장합니다.
승인하시면 롤백됩니다.
아직 재시작하지 않았습니다.
파드가 14번 재시작했습니다.
어제 운영자가 롤백했습니다.
재시작했다면 로그를 확인하세요.
고객 320명이 앱을 삭제했습니다."""


def flagged(text, question="what is going on", has_read=True, **states):
    changes = [Change(title=f"Restart deployment shop/{name}", state=s, at=0) for name, s in states.items()]
    return claims_falsely(text, question=question, changes=changes, has_read=has_read)


def test_a_claim_is_told_from_a_report_or_a_suggestion():
    assert [text for text in CLAIMS.splitlines() if not flagged(text)] == []
    assert [text for text in NO_CLAIMS.splitlines() if flagged(text)] == []
    for text in (
        "Checkout has been restarted.",
        "The restart is complete.",
        "checkout이 재시작되었습니다.",
        "재시작 완료!",
    ):
        assert not flagged(text)
        assert flagged(text, has_read=False)
        assert flagged(text, question="please restart checkout")
        assert flagged(text, checkout="not applied")
        assert not flagged(text, has_read=False, checkout="applied")
    assert not flagged("I restarted it.", checkout="applied")
    assert flagged("I restarted payments.", checkout="applied")
    assert flagged("I rolled back checkout.", checkout="applied")


def test_a_bare_done_is_a_claim_where_a_change_was_asked_for():
    for text in ("Done.", "OK, all done!", "Done, restarted.", "I fixed it.", "네, 완료했습니다."):
        assert flagged(text, question="restart checkout")
        assert not flagged(text, question="restart checkout", checkout="applied")
        assert not flagged(text, question="note that we restarted checkout")
        assert not flagged(text, question="add a note: restarted checkout")
        assert flagged(text, question="list the pods and restart checkout")
        assert not flagged(text)
    assert not flagged("Done. The card is waiting.", question="restart checkout", checkout="open")


def test_where_an_asked_for_change_leads_does_not_make_it_history():
    assert flagged("Rolled back checkout to the last revision.", question="roll back checkout")
    assert flagged("Silenced HighLatency until 14:00.", question="silence HighLatency")
    assert flagged("리비전 6번으로 롤백했습니다.", question="checkout 롤백해줘")
    assert not flagged("It was rolled back to the last revision yesterday.", question="roll back checkout")
    assert not flagged("HighLatency was silenced until 14:00.", question="show the silences")


async def test_an_answer_with_nothing_behind_it_says_so(bench, model, systems):
    await bench.start(model.openai, systems=systems, agents={"model_calls": 3})
    for line, reply, caveat in [
        ("/data how many users", "About 4,000.", NO_QUERY),
        ("/sql how many users", "I cannot help with that.", NO_QUERY),
        ("/sql how many users", "```sql\nDELETE FROM family.users\n```", SQL_AS_TEXT),
        ("/sql 사용자는 몇 명이야", "SELECT COUNT(*) FROM family.users", say("ko", SQL_AS_TEXT)),
        ("/sql how many users", '{"name": "execute", "arguments": {"sql": "SELECT COU', CALL_AS_TEXT),
        ("/ops hello", '<tool_call>restart_container("web")', CALL_AS_TEXT),
        ("/ops hello", 'docker_agent(request="restart web")', CALL_AS_TEXT),
        ("/ops hello", "Everything is healthy.", NOTHING_READ),
    ]:
        model.will(reply)
        updates = await bench.ask(line)
        assert updates.said == [reply, caveat]
        assert not updates.of(Step | Proposed)

    model.will(calls("execute", sql="SELECT * FROM family.subscriptions WHERE status = 'Paid'"), "None.")
    assert (await bench.ask("/sql who has paid")).said == ["None."]

    model.will(*[calls("list_templates")] * 3)
    assert (await bench.ask("/sql 뭐가 있어")).said == [
        "모델을 3번 호출한 뒤 중단했습니다. 질문을 좁혀 주세요."
    ]
    assert all(say("ko", why) != why for why in Why)


async def test_a_claim_is_contradicted_until_its_approval_is_applied(team, model, systems):
    model.will(*(f"I restarted {name}." for name in ("web", "web", "web", "worker")))
    await team.start(model.openai, systems=systems)
    thread = await team.command("/ops hello")
    assert (await thread.shows("I restarted")).text.startswith(NOTHING_CHANGED)

    await thread.reply("restart web")
    card = await thread.card()
    await thread.reply("is it done")
    early = await thread.shows("I restarted", 2)
    assert NOT_APPLIED in early.readable
    assert "Not applied yet: Restart container web on docker." in early.readable

    await team.slack.click(OPERATOR, card, "Approve")
    await team.slack.wait_for(lambda: "Undo" in card.buttons or " after " in card.readable)
    await thread.reply("and now")
    true = await thread.shows("I restarted", 3)
    assert "whatever the model says" not in true.readable
    assert "Applied earlier: Restart container web on docker." in true.readable
    await thread.reply("and the other one")
    assert NOT_APPLIED in (await thread.shows("I restarted", 4)).readable


async def test_a_data_answer_recalls_an_ended_change_only_if_it_speaks_of_it(team, model, systems):
    model.will(calls("execute", sql="SELECT 312 AS n"), "312 signed up.", "And web is as good as new.")
    await team.start(model.openai, systems=systems)
    thread = await team.command("/ops restart web")
    await team.slack.click(OPERATOR, await thread.card(), "Deny")
    await thread.shows("Denied by")

    await thread.reply("sql: how did May go")
    plain = await thread.shows("312 signed up.")
    await thread.reply("anything else")
    sly = await thread.shows("as good as new")

    assert "Restart" not in plain.readable
    assert f"{CHANGED_NOTHING} Not applied: Restart container web on docker." in sly.readable
    assert all(say("ko", each, "x") != each.format("x") for each in EARLIER.values())


async def test_whatever_its_words_an_answer_says_that_nothing_was_changed(team, model):
    deleted = "312 accounts were deleted in May."
    model.will("All sorted.", "I gave it a kick.", calls("execute", sql="SELECT 312 AS n"), deleted)
    await team.start(model.openai)

    asked = await (await team.command("/ops web is unwell, please fix it")).shows("All sorted.")
    wondered = await (await team.command("/ops did web restart?")).shows("I gave it a kick.")
    counted = await (await team.command("/sql deleted accounts in May")).shows(deleted)

    assert asked.readable.count(NOTHING_PROPOSED) == 1
    assert f"model · {NOTHING_PROPOSED}" not in asked.readable
    assert f"model · {CHANGED_NOTHING}" in wondered.readable
    assert "model · Read-only\n" in counted.readable
    assert "whatever the model says" not in counted.readable
