"""An alert group's thread: its first message, which is kept current, and the little that is said under it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from agents.ops.shown import counted, length_of
from agents.ops.systems.alertmanager.silence import exactly
from agents.updates import Choice
from bot.settings.schema import Alerts
from bot.slack.blocks import (
    ASK_HERE,
    Block,
    Message,
    actions,
    button,
    context,
    notice,
    rich,
    run,
    section,
    span,
)
from bot.slack.text import Markup, channel_link, clip, escape, joined, local_time, markup
from bot.slack.views.answer import choice_buttons
from bot.store.alerts import Episode, Heard
from bot.store.items import Notification
from bot.store.pacing import Rank

ALERTS_SHOWN = 5
DETAILS_SHOWN = 5


def root(episode: Episode, now: datetime, silence: Choice | None = None) -> Message:
    """`silence` is the question that would propose one."""
    news, state = _described(episode), _state(episode, now)
    lines = [run("section", span(f"{state} · {news.title}", "bold"))]
    lines += [run("section", span(news.summary))] if news.summary else []
    if listed := _listed(episode):
        lines.append(run("preformatted", span("\n".join(listed))))
    details = [context("\n".join(news.details[:DETAILS_SHOWN]))] if news.details else []
    shown = [rich(*lines), *details, context(_tally(episode))]
    shown += _silence_lines(episode)
    is_silenced = episode.covering_silence and episode.covering_silence.until > now
    if silence and not episode.cleared_at and not is_silenced:
        shown.append(_asking_here(silence))
    return _giving_way(Message(escape(clip(f"{state} · {news.headline}", 300)), shown))


def _described(episode: Episode) -> Notification:
    """A group that has cleared stands for all that it held, not for the last alert to end."""
    about = {(each.topic.alerts, each.topic.services) for each in episode.own if each.topic}
    if not (episode.cleared_at and len(about) > 1):
        return episode.latest
    names = ", ".join(sorted({name for alerts, _ in about for name in alerts}))
    return episode.latest.model_copy(update={"name": clip(names, 120), "service": ""})


def _held(episode: Episode) -> list[str]:
    titles = sorted({each.title for each in episode.own if each.title})
    return titles if episode.cleared_at and titles[1:] else []


def _state(episode: Episode, now: datetime) -> str:
    """Nothing redraws it when a silence runs out, so this must hold true afterwards too."""
    if episode.cleared_at:
        return "✓ Cleared"
    if not (silence := episode.covering_silence):
        return "✗ Firing"
    return "? Silence ended" if silence.until <= now else "? Silenced while firing"


def _silence_lines(episode: Episode) -> list[Block]:
    if not (silence := episode.silence) or silence.until <= episode.latest.received_at:
        if not (episode.cleared_at and episode.unended):
            return []
        unended = f"Alertmanager told of no end for {counted(len(episode.unended), 'alert')} of this group."
        return [context(f"{unended} What is silenced or inhibited may still fire: reply `alerts` to see.")]
    when = markup("at {} for {}.", local_time(silence.at), exactly(silence.until - silence.at))
    if episode.cleared_at:
        hidden = "What that covers may still fire: reply `alerts` to see."
        return [context(joined(" ", silence.target, "was silenced", when, hidden))]
    if not episode.covering_silence:
        escapes = "Alertmanager has notified since, so that does not cover what fires now."
        return [context(joined(" ", silence.target, "was silenced", when, escapes))]
    blind = "Alertmanager does not tell me if it clears in that time. Reply `alerts` to see what fires now."
    return [context(joined(" ", "Silenced", when, blind))]


def _listed(episode: Episode) -> list[str]:
    held = _held(episode)
    shown = (held or sorted(alert.text for alert in episode.firing if alert.text))[:ALERTS_SHOWN]
    more = len(held or episode.firing) + episode.unlisted - len(shown)
    return [*shown, f"and {more:,} more"] if shown and more else shown


def _tally(episode: Episode) -> Markup:
    if episode.cleared_at:
        lasted = length_of(episode.cleared_at - episode.since)
        state = markup("Cleared at {} after {}", local_time(episode.cleared_at), lasted)
    else:
        firing = counted(len(episode.firing) + episode.unlisted, "alert")
        state = markup("{} firing since {}", firing, local_time(episode.since))
    return joined(
        " · ",
        state,
        f"{episode.added:,} added" if episode.added else "",
        f"{episode.gone:,} gone" if episode.gone else "",
        f"came back {counted(episode.flaps, 'time')}" if episode.flaps else "",
        counted(episode.notifications, "notification") if episode.notifications > 1 else "",
    )


def cleared(episode: Episode, *, card_waits: bool) -> Message:
    card = " A card in this thread still waits: click Deny if it is no longer needed." if card_waits else ""
    said = f"✓ {_described(episode).name} has cleared: Alertmanager says that it no longer fires.{card}"
    return _giving_way(notice(said, *_silence_lines(episode)))


def again(episode: Episode, *, last_word: bool) -> Message:
    quiet = " It is flapping, so from now on only the first message shows its state." if last_word else ""
    return _giving_way(notice(f"✗ {episode.latest.name} is firing again.{quiet}", _triage_button(episode)))


def firing_too(alerts: Sequence[Heard]) -> Message:
    """An edit of an old message notifies nobody, and this may be another outage."""
    shown = alerts[:ALERTS_SHOWN]
    more = f", and {len(alerts) - len(shown):,} more" if alerts[ALERTS_SHOWN:] else ""
    choices = [
        Choice(label=f"Triage {a.title}", orchestrator="triage", text=a.title, topic=a.topic) for a in shown
    ]
    said = f"✗ Now firing too: {', '.join(each.title for each in shown)}{more}."
    return _giving_way(notice(said, choice_buttons(choices)))


def no_triage(episode: Episode, rules: Alerts) -> Message:
    spent = f"{counted(rules.triage_limit, 'triage')} here in {length_of(rules.triage_window)}"
    why = f"alerts may start only {spent}" if episode.latest.wants_triage else "it is off for this alert"
    return _giving_way(notice(f"Triage was not started: {why}.", _triage_button(episode)))


def unshown(news: Notification, code: str, told_every: timedelta) -> Message:
    """For a DM, when the alert's own channel would not take it."""
    problem = markup("I could not post an alert in {}, as Slack says {}.", channel_link(news.channel), code)
    advice = (
        f"Invite me there with /invite @handrail, or change {news.channel} under alerts in handrail.yml. "
        f"Until then, look in Alertmanager: I say this only once in {length_of(told_every)}."
    )
    state = "✗ Firing" if news.firing else "✓ Cleared"
    return notice(problem, section(f"{state} · {news.headline}"), context(advice))


def _triage_button(episode: Episode) -> Block:
    return choice_buttons([Choice(label="Triage", orchestrator="triage", text=episode.latest.headline)])


def _asking_here(choice: Choice) -> Block:
    return actions(button(choice.label, ASK_HERE, choice.model_dump_json()))


def _giving_way(message: Message) -> Message:
    """In a storm, people's answers and cards go first."""
    return replace(message, rank=Rank.ROUTINE)
