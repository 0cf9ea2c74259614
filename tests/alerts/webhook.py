"""Notifications as Alertmanager writes them."""

from datetime import UTC, datetime, timedelta

import aiohttp

TOKEN = "a-token-for-tests"
BEGAN = datetime.now(UTC) - timedelta(minutes=10)


def alert(pod="checkout-1", starts=0, ends=None, **labels):
    """Times are seconds after `BEGAN`."""
    return {
        "status": "firing" if ends is None else "resolved",
        "labels": {"alertname": "ErrorRate", "service": "checkout", "pod": pod} | labels,
        "annotations": {"summary": "12% of requests fail"},
        "startsAt": (BEGAN + timedelta(seconds=starts)).isoformat(),
        "endsAt": "0001-01-01T00:00:00Z" if ends is None else (BEGAN + timedelta(seconds=ends)).isoformat(),
        "generatorURL": "http://127.0.0.1/graph",
    }


def notification(*alerts, truncated=0):
    def common(part):
        return {k: v for k, v in alerts[0][part].items() if all(each[part].get(k) == v for each in alerts)}

    name = alerts[0]["labels"]["alertname"]
    return {
        "version": "4",
        "receiver": "handrail",
        "groupKey": f'{{}}:{{alertname="{name}"}}',
        "status": "firing" if any(each["status"] == "firing" for each in alerts) else "resolved",
        "truncatedAlerts": truncated,
        "groupLabels": {"alertname": name},
        "commonLabels": common("labels"),
        "commonAnnotations": common("annotations"),
        "externalURL": "http://127.0.0.1",
        "alerts": list(alerts),
    }


async def send(url, body, token=TOKEN):
    content = {"data": body} if isinstance(body, bytes) else {"json": body}
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with aiohttp.request("POST", f"{url}/alerts", headers=headers, **content) as reply:
        return reply.status, await reply.text()
