"""Every kind of system that Handrail knows."""

from agents.ops.systems.kubernetes import KUBERNETES

SYSTEMS = (KUBERNETES,)
KINDS = {kind: system for system in SYSTEMS for kind in system.kinds}
