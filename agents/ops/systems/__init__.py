"""Every kind of system that Handrail knows."""

from agents.ops.systems.alertmanager import ALERTMANAGER
from agents.ops.systems.docker import DOCKER
from agents.ops.systems.elasticsearch import ELASTICSEARCH
from agents.ops.systems.kafka import KAFKA
from agents.ops.systems.kubernetes import KUBERNETES
from agents.ops.systems.prometheus import PROMETHEUS

SYSTEMS = (KUBERNETES, KAFKA, PROMETHEUS, ALERTMANAGER, DOCKER, ELASTICSEARCH)
KINDS = {kind: system for system in SYSTEMS for kind in system.kinds}
