services: [orders-api, search-api, catalog-indexer, invoice-consumer, notifier, postgres, rabbitmq, kafka, elasticsearch, pg-dump]
files:
  README.md: |
    # Platform runbooks
    One folder per technology. Commands assume the `prod` context and a shell on the bastion.
    ## Escalation
    Page platform-secondary after 30 minutes without progress, or at once if data may be lost. Rota: https://oncall.example.com/platform.
  kafka/brokers.md: |
    # Kafka brokers
    Five brokers over three zones. Topics have replication factor 3 and `min.insync.replicas=2`.
    ## ISR shrinking / URPs
    `kafka-topics.sh --bootstrap-server $BS --describe --under-replicated-partitions`
    If the same broker id is missing from every ISR, start that broker and let it catch up. If the ids vary, look for saturated disks or network.
    Do not restart a second broker until the count is back at zero.
    ## Partitions without a leader
    Producers get `LEADER_NOT_AVAILABLE`. List them with `--unavailable-partitions` and bring back the last broker that was in sync.
    Unclean leader election loses messages and needs the topic owner's agreement.
    ## Rolling restart
    One broker at a time, controller last. Wait for under-replicated partitions to reach 0 between brokers, then run a preferred leader election.
  kafka/consumers.md: |
    # Kafka consumers
    Start with `kafka-consumer-groups.sh --bootstrap-server $BS --describe --group GROUP`.
    ## Growing lag
    Lag on all partitions means too little capacity: scale up to the partition count (24). Lag on one partition is a hot key or a message that keeps failing.
    invoice-consumer is always behind on the first of the month and catches up by noon.
    ## Group is empty or keeps rebalancing
    State `Empty` means nothing is connected, so check the consumer's pods. Constant `PreparingRebalance` means a batch takes longer than `max.poll.interval.ms`; halve `max.poll.records` and redeploy.
    ## Resetting offsets
    Stop the group first. Run `--reset-offsets --to-datetime TIME --dry-run`, save the output, then repeat with `--execute`.
  elasticsearch/cluster-health.md: |
    # Elasticsearch cluster health
    Three dedicated masters and six data nodes. `GET _cat/health?v` gives the current colour.
    ## Unassigned shards
    `GET _cluster/allocation/explain` says why a shard has no home.
    ### Red
    A primary is missing and searches return partial results. Get the lost node back if you can; otherwise restore the index from the last snapshot.
    ### Yellow
    Only replicas are missing, which is normal for 20 minutes after a node restart. After that, `POST _cluster/reroute?retry_failed=true`.
    ## master_not_discovered_exception
    Two of the three master-eligible nodes must be up to hold an election. Check `es-master-0` to `2` and port 9300 between them. Never wipe their data directories.
  elasticsearch/capacity.md: |
    # Elasticsearch capacity
    ## Indices went read-only
    At 95% disk a node blocks writes to every index it holds (`cluster_block_exception`, flood stage). Check `GET _cat/allocation?v`, then delete the oldest `logs-*` indices or grow the volume.
    The block lifts once usage is under the high watermark.
    ## JVM pressure
    Heap over 85% brings long GC pauses and circuit breaker errors. Find heavy aggregations with `GET _tasks?actions=*search&detailed` and cancel them. Do not raise the heap past 30 GB.
    ## Snapshots
    SLM takes one every six hours and keeps 14 days. List them with `GET _cat/snapshots/main?v`.
  postgres/troubleshooting.md: |
    # Postgres troubleshooting
    Patroni runs one primary and two standbys behind PgBouncer.
    ## Out of connection slots
    Clients see `FATAL: sorry, too many clients already`. Group `pg_stat_activity` by `application_name` and `state`, and terminate sessions idle in transaction for over ten minutes.
    Raising `max_connections` needs a restart; fix the client's pool instead.
    ## Standby is behind
    Check `replay_lag` in `pg_stat_replication`. A long report on the standby or a bulk update on the primary is the usual cause. Past five minutes, take the standby out of the read pool.
    ## Locks and deadlocks
    Find the blocker with `pg_blocking_pids(pid)`. Cancel a migration that is waiting for an exclusive lock, since everything else queues behind it.
    ## WAL volume filling
    Look for an inactive slot in `pg_replication_slots` or a failing `archive_command`. Never delete from `pg_wal` by hand.
  postgres/backups.md: |
    # Postgres backups
    ## Schedule
    pgBackRest takes a full backup on Sundays. The `pg-dump` CronJob writes a logical dump at 02:00 UTC.
    ## If the dump did not finish
    Read `kubectl -n data logs job/JOB`. It is usually cancelled by a recovery conflict on the standby.
    Run it again with `kubectl -n data create job --from=cronjob/pg-dump pg-dump-manual`.
    ## Point-in-time restore
    Restore to a fresh instance: `pgbackrest --stanza=main --type=time --target=TIME restore`. Allow 90 minutes.
  rabbitmq/operations.md: |
    # RabbitMQ
    Three nodes with quorum queues. Management UI: https://rabbit.example.com.
    ## Queue backlog
    `rabbitmqctl list_queues name messages_ready consumers`. With no consumers, restart notifier; with slow ones, scale it. Do not purge `email.outbound`.
    ## Publishers blocked
    A node over its memory high watermark or under its free disk limit raises an alarm and blocks all publishing. `rabbitmq-diagnostics alarms` says which. Drain the longest queue to release it.
    ## Network partition
    We use `pause_minority`. If `rabbitmqctl cluster_status` still lists partitions after the network recovers, restart the minority node.
  kubernetes/workloads.md: |
    # Kubernetes workloads
    Begin with `kubectl describe pod` and read the events at the bottom.
    ## CrashLoopBackOff
    `kubectl logs POD --previous` shows why the process quit. If it began with a release, `helm rollback`. For exit code 137 see the next section.
    ## OOMKilled
    Compare the working set with the limit. You may raise the limit by half in the values file; JVM services also need `MaxRAMPercentage` at 75 or less.
    ## Image cannot be pulled
    Check that the tag exists at registry.example.com and that `regcred` is in the namespace.
    ## Pods stay Pending
    `Insufficient cpu` means the node group is at its maximum. A volume node affinity conflict means the disk is in a zone with no spare node.
  kubernetes/nodes.md: |
    # Kubernetes nodes
    ## Kubelet stopped posting status
    The node shows NotReady and its pods are evicted after five minutes. Cordon it and terminate the instance; the group replaces it.
    ## Upgrading a node group
    Drain one node at a time with `kubectl drain NODE --ignore-daemonsets`. Disruption budgets on Kafka and Elasticsearch make this slow on purpose.
cases:
  - {system: kafka, problem: under_replicated_partitions, summary: "31 partitions under-replicated in orders, invoices, broker 4 is down", wanted: ["kafka/brokers.md # ISR shrinking / URPs"]}
  - {system: kafka, problem: offline_partitions, summary: "2 partitions offline in invoices", wanted: ["kafka/brokers.md # Partitions without a leader"]}
  - {system: kafka, problem: stalled_consumer, shows_as: no_members, summary: "invoice-consumer: lag 72,400, no members", service: invoice-consumer, wanted: ["kafka/consumers.md # Group is empty or keeps rebalancing"]}
  - {system: kafka, problem: consumer_lag, summary: "catalog-indexer: lag 153,870", service: catalog-indexer, wanted: ["kafka/consumers.md # Growing lag"]}
  - {system: elasticsearch, problem: red_cluster, summary: "cluster is red: 1 primary shard unavailable in catalog-v7", wanted: ["elasticsearch/cluster-health.md # Red"]}
  - {system: elasticsearch, problem: disk_watermark, summary: "es-data-5: disk 97% full, past the flood-stage watermark", wanted: ["elasticsearch/capacity.md # Indices went read-only"]}
  - {system: kubernetes, problem: out_of_memory, summary: "search-api: 1 of 3 ready, CrashLoopBackOff (OOMKilled, exit code 137)", service: search-api, wanted: ["kubernetes/workloads.md # OOMKilled"]}
  - {system: kubernetes, problem: run_failed, summary: "pg-dump (CronJob): its last run failed 18 min ago (Error)", service: pg-dump, wanted: ["postgres/backups.md # If the dump did not finish"]}
  - {system: prometheus, problem: alert_firing, summary: "PostgresqlTooManyConnections on data/postgres firing for 6 min", service: postgres, wanted: ["postgres/troubleshooting.md # Out of connection slots"]}
  - {system: prometheus, problem: alert_firing, summary: "PostgresqlReplicationLag on data/postgres firing for 11 min", service: postgres, wanted: ["postgres/troubleshooting.md # Standby is behind"]}
  - {system: prometheus, problem: alert_firing, summary: "RabbitmqMemoryHigh on data/rabbitmq firing for 4 min", service: rabbitmq, wanted: ["rabbitmq/operations.md # Publishers blocked"]}
  - {system: prometheus, problem: alert_firing, summary: "ElasticsearchHeapUsageTooHigh firing for 9 min", wanted: ["elasticsearch/capacity.md # JVM pressure"]}
  - {system: prometheus, problem: alert_firing, summary: "HostClockSkew on kafka-2 firing for 15 min", service: node, host: kafka-2, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "CertManagerCertExpirySoon firing for 60 min", wanted: []}
  - {system: kubernetes, problem: quota, summary: "orders-api: 4 of 8 ready, a quota keeps pods from being made", service: orders-api, wanted: []}
  - {system: kubernetes, problem: node_down, summary: "node ip-10-2-14-88: NotReady", service: ip-10-2-14-88, wanted: ["kubernetes/nodes.md # Kubelet stopped posting status"]}
