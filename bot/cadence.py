"""When a schedule fires: words such as `every Monday at 9:00`, as a cron line in a time zone."""

import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

from agents.data import Data
from agents.errors import Mistake, did_you_mean

USAGE = (
    "Write: /handrail schedule QUESTION every day at 9:00. For day you can say weekday, Monday, month or "
    "hour, and you can add a time zone (Asia/Seoul) and a channel (in #data)."
)
_WEEKDAYS = ("sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday")
_DAYS = {"day": "* * *", "weekday": "* * 1-5", "month": "1 * *"} | {
    name: f"* * {number}" for number, name in enumerate(_WEEKDAYS)
}
_PHRASE = re.compile(
    r"(?P<question>.+) "
    r"(?:(?:every|each) (?P<days>[a-z]+)(?: at (?P<hour>\d\d?)(?::(?P<minute>\d\d))? ?(?P<half>[ap]m)?)?"
    r"|cron (?P<cron>\S+(?: \S+){4}))"
    r"(?: (?:in )?(?P<zone>UTC|[a-z_]+/\S+))?(?: (?:in|to) (?P<channel>(?-i:[CG][A-Z0-9]+)))?",
    re.IGNORECASE,
)


class Cadence(Data, frozen=True):
    cron: str
    zone: str
    words: str

    def after(self, moment: datetime) -> datetime:
        return next(CronSim(self.cron, moment.astimezone(ZoneInfo(self.zone)))).astimezone(UTC)

    def __str__(self) -> str:
        return f"{self.words} ({self.zone})"


class Wish(Data, frozen=True):
    question: str
    cadence: Cadence
    channel: str | None


def parse_wish(text: str, own_zone: str) -> Wish:
    """Reads the time zone database, so keep it off the event loop."""
    if not (found := _PHRASE.fullmatch(" ".join(text.split()))):
        raise Mistake(USAGE)
    cron, words = (found["cron"], f"on cron {found['cron']}") if found["cron"] else _from_words(found)
    cadence = Cadence(cron=cron, zone=_zone(found["zone"] or own_zone), words=words)
    try:
        cadence.after(datetime.now(UTC))
    except (CronSimError, StopIteration):
        raise Mistake(f"`{cron}` never fires. Write: minute hour day month weekday.") from None
    return Wish(question=found["question"].strip("\"'“”"), cadence=cadence, channel=found["channel"])


def _from_words(found: re.Match[str]) -> tuple[str, str]:
    days = found["days"].lower()
    if days == "hour" and not found["hour"]:
        return "0 * * * *", "every hour"
    if days not in _DAYS:
        raise Mistake(f"I cannot run something every {days} at that time. {did_you_mean(days, _DAYS)}")
    hour, minute, half = int(found["hour"] or 9), int(found["minute"] or 0), (found["half"] or "").lower()
    if minute > 59 or hour not in (range(1, 13) if half else range(24)):
        raise Mistake("That is not a time of day. Write 9:00, 17:30 or 5pm.")
    if half:
        hour = hour % 12 + (12 if half == "pm" else 0)
    name = days.capitalize() if days in _WEEKDAYS else "month on the 1st" if days == "month" else days
    return f"{minute} {hour} {_DAYS[days]}", f"every {name} at {hour:02}:{minute:02}"


def _zone(name: str) -> str:
    zones = {zone.casefold(): zone for zone in available_timezones()}
    if name.casefold() not in zones:
        raise Mistake(f"There is no time zone {name}. {did_you_mean(name, zones.values())}")
    return zones[name.casefold()]
