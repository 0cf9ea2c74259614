"""What a notification means for its group, as pure functions.

Notifications come twice, late and out of order, and carry no time of their own. Their alerts do.
"""

from datetime import datetime, timedelta

from bot.store.alerts import Episode, Heard
from bot.store.items import Alert, Notification
from bot.work.alerts.payload import ALERTS_KEPT

# An alert can truly come back with its old start, after Prometheus has lost touch with Alertmanager.
# So word that it fires is taken for a straggler only this soon after word that it ended.
STRAGGLING = timedelta(minutes=2)
ALERTS_REMEMBERED = 500
_DESCRIBING = ("name", "service", "sites", "summary", "details", "matchers")


def fold(earlier: Episode | None, news: Notification, reopen_within: timedelta) -> Episode | None:
    """The episode after this notification, which may be a new one. None if it only says what is past."""
    if earlier and _is_past(earlier, news):
        return None
    if earlier is None or (news.firing and _is_over(earlier, news, reopen_within)):
        began = min(news.alerts, key=lambda alert: (alert.ends_at is not None, alert.starts_at)).starts_at
        # Prometheus goes on repeating these ends, which must not clear the new thread.
        lately = news.received_at - reopen_within
        ended = tuple(a for a in (earlier.alerts if earlier else ()) if a.ends_at and a.at > lately)
        earlier = Episode(id=news.id, latest=news, since=_plausible(began, news), alerts=ended)
    alerts = _merged(earlier, news)
    before, after = ({a.id for a in each if a.ends_at is None} for each in (earlier.alerts, alerts))
    listed = sum(alert.ends_at is None for alert in news.alerts)
    unlisted = max(listed + news.unlisted - len(after), 0) if news.firing and news.unlisted else 0
    is_cut = news.unlisted or len(news.alerts) >= ALERTS_KEPT
    unended = {*earlier.unended, *(() if is_cut else before)} - {alert.id for alert in news.alerts}
    is_firing = bool(after or unlisted)
    # Word that it has cleared may also list the ends of an earlier outage.
    described = {} if news.firing else {name: getattr(earlier.latest, name) for name in _DESCRIBING}
    return earlier.model_copy(
        update={
            "latest": news.model_copy(update={"alerts": (), **described}),
            "alerts": alerts,
            "unlisted": unlisted,
            "unended": tuple(sorted(unended)[:ALERTS_REMEMBERED]),
            "notifications": earlier.notifications + 1,
            "added": earlier.added + (len(after - before) if before else 0),
            "gone": earlier.gone + (len(before - after) if is_firing else 0),
            "flaps": earlier.flaps + (is_firing and earlier.cleared_at is not None),
            "cleared_at": None if is_firing else earlier.cleared_at or _plausible(_last_end(news), news),
        }
    )


def newly_joined(earlier: Episode, episode: Episode, lately: timedelta) -> list[Heard]:
    """One for each title that is news. Another pod of a service that already fires is none, unless graver."""
    if earlier.unlisted or not all(alert.title for alert in earlier.firing):
        return []  # what fired before is not known
    since = episode.latest.received_at - lately
    known = [alert for alert in earlier.own if not alert.ends_at or alert.at > since]
    ids, titles = {alert.id for alert in earlier.firing}, {alert.title for alert in known}
    mild = titles - {alert.title for alert in known if alert.is_critical}
    fresh = [alert for alert in episode.firing if alert.id not in ids and alert.title]
    news = {alert.title: alert for alert in fresh if alert.title not in titles}
    for graver in (alert for alert in fresh if alert.is_critical and alert.title in mild):
        news[graver.title] = graver.model_copy(update={"title": f"{graver.title} (critical)"})
    return [news[title] for title in sorted(news)]


def _is_past(episode: Episode, news: Notification) -> bool:
    known = {alert.id: alert for alert in episode.alerts}
    if not news.firing:
        if episode.cleared_at:
            return all(_is_known(known.get(a.id), a) for a in news.alerts)
        # Prometheus repeats an end for 15 minutes. Once the rest are silenced, that is all the group holds.
        ended = {alert.id: alert for alert in episode.alerts if alert.ends_at}
        return not news.unlisted and all(_is_known(ended.get(a.id), a) for a in news.alerts)
    return episode.cleared_at is not None and all(
        alert.ends_at or _is_straggler(known.get(alert.id), alert, news) for alert in news.alerts
    )


def _is_known(known: Heard | None, alert: Alert) -> bool:
    return known is not None and alert.starts_at <= known.starts_at


def _is_straggler(known: Heard | None, alert: Alert, news: Notification) -> bool:
    if known is None:
        return False
    if alert.ends_at:
        return alert.starts_at < known.starts_at and alert.ends_at <= known.starts_at
    if known.ends_at:
        same_run = alert.starts_at <= known.starts_at or alert.starts_at < known.ends_at
        return same_run and news.received_at - known.at < STRAGGLING
    return False


def _is_over(episode: Episode, news: Notification, reopen_within: timedelta) -> bool:
    if episode.cleared_at and not (episode.thread and _comes_back(episode, news)):
        return True
    # With `send_resolved` off nothing ever clears, so the alerts' own starts must tell.
    began = min((alert.starts_at for alert in news.alerts if not alert.ends_at), default=episode.since)
    quiet_since = episode.cleared_at or episode.latest.received_at
    waited = news.received_at - episode.latest.received_at if episode.cleared_at else timedelta(0)
    return max(began - quiet_since, waited) > reopen_within


def _comes_back(episode: Episode, news: Notification) -> bool:
    """Another alert of the same group is another outage. One that was stored with no title may be any."""
    known = {alert.title for alert in episode.own}
    return any(known & {alert.title, ""} for alert in news.alerts if not alert.ends_at)


def _merged(episode: Episode, news: Notification) -> tuple[Heard, ...]:
    alerts = {alert.id: alert for alert in episode.alerts}
    listed = {alert.id for alert in news.alerts}
    for absent in (alert for alert in episode.firing if alert.id not in listed):
        if not news.firing and absent.starts_at < _last_end(news):
            alerts[absent.id] = absent.model_copy(update={"ends_at": _last_end(news), "at": news.received_at})
        elif not news.unlisted and news.received_at - absent.at >= STRAGGLING:
            del alerts[absent.id]  # silenced, inhibited, or ended with `send_resolved` off
    for alert in news.alerts:
        known = alerts.get(alert.id)
        ended_before = known and known.ends_at and alert.ends_at and _is_known(known, alert)
        if not ended_before and not _is_straggler(known, alert, news):
            # A straggler may fire with an older start, which must not let its own end count.
            starts_at = max(alert.starts_at, known.starts_at) if known else alert.starts_at
            alerts[alert.id] = Heard(**alert.model_dump() | {"starts_at": starts_at}, at=news.received_at)
    newest_first = sorted(alerts.values(), key=lambda a: (a.ends_at is None, a.at), reverse=True)
    return tuple(newest_first[:ALERTS_REMEMBERED])


def _last_end(news: Notification) -> datetime:
    return max((alert.ends_at for alert in news.alerts if alert.ends_at), default=news.received_at)


def _plausible(moment: datetime, news: Notification) -> datetime:
    """Go writes a time that was never set as the year 1."""
    return moment if moment.year >= 2000 and moment <= news.received_at else news.received_at
