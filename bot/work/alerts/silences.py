"""Alertmanager says nothing of a silence, or of an alert under one. So Handrail shows its own silences."""

from datetime import timedelta

from agents.ops.systems.alertmanager import ALERTMANAGER
from agents.ops.systems.alertmanager.api import Create
from agents.ops.systems.alertmanager.changes import MOST_MATCHERS, leaves_silenced
from agents.ops.systems.alertmanager.shortcuts import shortcut
from agents.ops.systems.alertmanager.silence import Selection
from agents.updates import Choice
from bot.approval import Approval
from bot.settings.schema import Settings
from bot.store.alerts import Episode, Episodes
from bot.store.items import AlertChore, Notification, Silenced

OFFERED_FOR = "2h"


def silence_choice(news: Notification, settings: Settings) -> Choice | None:
    """Only where the click would need no model, which a group of several names does."""
    text = " ".join(["silence", news.name, *news.matchers[:MOST_MATCHERS], "for", OFFERED_FOR])
    in_reach = any(map(settings.access(news.channel).allows_system, _alertmanagers(settings)))
    if not (in_reach and (call := shortcut(text)) and call.arguments.get("alert") == news.name):
        return None
    return Choice(label=f"Silence for {OFFERED_FOR}", orchestrator="ops", text=text)


async def silence_notes(applied: Approval, episodes: Episodes, settings: Settings) -> list[AlertChore]:
    """One for each group that the change has silenced in full, or whose silence it has ended."""
    plan = applied.plan
    if plan.system not in (managers := _alertmanagers(settings)) or leaves_silenced(plan):
        return []
    made = Create.model_validate(plan.write) if plan.call.tool == "silence" else None
    until = applied.since + timedelta(seconds=made.seconds if made else 0)

    def is_meant(episode: Episode) -> bool:
        # A notification does not say which of several Alertmanagers sent it.
        is_here = (episode.latest.channel, episode.thread) == (applied.channel, applied.thread)
        return (is_here or len(managers) == 1) and (not made or _covers(made, episode.latest))

    return [
        AlertChore(
            id=f"silence-{applied.id}-{episode.id}",
            user="",
            channel=episode.latest.channel,
            received_at=applied.since,
            task="note_silence",
            episode=episode.id,
            silence=Silenced(target=plan.target, at=applied.since, until=until),
        )
        for episode in filter(is_meant, await episodes.firing(plan.target.partition("{")[0]))
    ]


def with_silence(episode: Episode, news: Silenced) -> Episode:
    known = episode.silence
    if news.until > news.at:
        kept = known if known and episode.covering_silence and known.until > news.until else news
    elif known and known.target == news.target:
        kept = known.model_copy(update={"until": min(known.until, news.until)})
    else:
        return episode
    return episode.model_copy(update={"silence": kept})


def _covers(silence: Create, news: Notification) -> bool:
    others = Selection.of(silence.matchers).others
    return all(each.operator == "=" and f"{each.name}={each.value}" in news.matchers for each in others)


def _alertmanagers(settings: Settings) -> list[str]:
    return [name for name, system in settings.systems.items() if system.kind in ALERTMANAGER.kinds]
