"""Alertmanager has no permissions of its own, but a proxy before it may allow only some paths."""

from agents.ops.permissions import Permissions, refused_among
from agents.ops.systems.alertmanager.api import Alertmanager


async def permissions(alertmanager: Alertmanager) -> Permissions:
    await alertmanager.alerts()
    gaps = await refused_among({"list silences": alertmanager.silences})
    return Permissions("may read alerts and silences (making one was not tried)", gaps)
