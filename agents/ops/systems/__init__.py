"""Every kind of system that Handrail knows."""

from agents.ops.systems.kubernetes import KUBERNETES

SYSTEMS = (KUBERNETES,)
KINDS = {system.kind: system for system in SYSTEMS}
