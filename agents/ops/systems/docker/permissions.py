"""Docker grants all or nothing, but a proxy before it often allows only some paths."""

from agents.ops.permissions import Permissions, refused_among
from agents.ops.systems.docker.engine import Engine
from agents.ops.systems.docker.reads import container_logs, container_stats


async def permissions(engine: Engine) -> Permissions:
    running = [each.name for each in await engine.listed() if each.state == "running"]
    if not running:
        return Permissions("may list containers, and none is running to try the rest on")
    name = running[-1]
    gaps = await refused_among(
        {
            f"read the log of {name}": lambda: container_logs(engine, name, lines=1),
            f"read the stats of {name}": lambda: container_stats(engine, name),
        }
    )
    # One container's log driver may keep no log, which says nothing of the others.
    return Permissions(
        "may list containers (a restart was not tried)", [gap._replace(vital=False) for gap in gaps]
    )
