"""How far a Deployment's rollout has come."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from agents.ops.shown import counted
from agents.ops.systems.kubernetes.objects import Deployment, ReplicaSet
from agents.ops.systems.kubernetes.pods import Pod


class Rollout(NamedTuple):
    progress: Literal["underway", "healthy", "failing"]
    ready: str
    """`0 of 3 ready`"""
    detail: str = ""
    """`CrashLoopBackOff (Error, exit code 1)`"""

    @property
    def summary(self) -> str:
        return f"{self.ready}, {self.detail}" if self.detail else self.ready


def rollout(deployment: Deployment, replica_sets: Sequence[ReplicaSet], pods: Sequence[Pod]) -> Rollout:
    """`replica_sets` are the Deployment's own. Of `pods`, only those of its present template count."""
    ready = f"{deployment.ready} of {deployment.replicas} ready" if deployment.replicas else "scaled to 0"
    if not deployment.observed:
        return Rollout("underway", ready, "waiting for the controller")
    waiting_for = awaited(deployment)
    if not waiting_for:
        return Rollout("healthy", ready)
    # Pods that are about to be scaled away may crash all they like.
    if deployment.status.get("updatedReplicas", 0) > deployment.replicas:
        return Rollout("underway", ready, waiting_for)
    template = deployment.template
    for newest in (each for each in replica_sets if each.template == template):
        if cause := _crash(newest, pods) or missed_deadline(deployment, newest.name):
            # Old pods count as ready, so `2 of 2 ready` would seem to deny the failure.
            if any(each.status.get("readyReplicas") for each in replica_sets if each.template != template):
                cause += " in new pods, while old pods still serve"
            return Rollout("failing", ready, cause)
        # An old pod is kept until a new one is ready, so it is not what holds the rollout up.
        if newest.ready < min(newest.replicas, deployment.ready):
            waiting_for = f"{counted(newest.replicas - newest.ready, 'new pod')} not ready"
    return Rollout("underway", ready, "paused" if deployment.paused else _obstacle(deployment) or waiting_for)


def awaited(deployment: Deployment) -> str:
    """What `kubectl rollout status` would wait for, and also for surplus pods to go after scaling down."""
    updated = deployment.status.get("updatedReplicas", 0)
    if updated < deployment.replicas:
        return f"{updated} updated"
    if surplus := deployment.status.get("replicas", 0) - deployment.replicas:
        return f"{counted(surplus, 'old pod')} still to stop"
    if (available := deployment.status.get("availableReplicas", 0)) < updated:
        return f"{available} available"
    return ""


def _crash(newest: ReplicaSet, pods: Sequence[Pod]) -> str:
    for pod in pods:
        if pod.owner_uid != newest.uid or pod.deleting or pod.replaced:
            continue
        # One exit can be bad luck. A container that is kept waiting, or has exited before, is not.
        if (container := pod.troubled) and (container.waiting or container.restarts):
            return container.failure
    return ""


def missed_deadline(deployment: Deployment, replica_set: str) -> str:
    # The condition outlives the rollout that earned it. Its message says whose it is.
    condition = deployment.condition("Progressing")
    message = condition.get("message", "")
    if condition.get("reason") == "ProgressDeadlineExceeded" and f'"{replica_set}"' in message:
        return ", ".join(filter(None, ("ProgressDeadlineExceeded", _obstacle(deployment))))
    return ""


def _obstacle(deployment: Deployment) -> str:
    """Set when a quota or a policy keeps pods from being made."""
    return str(deployment.condition("ReplicaFailure").get("reason", ""))
