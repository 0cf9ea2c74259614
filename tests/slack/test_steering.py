"""Stop, Retry and forget."""

import asyncio
import copy

from redis.asyncio import Redis

from bot.store import keys
from tests.scripted_model import after
from tests.team import ADMIN, OPS, OTHER_VIEWER, VIEWER


async def test_stop_works_from_another_replica_and_says_so_once_the_turn_is_over(team, model):
    model.will(after(never := asyncio.Event(), "Too late."))
    await team.start(model.openai)
    thread = await team.command("/ops think hard")
    progress = await thread.shows("Working")
    stale = copy.copy(progress)
    await team.start()

    await team.slack.click(OTHER_VIEWER, progress, "Stop")

    await thread.shows("Stopped.")
    await thread.whispers(OTHER_VIEWER, "Stopping.")
    await team.slack.wait_for(lambda: progress.buttons == [])
    await team.slack.click(VIEWER, stale, "Stop")
    await thread.whispers(VIEWER, "already ended")
    never.set()


async def test_a_failed_turn_is_retried_once_as_the_clickers_own(team, model):
    model.will(400, "Here it is.")
    await team.start(model.openai)
    thread = await team.command("/ops what changed today")
    failure = await thread.shows("not answering")

    await team.slack.click(OTHER_VIEWER, failure, "Retry")
    await team.slack.click(VIEWER, failure, "Retry")

    await thread.shows("Here it is.")
    await team.slack.wait_for(
        lambda: [m for m in team.slack.messages(OPS, thread.root) if "retried already" in m.readable]
    )
    assert thread.text.count("asked: what changed today") == 1
    assert len(model.requests) == 2
    assert "k8s_health_agent" in model.saw()


async def holds(url, word):
    """The keys whose values hold the word."""
    async with Redis.from_url(url) as redis:
        await redis.config_set("rdbcompression", "no")
        return {
            key.decode() async for key in redis.scan_iter() if word.encode() in (await redis.dump(key) or b"")
        }


async def test_forget_deletes_the_callers_dm_and_leaves_the_audit_log(team, model, real_redis):
    await team.start(model.openai)
    for user, word in ((VIEWER, "gooseberry"), (OTHER_VIEWER, "quince")):
        thread = await team.say(f"SELECT '{word}' AS fruit", user, team.slack.dm(user))
        await team.slack.click(user, await thread.shows(word), "👍")
        await thread.whispers(user, "Thanks")
    await (await team.say("and gooseberry jam?", channel=team.slack.dm(VIEWER))).shows("not answering")

    assert "forgotten our DM" in (await team.private("/handrail forget")).readable

    assert await holds(real_redis, "gooseberry") == {keys.AUDIT}
    assert len(await holds(real_redis, "quince")) == 4


async def test_only_an_admin_can_have_a_thread_forgotten(team, model):
    model.will("One.", "Two.", "Three.", "Four.")
    await team.start(model.openai)
    thread = await team.command("/ops remember teal")
    link = f"https://acme.slack.com/archives/{OPS}/p{thread.root.ts.replace('.', '')}"
    await thread.reply("forget this thread")
    await thread.shows("admin role")
    assert "admin role" in (await team.private(f"/handrail forget {link}")).readable
    await thread.reply("and?")
    await thread.shows("Two.")
    assert "teal" in model.saw()

    await thread.reply("forget this thread", ADMIN)
    await thread.shows("I have forgotten")
    await thread.reply("@handrail ops: remember mauve")
    await thread.shows("Three.")
    assert "teal" not in model.saw()

    assert "I have forgotten" in (await team.private(f"/handrail forget {link}", ADMIN)).readable
    await thread.reply("@handrail ops: and?")
    await thread.shows("Four.")
    assert "mauve" not in model.saw()
    assert (await team.private("/handrail audit action=forgotten", ADMIN)).readable.count("forgotten") == 2
