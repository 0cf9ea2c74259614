"""Docker: reads containers, their health, stats and logs, and plans restarts."""

from agents.ops.system import Specialist, System
from agents.ops.systems.docker.changes import restart_container
from agents.ops.systems.docker.check import check, why_absent
from agents.ops.systems.docker.engine import Engine
from agents.ops.systems.docker.permissions import permissions
from agents.ops.systems.docker.reads import container_health, container_logs, container_stats, containers
from agents.ops.systems.docker.settings import DockerSettings
from agents.ops.systems.docker.shortcuts import shortcut

DOCKER = System(
    kinds=("docker",),
    title="Docker",
    specialist=Specialist(
        agent="docker_agent",
        title="Docker",
        focus="Containers on a Docker host: their state, health, CPU, memory and logs; restarting one.",
        instructions=(
            "You look after Docker. When no container is named, start with `containers`. "
            "To explain a failure, read the container's health, then its logs. "
            "A restart runs the same image with the same limits: it can help one that has turned unhealthy "
            "or has crashed after a long run, but not one in a restart loop, and it adds no memory. "
            "Propose a change only when asked for a change or a fix."
        ),
        names=("docker", "dockerd", "도커"),
        keywords=(
            "compose (?:stack|project|service|file)s?",
            "dockerfile",
            "unless-stopped",
            "dangling (?:image|volume)s?",
        ),
        everyday=("containers?", "컨테이너", "컴포즈", "restart polic(?:y|ies)", "exit(?:ed| codes?)"),
    ),
    settings=DockerSettings,
    connect=Engine,
    tools=(containers, container_health, container_stats, container_logs, restart_container),
    check=check,
    fault_names={
        "restart_loop": (
            "restart loop",
            "crash loop",
            "crashloop",
            "keeps restarting",
            "container restarting",
        ),
        "out_of_memory": ("OOMKilled", "OOM", "out of memory", "container memory limit", "exit 137"),
        "unhealthy": ("container unhealthy", "healthcheck failing", "health check failing", "unhealthy"),
        "dependency_unreachable": ("cannot reach dependency", "connection refused"),
        "cannot_start": ("container cannot start", "container won't start", "failed to start"),
        "paused": ("container paused",),
        "exited": ("container exited", "container stopped"),
        "stopped": ("container stopped", "container exited"),
    },
    permissions=permissions,
    why_absent=why_absent,
    remedies=(restart_container,),
    shortcut=shortcut,
    examples=("containers", "stats"),
    read_forms=("logs NAME",),
    change_forms=("restart container NAME",),
)
