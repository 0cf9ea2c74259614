"""The one change: a restart."""

from collections.abc import Iterator
from datetime import UTC, datetime

from agents.errors import Refused
from agents.ops.systems.docker.container import DEFAULT_GRACE, Container
from agents.ops.systems.docker.engine import Engine
from agents.plans import Call, Difference, Plan
from agents.tools import confirm


@confirm("plan a restart")
async def restart_container(engine: Engine, target: str) -> Plan:
    """Propose to stop a container and start it again, with the same image and settings.

    Args:
        target: The container's name, Compose service or id.
    """
    live = await engine.find(target)
    if live.state in ("dead", "removing"):
        raise Refused(f"{live.name} is {live.state}, so Docker cannot start it. Create it again.")
    return Plan(
        system=engine.name,
        target=live.name,
        title=f"Restart container {live.name}",
        risk="confirm",
        differences=(
            Difference(field="state", before=live.condition, after=f"started anew from {live.image}"),
        ),
        warnings=tuple(_warnings(live)),
        call=restart_call(live.name),
        undo=None,
        precondition={"id": live.id, "run": live.run, "state": live.state},
        write={},
        planned_at=datetime.now(UTC),
    )


def restart_call(name: str) -> Call:
    return Call(tool=restart_container.name, arguments={"target": name})


def _warnings(live: Container) -> Iterator[str]:
    if live.looping:
        yield "Docker already restarts it when it exits. If it keeps crashing, this is unlikely to help."
    if "com.docker.swarm.task.id" in live.labels:
        yield "Swarm manages this container, and may replace it when it stops."
    if live.state in ("exited", "created"):
        yield "It is not running, so this starts it."
    elif live.state != "restarting":
        yield "It serves nothing until it is up again."
    if live.state == "running" and not 0 <= live.grace <= DEFAULT_GRACE:
        allowed = f"up to {live.grace} s" if live.grace > 0 else "as long as it likes"
        yield f"It may take {allowed} to stop. If it is slow, the restart goes on but its outcome is unknown."
