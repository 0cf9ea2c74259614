"""Reads the body of Alertmanager's webhook. Its labels and annotations are anyone's text."""

import hashlib
import json
import re
import uuid
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Annotated, Literal

from pydantic import AwareDatetime, BaseModel, BeforeValidator, Field, ValidationError
from pydantic.alias_generators import to_camel

from agents.errors import Mistake
from agents.ops.findings import Service, Site, Topic
from agents.ops.shown import shortened
from agents.ops.systems.alertmanager.silence import LABEL
from agents.ops.systems.prometheus.alert import CRITICAL
from agents.ops.systems.prometheus.labels import namespace_of, own_labels, service_of, sites_of, thing_of
from agents.redaction import redact_value
from bot.settings.schema import Alerts
from bot.slack.text import one_line
from bot.store.items import Alert, Notification

ALERTS_KEPT = 200
LABELS_KEPT = 12
_LONGEST_KEY = 60
_PLAIN_MATCHER = re.compile(rf"{LABEL}=[\w.:/@-]+", re.ASCII)

Labels = Annotated[dict[str, str], BeforeValidator(lambda given: {} if given is None else given)]


class _Wire(BaseModel, alias_generator=to_camel):
    """Unknown fields are ignored, since each release of Alertmanager may add some."""

    status: Literal["firing", "resolved"]


class _Alert(_Wire):
    labels: Labels
    annotations: Labels = {}
    starts_at: AwareDatetime
    ends_at: AwareDatetime | None = None


class _Group(_Wire):
    group_key: str = Field(min_length=1)
    receiver: str
    alerts: list[_Alert] = Field(min_length=1, fail_fast=True)
    truncated_alerts: int = Field(default=0, ge=0)
    group_labels: Labels = {}
    common_labels: Labels = {}
    common_annotations: Labels = {}


def read_notification(body: bytes, settings: Alerts, now: datetime) -> Notification:
    group = _parse(body)
    common = group.common_labels | group.group_labels
    labels = _shared_by_firing(group) | common
    firing_first = sorted(group.alerts, key=lambda alert: alert.status != "firing")
    kept, rest = firing_first[:ALERTS_KEPT], firing_first[ALERTS_KEPT:]
    current = [labels | alert.labels for alert in kept if alert.status == kept[0].status]
    annotations = kept[0].annotations | group.common_annotations
    names = dict.fromkeys(each.get("alertname", "") for each in current)
    summary = next((key for key in ("summary", "message", "description") if annotations.get(key)), "")
    details = [_pairs(labels, {"alertname": labels.get("alertname", "")})] + [
        f"{_text(key, 40)}: {_text(value, 400, key)}"
        for key, value in list(group.common_annotations.items())[:LABELS_KEPT]
        if key != summary
    ]
    channel, wants_triage = settings.route(common)
    return Notification(
        id=f"alert-{uuid.uuid4().hex}",
        user="",
        channel=channel,
        received_at=now,
        group=_digest([group.receiver, group.group_key]),
        firing=group.status == "firing",
        name=_text(", ".join(filter(None, names)), 120) or "Alert",
        service=_text(service_of(current), 80),
        summary=_text(annotations.get(summary, ""), 300),
        details=tuple(filter(None, details)),
        alerts=tuple(_alert(each, labels, now) for each in kept),
        unlisted=group.truncated_alerts + sum(alert.status == "firing" for alert in rest),
        wants_triage=wants_triage,
        matchers=_matchers(labels),
        sites=_sites(current),
    )


def _shared_by_firing(group: _Group) -> dict[str, str]:
    """Alertmanager's common labels count alerts that have cleared too, which would widen a silence."""
    firing = [alert.labels for alert in group.alerts if alert.status == "firing"]
    if not firing or group.truncated_alerts:
        return {}
    return {key: value for key, value in firing[0].items() if all(each.get(key) == value for each in firing)}


def _parse(body: bytes) -> _Group:
    try:
        return _Group.model_validate_json(body)
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, e['loc'])) or 'the body'}: {e['msg']}" for e in error.errors()[:3])
        cause = one_line("; ".join(problems), 500)
        raise Mistake(f"{cause}. Send the JSON of an Alertmanager webhook, version 4.") from None


def _sites(labelled: Sequence[Mapping[str, str]]) -> tuple[Site, ...]:
    return tuple(Site(*(_text(part, 80) for part in site)) for site in sites_of(labelled))


def _alert(alert: _Alert, common: Mapping[str, str], now: datetime) -> Alert:
    name, own = _text(alert.labels.get("alertname", ""), 120) or "Alert", [alert.labels]
    about, sites = Service(_text(service_of(own), 80), _text(namespace_of(own), 80)), _sites(own)
    return Alert(
        id=_digest(sorted(alert.labels.items())),
        text=_pairs(alert.labels, common),
        title=_title(name, about, sites[0] if sites else Site(), _text(thing_of(alert.labels), 80)),
        topic=Topic.of_alerts([name], about, sites),
        is_critical=alert.labels.get("severity", "").lower() in CRITICAL,
        starts_at=alert.starts_at,
        ends_at=None if alert.status == "firing" else max(alert.ends_at or now, alert.starts_at),
    )


def _title(name: str, about: Service, site: Site, thing: str) -> str:
    """`HighMemory on web in shop on app-01`"""
    whose = f"on {about}" if about.name else about.namespace and f"in {about.namespace}"
    return " ".join(filter(None, [name, "" if site.node else whose, str(site), thing and f"({thing})"]))


def _pairs(labels: Mapping[str, str], known: Mapping[str, str]) -> str:
    own = [(key, value) for key, value in own_labels(labels).items() if known.get(key) != value][:LABELS_KEPT]
    return one_line(
        " ".join(f"{_text(key, _LONGEST_KEY)}={_text(value, 80, key)}" for key, value in own), 300
    )


def _matchers(labels: Mapping[str, str]) -> tuple[str, ...]:
    own = [(key, value) for key, value in own_labels(labels).items() if key != "alertname"][:LABELS_KEPT]
    whole = (
        f"{key}={value}" for key, value in own if len(key) <= _LONGEST_KEY and _text(value, 80, key) == value
    )
    return tuple(filter(_PLAIN_MATCHER.fullmatch, whole))


def _text(value: str, limit: int, name: str = "") -> str:
    return one_line(str(redact_value(shortened(value, 2 * limit), name)), limit)


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:24]
