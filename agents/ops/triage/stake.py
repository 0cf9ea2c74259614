"""What must recover before an incident is over."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from agents.ops.findings import Finding


def words_of(complaint: str) -> set[str]:
    return set(re.findall(r"[a-z0-9](?:[a-z0-9_./-]*[a-z0-9])?", complaint.casefold()))


def is_named(finding: Finding, words: Collection[str]) -> bool:
    return finding.service.casefold() in words or finding.subject.casefold() in words


@dataclass(frozen=True)
class Stake:
    subjects: frozenset[tuple[str, str]]
    """Each with its system."""
    services: frozenset[str]
    aside: Collection[str]

    @classmethod
    def of(
        cls,
        first: Sequence[Finding],
        complaint: str,
        aside: Collection[str],
        changed: Collection[tuple[str, str]],
    ) -> "Stake":
        """What was complained of, or else the gravest, with all else that is wrong with the same services.

        So an old fault elsewhere neither holds a real fix up, nor passes for the one that was asked about.
        """
        failing, words = (
            [each for each in first if each.failing and each.system not in aside],
            words_of(complaint),
        )
        critical = [finding for finding in failing if finding.level == "critical"]
        core = [finding for finding in failing if is_named(finding, words)] or critical or failing
        services = frozenset(finding.service for finding in core if finding.service)
        related = [finding for finding in failing if finding.service in services]
        return cls(
            frozenset({(each.system, each.subject) for each in (*core, *related)} | {*changed}),
            services,
            aside,
        )

    def holds(self, finding: Finding) -> bool:
        if finding.muted:
            return any(finding.subject == subject for _, subject in self.subjects)
        # An alert often starts to fire a while after its cause.
        joined_since = finding.level == "critical" and finding.service in self.services
        is_listed = (finding.system, finding.subject) in self.subjects
        return finding.failing and (is_listed or (joined_since and finding.system not in self.aside))

    @property
    def systems(self) -> set[str]:
        return {system for system, _ in self.subjects}
