services: [payments-api, ledger, ledger-writer, card-auth, risk-scorer, risk-events, webhook-dispatcher, settlement-export, kyc-gateway, fx-rates, statement-builder, pgbouncer, kafka]
files:
  README.md: |
    # Money Movement on-call
    Each service has its own page under `services/`. Start there; anything shared is under `platform/`.
    Production access is through a time-limited grant: https://access.example.com/prod.

    ## Severity and who to tell
    SEV1: card authorisations or outbound payments are failing, or balances may be wrong. SEV2: delayed but correct.
    Page Compliance for every SEV1, as the regulatory reporting clock starts at classification.

    ## Handover
    Tuesdays at 10:00 in #mm-oncall. List open silences, paused consumers and anything scaled by hand.
  services/payments-api.md: |
    # payments-api
    Public REST API for creating payments. Tier 1, namespace `payments`. Depends on ledger, risk-scorer and pgbouncer.

    ## Releasing
    Merge to main, then approve the change ticket and sync in Argo CD. No releases between 15:30 and 17:00 UTC (scheme cut-off).

    ## Known failure modes

    ### Dies on boot
    Read `kubectl -n payments logs deploy/payments-api --previous`. Exit 1 with `Validate failed` is Flyway: the image and the schema disagree.
    Revert the release commit. Do not run `flyway repair` in production without the DBA on the call.

    ### Elevated 5xx
    Split by route and upstream on https://grafana.example.com/d/payments-api. 502s on `/v1/transfers` are usually the sponsor bank.
    If so, turn on the `queue_outbound` flag so that we accept payments and submit them later. Clients can retry safely with the same idempotency key.

    ### Duplicate payment reported by a merchant
    Compare the idempotency keys of the two requests. If they differ, the merchant sent two payments; hand over to Support.
  services/ledger.md: |
    # Ledger
    Double-entry source of truth. `ledger` serves reads; the `ledger-writer` group posts entries from `payments.authorised`.

    ## Postings are behind
    Customers see stale balances once ledger-writer is about 20k messages back.
    `kafka-consumer-groups.sh --bootstrap-server $BROKERS --describe --group ledger-writer`
    All partitions growing: scale up, to 12 replicas at most. One partition: look for a row lock on a hot account.
    NEVER reset offsets on this group. A skipped message is missing money.

    ## Debits and credits do not match
    `LedgerTrialBalanceNonZero` is always a SEV1. Stop payouts with `ledgerctl payouts pause` and call Finance Ops.
    Find the first bad journal with `ledgerctl verify --since 2h`. Correct with a reversing entry, never an UPDATE.

    ## Month-end close
    Finance locks the period on working day 2. Expect heavy reads on the replica that morning.
  services/card-auth.md: |
    # card-auth
    Answers authorisation requests from the card processor. We have 2 seconds before they stand in for us.

    ## Slow authorisations
    We page when p99 passes 800 ms. Open a slow trace; most of the time it is waiting on risk-scorer.
    Set `risk_mode=rules_only` to skip the model, and tell Fraud Ops that you did.

    ## Pods up but failing /readyz
    The probe needs a live HSM session. Look for `CKR_DEVICE_ERROR` in the logs and check the tunnel to the HSM provider.
    Do not restart pods that are still healthy, as they may not get a session back.

    ## Key ceremony
    Zone keys are rotated yearly by two custodians. This is never an on-call job.
  services/risk-scorer.md: |
    # risk-scorer
    Scores each transaction. The `risk-events` consumer group keeps its feature store current.

    ## Exit 137 after a model refresh
    Both the old and the new model are held in RAM during the swap, so a larger model can exceed the 4Gi limit.
    Pin `MODEL_VERSION` to the previous value, or raise the limit to 6Gi in `values-prod.yaml`.

    ## Promoting a model
    Run it in shadow for 48 hours and compare decline rates before changing the default.
  services/settlement.md: |
    # Settlement
    `settlement-export` runs at 01:30 UTC and uploads the day's file to the sponsor bank by SFTP.

    ## The file did not go out
    The bank's deadline is 06:00 UTC. Read the job log, and check `/inbound` on their server for a partial upload first.
    Then `kubectl -n payments create job --from=cronjob/settlement-export settlement-manual-$(date +%s)`.
    If it will not make 05:30, ask Treasury to request an extension.

    ## Bank holidays
    No file is due on TARGET closing days. The job exits 0 and the next file covers both days.
  platform/kafka.md: |
    # Kafka
    Strimzi, six brokers over three zones. RF 3, `min.insync.replicas=2`, all producers use `acks=all`.

    ## Losing a broker
    With one broker gone the ISR shrinks but writes continue. Check its pod and volume with `kubectl -n kafka get pods,pvc`.
    Hold all node drains until `kafka-topics.sh --describe --under-replicated-partitions` prints nothing.

    ## Partitions without a leader
    SEV1: producers to those partitions are failing. Bring back the broker that was last in sync.
    Unclean leader election loses acknowledged payments and needs the incident commander's approval.

    ## Group is empty or keeps rebalancing
    Empty means that the pods are down or cannot authenticate; check the KafkaUser secret.
    Constant rebalances mean a batch takes longer than `max.poll.interval.ms`. Halve `max.poll.records` and restart.

    ## Requesting a topic
    Open a PR with a KafkaTopic and its ACLs. Anything with cardholder data needs a PCI review.
  platform/kubernetes.md: |
    # Kubernetes
    EKS, managed through Argo CD. Changes made by hand are reverted within three minutes.

    ## Image will not pull
    Production only pulls from registry.example.com/prod. Check that the promote stage copied the tag over from staging, and rerun it if not.

    ## Missing secret or config key
    Pods sit in `CreateContainerConfigError` until External Secrets has synced. `kubectl describe externalsecret NAME` shows the Vault path it could not read.

    ## Pending pods
    Read the FailedScheduling event. The PCI node group is tainted and capped at nine nodes; ask #platform to raise the cap.

    ## Cluster upgrades
    Quarterly, one zone at a time. Platform cordons and drains the nodes and silences the related alerts.
  platform/postgres.md: |
    # Postgres

    ## Connection pool exhausted
    Run `SHOW POOLS;` on pgbouncer. If `cl_waiting` keeps rising, look in `pg_stat_activity` for sessions idle in transaction and end the oldest.
    Adding application pods makes this worse.

    ## Replica lag
    Usually a long Finance query is blocking replay. Cancel it, and send balance reads to the primary if the lag is over 30 s.

    ## Restore drill
    Once a quarter, restore to a point in time in the audit account and attach the output to the control ticket.
cases:
  - {system: kubernetes, problem: crash_loop, summary: "payments-api: CrashLoopBackOff (Error, exit code 1) in new pods. The rollout is stuck, and old pods still serve", service: payments-api, wanted: ["services/payments-api.md # Dies on boot"]}
  - {system: kubernetes, problem: out_of_memory, summary: "risk-scorer: 1 of 4 ready, CrashLoopBackOff (OOMKilled, exit code 137)", service: risk-scorer, wanted: ["services/risk-scorer.md # Exit 137 after a model refresh"]}
  - {system: kubernetes, problem: config_error, summary: "kyc-gateway: 0 of 2 ready, CreateContainerConfigError", service: kyc-gateway, wanted: ["platform/kubernetes.md # Missing secret or config key"]}
  - {system: kubernetes, problem: not_ready, summary: "card-auth: 0 of 6 ready, running but not ready", service: card-auth, wanted: ["services/card-auth.md # Pods up but failing /readyz"]}
  - {system: kubernetes, problem: run_failed, summary: "settlement-export (CronJob): its last run failed 9 min ago (Error)", service: settlement-export, wanted: ["services/settlement.md # The file did not go out"]}
  - {system: kafka, problem: consumer_lag, summary: "ledger-writer: lag 61,480", service: ledger-writer, wanted: ["services/ledger.md # Postings are behind"]}
  - {system: kafka, problem: stalled_consumer, shows_as: rebalancing, summary: "webhook-dispatcher: lag 132,900, rebalancing", service: webhook-dispatcher, wanted: ["platform/kafka.md # Group is empty or keeps rebalancing"]}
  - {system: kafka, problem: under_replicated_partitions, summary: "34 partitions under-replicated in payments.authorised, risk.features, broker 4 is down", wanted: ["platform/kafka.md # Losing a broker"]}
  - {system: kubernetes, problem: out_of_memory, summary: "fx-rates: 0 of 2 ready, CrashLoopBackOff (OOMKilled, exit code 137)", service: fx-rates, wanted: []}
  - {system: kubernetes, problem: node_pressure, summary: "node ip-10-42-7-118: Ready, DiskPressure", service: ip-10-42-7-118, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "LedgerTrialBalanceNonZero on payments/ledger firing for 2 min", service: ledger, wanted: ["services/ledger.md # Debits and credits do not match"]}
  - {system: prometheus, problem: alert_firing, summary: "HighErrorRate on payments/payments-api firing for 6 min", service: payments-api, wanted: ["services/payments-api.md # Elevated 5xx"]}
  - {system: prometheus, problem: alert_firing, summary: "CardAuthLatencyP99High on cards/card-auth firing for 4 min", service: card-auth, wanted: ["services/card-auth.md # Slow authorisations"]}
  - {system: prometheus, problem: alert_firing, summary: "PgBouncerClientsWaiting on data/pgbouncer firing for 7 min", service: pgbouncer, wanted: ["platform/postgres.md # Connection pool exhausted"]}
  - {system: prometheus, problem: alert_firing, summary: "CertManagerCertExpirySoon firing for 55 min", wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "KafkaOfflinePartitions firing for 3 min", wanted: ["platform/kafka.md # Partitions without a leader"]}
