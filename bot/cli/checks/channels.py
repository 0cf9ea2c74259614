"""Whether the bot is in each channel that the settings name, and who else can read there."""

import asyncio

from bot.cli.checks.report import Line, Lines
from bot.cli.checks.slack import REINSTALL, Slack
from bot.settings.schema import Settings
from bot.slack.calls import SlackRefused
from bot.store.items import is_dm


async def channels(slack: Slack, settings: Settings) -> Lines:
    alerts = (
        [settings.alerts.channel, *(r.channel for r in settings.alerts.routes)] if settings.alerts else []
    )
    named = [channel for channel in dict.fromkeys([*settings.channels, *alerts]) if not is_dm(channel)]
    if not named:
        return
    invite = f"Type /invite @{(await slack.identity())['user']} there."
    for line in await asyncio.gather(*(_channel(slack, settings, each, invite) for each in named)):
        yield line


async def _channel(slack: Slack, settings: Settings, channel: str, invite: str) -> Line:
    try:
        found = (await slack.call("conversations.info", channel=channel))["channel"]
    except SlackRefused as error:
        if error.code == "missing_scope":
            return Line("⚠", f"{channel} not checked, for lack of a scope", REINSTALL)
        advice = f"Check the id. If it is right, the channel is private. {invite}"
        return Line("✗", f"Slack says {error.code} of {channel}", advice)
    name = f"#{found['name']} ({channel})"
    if found.get("is_archived"):
        return Line("✗", f"{name} is archived", "Unarchive it, or take it out of handrail.yml.")
    if not found.get("is_member"):
        return Line("✗", f"the bot is not in {name}", invite)
    if not (found.get("is_ext_shared") or found.get("is_pending_ext_shared")):
        return Line("✓", f"the bot is in {name}")
    if settings.channel(channel).allow_shared:
        advice = "Its people read every answer there. If that is not meant, remove `allow_shared`."
    else:
        advice = (
            "Handrail refuses questions there, unless an admin has typed /handrail share on. "
            f"Use another channel, or set channels.{channel}.allow_shared."
        )
    return Line("⚠", f"{name} is shared with another organisation", advice)
