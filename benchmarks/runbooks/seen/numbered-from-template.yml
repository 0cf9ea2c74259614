services: [gateway, ledger, card-auth, settlement-consumer, fraud-scorer, eod-reconcile, ledger-db]
files:
  RB-000-template.md: |
    # RB-000: Title
    Owner: TEAM | Severity: SEV-N | Review: every six months
    ## Trigger
    Name the alert or symptom, for example "pods in CrashLoopBackOff" or "disk above 90%".
    ## Diagnosis
    Read-only checks, cheapest first.
    ## Remediation
    Numbered steps. Mark any that need a change ticket.
    ## Escalation
    Whom to page, and when.
  RB-001-pod-start-failures.md: |
    # RB-001: Application pods fail to start
    Owner: Platform | Severity: SEV-2
    ## Trigger
    `KubePodCrashLooping`, or pods in CrashLoopBackOff, ImagePullBackOff or CreateContainerConfigError.
    ## Diagnosis
    1. `kubectl -n pay describe pod POD` for image and secret errors.
    2. `kubectl -n pay logs POD --previous` for application errors.
    3. If the last state is OOMKilled, go to RB-002.
    ## Remediation
    1. If a change went out in the last hour, `helm -n pay rollback RELEASE`.
    2. Otherwise restore the missing secret or image and delete the pod.
    ## Escalation
    Page the service owner after 15 minutes with no ready replica.
  RB-002-memory-exhaustion.md: |
    # RB-002: Container memory exhaustion
    Owner: Platform | Severity: SEV-3
    ## Trigger
    A container is OOMKilled, or `ContainerMemoryNearLimit` fires.
    ## Diagnosis
    A steady climb over days is a leak. A jump at start-up in fraud-scorer is a larger model file.
    ## Remediation
    1. `kubectl -n pay set resources deploy/NAME --limits=memory=SIZE`, up to twice the present limit.
    2. File a retrospective change ticket.
  RB-003-authorisation-degraded.md: |
    # RB-003: Card authorisations degraded
    Owner: Acquiring | Severity: SEV-1
    ## Trigger
    `AuthSuccessRateLow` (under 92% for five minutes), or p99 latency on card-auth above two seconds.
    ## Diagnosis
    Split https://grafana.example.com/d/auth by acquirer. One bad acquirer is their fault; all of them together is ours.
    ## Remediation
    1. Move traffic away: `payctl route set --acquirer NAME --weight 0`.
    2. Once they recover, restore it in steps of 25%.
    ## Escalation
    Page the incident commander at once. Merchants must be told within 30 minutes.
  RB-004-settlement-backlog.md: |
    # RB-004: Settlement event backlog
    Owner: Ledger | Severity: SEV-2
    ## Trigger
    settlement-consumer is more than 20,000 messages behind, or its offsets have not moved for ten minutes.
    ## Diagnosis
    Describe the group with `kafka-consumer-groups.sh`. No members means the pods are down; one stuck partition means a malformed event.
    ## Remediation
    1. Restart the deployment, then scale to at most 12 replicas.
    2. Park a malformed event with `payctl dlq park`. Never skip offsets.
  RB-005-database-storage.md: |
    # RB-005: Ledger database storage
    Owner: DBA | Severity: SEV-2
    ## Trigger
    Less than 15% free on the data volume of ledger-db-1 or ledger-db-2, or the disk is predicted to fill within a day.
    ## Diagnosis
    `df -h /var/lib/postgresql`, then check for unarchived WAL and temporary files.
    ## Remediation
    1. Extend the volume by 20% in Terraform and run `xfs_growfs`.
    2. Do not delete ledger rows; they are kept for seven years.
  RB-006-reconciliation.md: |
    # RB-006: End-of-day reconciliation incomplete
    Owner: Ledger | Severity: SEV-2
    ## Trigger
    The eod-reconcile CronJob fails or has not succeeded by 03:00 UTC.
    ## Diagnosis
    Most often the bank's statement is late. Look for today's file in the SFTP inbox.
    ## Remediation
    Once the file is there, `payctl reconcile --date DATE`. Running it twice is safe.
    ## Escalation
    Tell Finance Operations if it will not finish by 06:00.
  RB-007-worker-node-loss.md: |
    # RB-007: Loss of a worker node
    Owner: Platform | Severity: SEV-3
    ## Trigger
    `KubeNodeNotReady` or `KubeNodeUnreachable`.
    ## Diagnosis
    Check the instance's status and `journalctl -u kubelet`. Several nodes in one zone suggest a provider outage.
    ## Remediation
    Drain the node, snapshot its disk for audit, and terminate it.
  RB-008-key-rotation.md: |
    # RB-008: Quarterly signing key rotation
    Owner: Security | Severity: planned work
    ## Trigger
    The calendar ticket in the first week of each quarter.
    ## Procedure
    1. Create the key version in the HSM with two custodians present.
    2. Restart gateway and card-auth, and check that all pods are ready.
    3. Retire the old version after 48 hours.
cases:
  - {system: kubernetes, problem: crash_loop, summary: "gateway: CrashLoopBackOff (Error, exit code 2) in new pods. The rollout is stuck, and old pods still serve", service: gateway, wanted: ["RB-001-pod-start-failures.md"]}
  - {system: kubernetes, problem: config_error, summary: "card-auth: 0 of 4 ready, CreateContainerConfigError", service: card-auth, wanted: ["RB-001-pod-start-failures.md"]}
  - {system: kubernetes, problem: bad_image, summary: "ledger: 0 of 3 ready, ImagePullBackOff", service: ledger, wanted: ["RB-001-pod-start-failures.md"]}
  - {system: kubernetes, problem: out_of_memory, summary: "fraud-scorer: 1 of 4 ready, CrashLoopBackOff (OOMKilled, exit code 137)", service: fraud-scorer, wanted: ["RB-002-memory-exhaustion.md"]}
  - {system: kafka, problem: consumer_lag, summary: "settlement-consumer: lag 64,115", service: settlement-consumer, wanted: ["RB-004-settlement-backlog.md"]}
  - {system: kafka, problem: stalled_consumer, shows_as: no_members, summary: "settlement-consumer: lag 210,500, no members", service: settlement-consumer, wanted: ["RB-004-settlement-backlog.md"]}
  - {system: kubernetes, problem: run_failed, summary: "eod-reconcile (CronJob): its last run failed 22 min ago (Error)", service: eod-reconcile, wanted: ["RB-006-reconciliation.md"]}
  - {system: kubernetes, problem: node_down, summary: "node ip-10-8-3-41: NotReady", service: ip-10-8-3-41, wanted: ["RB-007-worker-node-loss.md"]}
  - {system: prometheus, problem: alert_firing, summary: "AuthSuccessRateLow on pay/card-auth firing for 5 min", service: card-auth, wanted: ["RB-003-authorisation-degraded.md"]}
  - {system: prometheus, problem: alert_firing, summary: "HighP99Latency on pay/card-auth firing for 6 min", service: card-auth, wanted: ["RB-003-authorisation-degraded.md"]}
  - {system: prometheus, problem: alert_firing, summary: "HostDiskWillFillIn24Hours on ledger-db-1 firing for 30 min", service: node, host: ledger-db-1, wanted: ["RB-005-database-storage.md"]}
  - {system: prometheus, problem: alert_firing, summary: "ContainerMemoryNearLimit on pay/ledger firing for 14 min", service: ledger, wanted: ["RB-002-memory-exhaustion.md"]}
  - {system: prometheus, problem: alert_firing, summary: "PostgresqlDeadLocks on pay/ledger-db firing for 4 min", service: ledger-db, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "CoreDNSErrorsHigh firing for 10 min", wanted: []}
  - {system: kafka, problem: under_replicated_partitions, summary: "8 partitions under-replicated in settlements, refunds, broker 1 is down", wanted: []}
  - {system: elasticsearch, problem: no_master, summary: "cluster has no master, so it takes no writes", wanted: []}
