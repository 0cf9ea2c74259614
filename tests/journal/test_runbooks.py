"""Runbooks as people save them."""

import pytest

from agents.errors import SettingsError
from agents.ops.runbooks.folder import Runbooks

PODS = """\
---
title: Pods
owner: platform
---
Pods
====

## A pod is in `CrashLoopBackOff`

Read the previous container’s log, then roll back. 배포를 되돌린 다음 로그를 확인합니다.

```sh
# not a heading
kubectl logs --previous --token=abc123def456ghi789
```

Consumer lag
------------
Add consumers only if partitions are idle.

## Rotating checkout certificates
Renew them since revision 2 of the policy.

## 디스크 부족
오래된 인덱스를 삭제합니다.
"""
CRASH = "checkout: 0 of 3 ready, CrashLoopBackOff since revision 7 (12 min ago)"


@pytest.fixture
def file(tmp_path):
    (tmp_path / "k8s").mkdir()
    path = tmp_path / "k8s" / "pods.md"
    path.write_text(PODS)
    return path


@pytest.mark.parametrize(
    ("encoding", "ending"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")]
)
async def test_a_finding_gets_its_section_however_the_file_was_saved(tmp_path, file, encoding, ending):
    file.write_bytes(PODS.replace("\n", ending).encode(encoding))
    [passage] = await Runbooks(tmp_path).search(CRASH)
    assert (passage.file, passage.heading) == ("k8s/pods.md", "Pods > A pod is in CrashLoopBackOff")
    assert passage.text.startswith("Read the previous container’s log, then roll back. 배포를")
    assert passage.text.endswith("# not a heading\nkubectl logs --previous --token=[masked]\n```")


@pytest.mark.parametrize(
    ("text", "headings"),
    [
        ("orders-consumer: lag 48,210", ["Pods > Consumer lag"]),
        ("디스크가 부족합니다", ["Pods > 디스크 부족"]),
        ("certificate", ["Pods > Rotating checkout certificates"]),
        ("checkout: 0 of 3 ready, ImagePullBackOff since revision 2", []),
        ("2 pods cannot be scheduled: no node has enough memory", []),
        ("the", []),
    ],
)
async def test_only_what_really_matches_is_cited(tmp_path, file, text, headings):
    assert [passage.heading for passage in await Runbooks(tmp_path).search(text)] == headings


async def test_edits_are_picked_up_and_a_file_not_read_in_full_is_named(tmp_path, file):
    runbooks = Runbooks(tmp_path)
    assert await runbooks.search(CRASH)
    file.write_text("# CrashLoopBackOff\nPage the owner.")
    (tmp_path / "dump.md").write_text("# Dump\n```\n" + "0123456789abcdef " * 60_000 + "CrashLoopBackOff")
    (tmp_path / "latin.md").write_bytes("# Café outage\nReboot the till.".encode("cp1252"))
    (tmp_path / "k8s" / "loop").symlink_to(tmp_path)
    assert [passage.text for passage in await runbooks.search(CRASH)] == ["Page the owner."]
    assert [line.split(":")[0] for line in runbooks.problems] == ["dump.md", "latin.md"]
    assert [passage.text for passage in await runbooks.search("outage")] == ["Reboot the till."]
    file.unlink()
    assert await runbooks.search(CRASH) == []


def test_a_missing_folder_stops_the_start(tmp_path):
    with pytest.raises(SettingsError, match=r"runbooks: .*nowhere is not a folder"):
        Runbooks(tmp_path / "nowhere")


@pytest.mark.parametrize(
    ("text", "best"),
    [
        ("rollback", "Rolling back"),
        ("payments OOMKilled", "Payments > Out of memory"),
        ("HighErrorRate", "Payments > High error rate"),
        ("what to do about a certificate that expired on the ingress", "Certificates"),
        ("cart.md", "Cart > OOMKilled"),
        ("pvc", "PVC stuck"),
    ],
)
async def test_a_search_puts_the_section_on_its_words_first(tmp_path, text, best):
    (tmp_path / "a.md").write_text("# Traffic volume\nPeaks at noon.\n# PVC stuck\nSee the driver.")
    (tmp_path / "cart.md").write_text("# Cart\n## OOMKilled\nRestart.")
    (tmp_path / "general.md").write_text("# Rolling back\nUse the last good image.\n# Certificates\nRenew.")
    (tmp_path / "payments.md").write_text(
        "# Payments\nTakes cards.\n## Out of memory\nIf OOMKilled, do not restart.\n"
        "## High latency\nSee the DB.\n## High error rate\nSee Stripe."
    )
    assert (await Runbooks(tmp_path).search(text))[0].heading == best
