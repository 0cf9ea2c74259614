"""What a fault that is not at stake has in common with those that are. It changes only what is said."""

from collections.abc import Sequence

from agents.ops.findings import Finding
from agents.ops.triage.stake import KIN, Stake, needs_of, spoken_of

# A full disk takes no shards.
_OF_ONE_CLUSTER = {"shards", "disks"}


def in_common(stake: Stake, finding: Finding, seen: Sequence[Finding]) -> str:
    """`nodes`, `reaching db`, or nothing."""
    if not finding.is_alert:
        return _of_a_fault(stake, finding, seen)
    if finding.system in stake.aside:
        return ""
    on_its_service = (
        f for f in seen if f.failing and any(n.may_be(f.about) or n.may_be(f.runner) for n in finding.told_of)
    )
    told_of = [*spoken_of([finding.subject], seen), *on_its_service]
    return next(filter(None, (_of_a_fault(stake, each, seen) for each in told_of)), "")


def _of_a_fault(stake: Stake, fault: Finding, seen: Sequence[Finding]) -> str:
    own = {KIN.get(each.problem) for each in stake.faults if each.system == fault.system}
    kin = KIN.get(fault.problem)
    if kin and kin in own:
        return kin
    if kin in _OF_ONE_CLUSTER and own & _OF_ONE_CLUSTER:
        return fault.system
    if fault.system in stake.aside or not (needs := needs_of(fault)):
        return ""
    needed = (f for f in (*stake.faults, *seen) if any(map(f.about.may_be, needs)))
    return next((f"reaching {f.about}" for f in needed if stake.concerns(f)), "")
