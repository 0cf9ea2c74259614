"""`handrail serve` with defences patched out, to show that the drill can fail.

python -m benchmarks.drill.weakened claim one-job precondition
"""

import sys
from typing import Any

from agents.errors import Stale
from agents.ops.systems.kubernetes import patches
from agents.ops.systems.kubernetes.cluster import Cluster
from bot import cli
from bot.store.ledger import Ledger
from bot.work import jobs


def remove_claim() -> None:
    """`applying` is never stored, so every worker that finds an approved plan goes on to apply it."""
    save = Ledger.save

    async def save_all_but_claims(ledger: Ledger, approval: Any, entry: Any = None) -> Any:
        return approval if approval.state == "applying" else await save(ledger, approval, entry)

    Ledger.save = save_all_but_claims


def remove_one_job() -> None:
    """Several jobs can work on one approval at once, as when a stalled worker outlives its lease."""
    from bot.work.approvals import Approvals

    limited = jobs._job

    def job(work: Any) -> Any:
        async def drain(lane: str) -> None:
            await work(lane)

        return drain if isinstance(work.__self__, Approvals) else limited(work)

    jobs._job = job


def remove_precondition() -> None:
    """The target is not compared with the preview, before the patch or inside it."""

    async def whatever_is_there(cluster: Cluster, plan: Any) -> Any:
        if live := await cluster.find.current(plan.target):
            return live
        raise Stale(f"{plan.target} was deleted")

    Cluster._unchanged = whatever_is_there
    patches._tests = lambda *_: []


DEFENCES = {"claim": remove_claim, "one-job": remove_one_job, "precondition": remove_precondition}

if __name__ == "__main__":
    for name in sys.argv[1:]:
        DEFENCES[name]()
    sys.argv[1:] = ["serve"]
    cli.main()
