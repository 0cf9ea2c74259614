"""Runbooks as people save them."""

import pytest

from agents.errors import SettingsError
from agents.ops.runbooks import Runbooks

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


@pytest.mark.parametrize(("ours", "cited"), [("api", ["api.md"]), ("api-gateway", ["edge.md"]), ("cart", [])])
async def test_a_section_about_another_service_is_left_out(tmp_path, ours, cited):
    (tmp_path / "api.md").write_text("## CrashLoopBackOff\nNever roll back.")
    (tmp_path / "edge.md").write_text("# API gateway\n## CrashLoopBackOff\nRoll back.")
    found = await Runbooks(tmp_path).search(CRASH, [ours], ["api", "api-gateway", "cart"])
    assert [passage.file for passage in found] == cited


async def test_rolling_back_is_found_as_rollback(tmp_path):
    (tmp_path / "releases.md").write_text("# Rolling back\nUse the last good image.")
    assert [each.heading for each in await Runbooks(tmp_path).search("rollback")] == ["Rolling back"]


@pytest.mark.parametrize(
    ("heading", "finding", "is_cited"),
    [
        ("Node not ready", "cart: 0 of 2 ready, running but not ready", False),
        ("Node not ready", "KubePodNotReady on shop/cart firing for 15 min", False),
        ("High CPU usage", "ContainerHighMemoryUsage on shop/cart firing for 5 min", False),
        ("Host out of memory", "HostOutOfDiskSpace on app-01 firing for 5 min", False),
        ("Node high CPU usage", "ContainerHighCpuUsage firing for 5 min", False),
        ("Node disk full", "search-2: disk 96% full, past the flood-stage watermark", True),
        ("Host disk full", "DiskFull firing for 5 min", True),
        ("High CPU or memory usage", "HighMemoryUsage firing for 5 min", True),
        ("Node memory or disk pressure", "node n1: Ready, DiskPressure", True),
        ("Volume filling up", "PVCFillingUp firing for 5 min", True),
        ("Node not ready", "KubeNodeNotReady firing for 15 min", True),
        ("Pod not ready", "node n1: NotReady", False),
        ("Redis node down", "RedisDown firing for 5 min", True),
        ("Low disk space", "LowSpace firing for 5 min", True),
        ("Pod not ready", "cart: 0 of 2 ready, running but not ready", True),
        ("Node out of disk space", "HostOutOfDiskSpace on app-01 firing for 5 min", True),
        ("Out of disk space", "NodeFilesystemAlmostOutOfSpace firing for 5 min", True),
    ],
)
async def test_a_heading_about_another_resource_is_not_cited(tmp_path, heading, finding, is_cited):
    (tmp_path / "cluster.md").write_text(f"# Cluster\n## {heading}\nPage the owner.")
    assert bool(await Runbooks(tmp_path).search(finding)) == is_cited


@pytest.mark.parametrize(
    ("alert", "heading"), [("HighErrorRate", "High error rate"), ("PaymentsHighLatency", "High latency")]
)
async def test_a_heading_that_spells_out_the_alert_beats_the_introduction(tmp_path, alert, heading):
    (tmp_path / "payments.md").write_text(
        "# Payments\nTakes cards for the shop.\n## High latency\nSee the DB.\n## High error rate\nSee Stripe."
    )
    best, *_ = await Runbooks(tmp_path).search(f"{alert} on shop/payments firing for 3 min")
    assert best.heading == f"Payments > {heading}"


@pytest.mark.parametrize("fault", ["CrashLoopBackOff", "ImagePullBackOff", "OOMKilled"])
async def test_a_services_own_section_beats_a_general_one(tmp_path, fault):
    (tmp_path / "cluster.md").write_text(f"# Cluster\n## {fault}\nRoll back.")
    (tmp_path / "payments.md").write_text(f"# Payments\n## After a migration\nOn {fault}, page the DBA.")
    best, *_ = await Runbooks(tmp_path).search(f"payments: {fault}", ["payments"])
    assert best.file == "payments.md"


@pytest.mark.parametrize("above", ["Alerts: HighErrorRate.", "## HighLatency\nHighErrorRate fires too."])
async def test_an_alerts_own_heading_beats_a_mention_above_it(tmp_path, above):
    (tmp_path / "payments.md").write_text(f"# Payments\n{above}\n## HighErrorRate\nSwitch provider.")
    best, *_ = await Runbooks(tmp_path).search("HighErrorRate on shop/payments firing for 3 min")
    assert best.heading == "Payments > HighErrorRate"


async def test_a_file_named_after_a_short_alert_is_cited(tmp_path):
    (tmp_path / "ApiDown.md").write_text("## First steps\nPage the shop team.")
    (found,) = await Runbooks(tmp_path).search("ApiDown on shop/web firing for 3 min", alerts=["ApiDown"])
    assert found.heading == "First steps"


@pytest.mark.parametrize(
    ("alert", "other"), [("CartDown", "Scaling down"), ("HighLatency", "HighRedisLatency")]
)
async def test_a_heading_that_only_shares_the_alerts_words_is_not_its_own(tmp_path, alert, other):
    (tmp_path / "cart.md").write_text(f"# Cart\n## {other}\nWait.")
    (tmp_path / "alerts.md").write_text(f"## {alert}\nPage the team.")
    best, *_ = await Runbooks(tmp_path).search(f"{alert} on cart firing for 3 min", ["cart"], alerts=[alert])
    assert best.heading == alert


async def test_the_runbook_of_a_services_alert_beats_a_link_to_it(tmp_path):
    (tmp_path / "cart.md").write_text("# Cart\nAlerts: [CartDown](CartDown.md).")
    (tmp_path / "CartDown.md").write_text("Page the team.")
    best, *_ = await Runbooks(tmp_path).search("CartDown on cart firing", ["cart"], alerts=["CartDown"])
    assert best.file == "CartDown.md"


async def test_a_search_for_a_service_and_a_fault_puts_that_service_first(tmp_path):
    (tmp_path / "cart.md").write_text("# Cart\n## OOMKilled\nRestart.")
    (tmp_path / "payments.md").write_text("# Payments\n## Out of memory\nIf OOMKilled, do not restart.")
    best, *_ = await Runbooks(tmp_path).search("payments OOMKilled")
    assert best.file == "payments.md"


@pytest.mark.parametrize(
    ("own", "cited"),
    [
        ("Alerts: HighErrorRate.\n## Backups\nNightly.", "HighErrorRate.md"),
        ("## Alerts\n- [HighErrorRate](HighErrorRate.md)", "HighErrorRate.md"),
        ("## CartQueueBacklog\n### Impact\nOften comes before HighErrorRate.", "HighErrorRate.md"),
        ("## HighErrorRate\nDo not roll back.", "cart.md"),
        ("## High error rate\nDo not roll back.", "cart.md"),
    ],
)
async def test_a_service_overrides_an_alerts_runbook_only_with_a_heading(tmp_path, own, cited):
    (tmp_path / "cart.md").write_text(f"# Cart\n{own}")
    (tmp_path / "HighErrorRate.md").write_text("Roll back.")
    best, *_ = await Runbooks(tmp_path).search("HighErrorRate firing", ["cart"], alerts=["HighErrorRate"])
    assert best.file == cited


async def test_a_services_heading_wins_whatever_words_the_general_runbook_uses(tmp_path):
    (tmp_path / "cart.md").write_text("# Cart\n## HighErrorRate\nDo not roll back.")
    (tmp_path / "HighErrorRate.md").write_text("Fires when 5xx is high. Roll back.")
    best, *_ = await Runbooks(tmp_path).search("HighErrorRate firing", ["cart"], alerts=["HighErrorRate"])
    assert best.file == "cart.md"


async def test_a_mention_of_a_short_alert_is_cited(tmp_path):
    (tmp_path / "cart.md").write_text("## Slow responses\nAlert: HighLatency. Add replicas.")
    assert await Runbooks(tmp_path).search("HighLatency firing for 3 min", alerts=["HighLatency"])


@pytest.mark.parametrize("host", ["web-1", "10.0.1.25", "web01.prod.example.com"])
async def test_the_pieces_of_a_hosts_name_do_not_count_in_a_sections_text(tmp_path, host):
    (tmp_path / "hosts.md").write_text("## DiskFull\nPrune.")
    (tmp_path / "kafka.md").write_text("## DiskFull\n1. Look at grafana.prod.example.com.")
    best, *_ = await Runbooks(tmp_path).search("DiskFull firing", alerts=["DiskFull"], hosts=[host])
    assert best.file == "hosts.md"


async def test_one_runbooks_sections_do_not_crowd_out_another_runbook(tmp_path):
    for system in ("kafka", "redis"):
        (tmp_path / system).mkdir()
        (tmp_path / system / "DiskFull.md").write_text("".join(f"## Step {n}\nPrune.\n" for n in range(5)))
    found = await Runbooks(tmp_path).search("DiskFull firing", alerts=["DiskFull"])
    assert {each.file for each in found} == {"kafka/DiskFull.md", "redis/DiskFull.md"}


async def test_a_host_chooses_between_folders_that_each_have_the_alerts_runbook(tmp_path):
    for system in ("kafka", "redis"):
        (tmp_path / system).mkdir()
        (tmp_path / system / "DiskFull.md").write_text("Prune.")
    best, *_ = await Runbooks(tmp_path).search("DiskFull firing", alerts=["DiskFull"], hosts=["redis-prod-1"])
    assert best.file == "redis/DiskFull.md"


@pytest.mark.parametrize(("file", "host"), [("sql-server.md", "web-server-1"), ("prod/db.md", "web-prod-3")])
async def test_a_word_shared_with_a_hosts_name_does_not_choose_another_systems_runbook(tmp_path, file, host):
    (tmp_path / "prod").mkdir()
    (tmp_path / "hosts.md").write_text("## DiskFull\nPrune.")
    (tmp_path / file).write_text("## DiskFull\nShrink the log.")
    best, *_ = await Runbooks(tmp_path).search("DiskFull firing", alerts=["DiskFull"], hosts=[host])
    assert best.file == "hosts.md"


async def test_a_list_of_alerts_in_front_matter_heads_no_section(tmp_path):
    (tmp_path / "cart.md").write_text("---\nalerts: [HighErrorRate]\n---\n# Cart\n## Backups\nNightly.")
    (tmp_path / "HighErrorRate.md").write_text("Roll back.")
    best, *_ = await Runbooks(tmp_path).search("HighErrorRate firing", ["cart"], alerts=["HighErrorRate"])
    assert best.file == "HighErrorRate.md"


async def test_a_faults_heading_beats_a_mention_in_the_services_introduction(tmp_path):
    (tmp_path / "cart.md").write_text("# Cart\nFor OOMKilled, see cluster.md.\n## Deploying\nUse Argo.")
    (tmp_path / "cluster.md").write_text("# Cluster\n## OOMKilled\nRaise the limit.")
    best, *_ = await Runbooks(tmp_path).search("cart: 0 of 2 ready, OOMKilled", ["cart"])
    assert best.file == "cluster.md"


async def test_a_services_advice_is_no_introduction_for_having_a_subheading(tmp_path):
    (tmp_path / "cart.md").write_text(
        "# Cart\nBaskets.\n## Memory\nIf OOMKilled, flush.\n### Escalation\nCall."
    )
    (tmp_path / "cluster.md").write_text("# Cluster\n## OOMKilled\nRaise the limit.")
    best, *_ = await Runbooks(tmp_path).search("cart: 0 of 2 ready, OOMKilled", ["cart"])
    assert best.heading == "Cart > Memory"


async def test_a_files_first_section_is_no_introduction_when_the_title_is_front_matter(tmp_path):
    (tmp_path / "cart.md").write_text(
        "---\ntitle: Cart\n---\n## Memory\nIf OOMKilled, flush.\n### Escalation\nCall."
    )
    (tmp_path / "cluster.md").write_text("# Cluster\n## OOMKilled\nRaise the limit.")
    best, *_ = await Runbooks(tmp_path).search("cart: 0 of 2 ready, OOMKilled", ["cart"])
    assert best.heading == "Memory"


async def test_mentions_do_not_crowd_out_a_files_second_heading_on_the_alert(tmp_path):
    (tmp_path / "alerts.md").write_text("# Kafka\n## DiskFull\nPrune.\n# Postgres\n## DiskFull\nVacuum.")
    for n in range(4):
        (tmp_path / f"outage-{n}.md").write_text("DiskFull fired.")
    found = await Runbooks(tmp_path).search("DiskFull firing", alerts=["DiskFull"])
    assert [each.heading for each in found[:2]] == ["Kafka > DiskFull", "Postgres > DiskFull"]


async def test_the_cause_of_a_crash_loop_goes_before_the_loop(tmp_path):
    (tmp_path / "pods.md").write_text("## CrashLoopBackOff\nRead logs.\n## OOMKilled\nRaise the limit.")
    best, *_ = await Runbooks(tmp_path).search(
        "cart: 0 of 2 ready, CrashLoopBackOff (OOMKilled, exit code 137)"
    )
    assert best.heading == "OOMKilled"


async def test_another_systems_section_on_the_cause_is_not_put_first(tmp_path):
    (tmp_path / "pods.md").write_text("## CrashLoopBackOff\nIf OOMKilled, raise the limit.")
    (tmp_path / "db.md").write_text("# Postgres\n## OOMKilled\nLower work_mem.")
    best, *_ = await Runbooks(tmp_path).search("cart: CrashLoopBackOff (OOMKilled, exit code 137)")
    assert best.file == "pods.md"


@pytest.mark.parametrize(("name", "is_first"), [("oomkilled.md", True), ("postgres-oomkilled.md", False)])
async def test_only_a_file_on_the_cause_alone_goes_before_the_loops(tmp_path, name, is_first):
    (tmp_path / "CrashLoopBackOff.md").write_text("If OOMKilled, read the logs.")
    (tmp_path / name).write_text("If OOMKilled, raise the limit.")
    best, *_ = await Runbooks(tmp_path).search("cart: CrashLoopBackOff (OOMKilled, exit code 137)")
    assert (best.file == name) == is_first
