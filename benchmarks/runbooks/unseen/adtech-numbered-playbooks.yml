services: [bidder, pixel-collector, budget-pacer, impression-joiner, clickhouse-sink, segment-builder, fraud-scorer, kafka, kafka-connect, schema-registry, aerospike]
files:
  playbooks/index.md: |
    # Streaming playbooks
    One numbered playbook for each failure we have had twice. Copy the template and take the next number.
    Money first: protect pacing, then billing events, then reporting.
    ## Clusters and topics
    `events-use1` has nine brokers, RF 3, `min.insync.replicas=2`. Topics: bids (6 h retention), wins, impressions and clicks (72 h).
    `$BS` is set on the toolbox host. UI: https://kafka-ui.example.com.
    ## Who to call
    Brokers: Data Platform. Bidder and pacing: RTB. Advertiser or exchange communications: Ad Ops duty manager.
  playbooks/PB-001-consumer-falling-behind.md: |
    # PB-001: Consumer falling behind
    ## Symptoms
    Lag grows for ten minutes or more while the group is Stable. Reports look stale. For budget-pacer use PB-002 instead.
    ## Diagnosis
    `kafka-consumer-groups.sh --bootstrap-server $BS --describe --group <group>`
    Lag on one partition is a hot campaign key. Lag on all of them is capacity or a slow sink.
    ## Mitigation
    Scale up to the partition count, no further. For clickhouse-sink, increase the batch size instead.
    Never skip offsets on impressions or clicks: we invoice from them.
  playbooks/PB-002-overspend.md: |
    # PB-002: Overspend risk from stale pacing
    ## Symptoms
    budget-pacer lag above 20,000 on wins, or `PacingDataStale`. Bidders keep buying for campaigns whose budget has gone, at our cost.
    ## Mitigation
    Run `rtbctl throttle --global 25` straight away, then scale budget-pacer to 48. Lift the throttle when spend data is under 30 s old.
    ## Follow-up
    Export https://reports.example.com/overdelivery for Finance. Anything above $5,000 needs a postmortem.
  playbooks/PB-003-group-not-consuming.md: |
    # PB-003: Group not consuming
    ## Endless rebalances
    The group stays in PreparingRebalance and logs show `CommitFailedException`. A batch is taking longer than `max.poll.interval.ms`.
    Halve `max.poll.records` and pause the autoscaler, as every new pod starts another round.
    ## Group is Empty
    No active members: the app was scaled to zero or all its threads have died. Look for `SerializationException` at the same offset on each start.
    Move that record with `streamctl quarantine <group> <partition> <offset>` and restart.
  playbooks/PB-004-broker-loss.md: |
    # PB-004: Broker loss
    ## One broker out, ISR shrunk
    URP count is above zero but producers are fine. Check `systemctl status kafka` and the NVMe mounts, and start the broker.
    Catch-up takes about 40 minutes. Restart no other broker until then.
    ## Partitions without a leader
    SEV1. List them with `kafka-topics.sh --bootstrap-server $BS --describe --unavailable-partitions` and bring back the last in-sync broker.
    Unclean election is allowed on bids only. Collectors spool to disk for about an hour.
    ## After recovery
    Run a preferred leader election and check that Cruise Control shows even load.
  playbooks/PB-005-log-dirs-filling.md: |
    # PB-005: Broker log dirs filling up
    ## Symptoms
    `/data/kafka` has less than 15% free, typically during live sport or Black Friday. A broker shuts down when the disk is full.
    ## Mitigation
    Cut bids to two hours: `kafka-configs.sh --bootstrap-server $BS --alter --topic bids --add-config retention.ms=7200000`.
    Never delete segment files yourself. Put retention back the next day.
  playbooks/PB-006-exchange-timeouts.md: |
    # PB-006: Exchange timeouts
    ## Symptoms
    Bid response p99 is over 80 ms and exchanges begin cutting our QPS.
    ## Diagnosis
    On https://grafana.example.com/d/rtb compare profile lookup time, model inference time and GC pauses. If just one exchange is hit, suspect peering.
    ## Mitigation
    `rtbctl shed --tier low` drops low-value inventory. If Aerospike is slow, `rtbctl profiles off` bids on context alone.
  playbooks/PB-007-connect.md: |
    # PB-007: S3 archive connector stopped
    ## Symptoms
    A Kafka Connect task is in state FAILED and hourly folders are missing from the lake. Tasks do not restart themselves.
    ## Mitigation
    Read the trace at `$CONNECT/connectors/s3-archive/status`, then `curl -X POST "$CONNECT/connectors/s3-archive/restart?includeTasks=true&onlyFailed=true"`.
  playbooks/PB-008-joiner-state.md: |
    # PB-008: impression-joiner killed for memory
    ## Cause
    RocksDB allocates off-heap, so pods are OOMKilled while JVM graphs look healthy. It happens when few pods hold too many partitions.
    ## Mitigation
    Go back to at least 12 replicas and set `ROCKSDB_CACHE_MB=2048`. Do not raise `-Xmx`. Restoring state takes 15 minutes.
  howto/routine-changes.md: |
    # Routine changes
    ## Creating a topic
    Open a PR against `topics.yaml` with owner, partitions and retention. Adding partitions to a joined topic breaks co-partitioning, so ask first.
    ## Rolling the brokers
    `ansible-playbook kafka-roll.yml` waits for zero under-replicated partitions between brokers. Silence lag alerts for the window. Frozen from November to January.
    ## Rewinding a group for backfill
    Stop the consumer so that the group has no members, then use `--reset-offsets --to-datetime`, with `--dry-run` first.
    ## Evolving a schema
    Subjects are BACKWARD compatible. Give new fields defaults and deploy consumers before producers.
cases:
  - {system: kafka, problem: consumer_lag, summary: "clickhouse-sink: lag 4,812,330", service: clickhouse-sink, wanted: ["playbooks/PB-001-consumer-falling-behind.md"]}
  - {system: kafka, problem: consumer_lag, summary: "budget-pacer: lag 186,400", service: budget-pacer, wanted: ["playbooks/PB-002-overspend.md # Symptoms", "playbooks/PB-002-overspend.md # Mitigation"]}
  - {system: kafka, problem: consumer_lag, summary: "impression-joiner: lag 731,905", service: impression-joiner, wanted: ["playbooks/PB-001-consumer-falling-behind.md"]}
  - {system: kafka, problem: stalled_consumer, shows_as: rebalancing, summary: "segment-builder: lag 2,050,000, rebalancing", service: segment-builder, wanted: ["playbooks/PB-003-group-not-consuming.md # Endless rebalances"]}
  - {system: kafka, problem: stalled_consumer, shows_as: no_members, summary: "fraud-scorer: lag 940,112, no members", service: fraud-scorer, wanted: ["playbooks/PB-003-group-not-consuming.md # Group is Empty"]}
  - {system: kafka, problem: under_replicated_partitions, summary: "164 partitions under-replicated in bids, impressions, broker 7 is down", wanted: ["playbooks/PB-004-broker-loss.md # One broker out, ISR shrunk"]}
  - {system: kafka, problem: offline_partitions, summary: "6 partitions offline in clicks", wanted: ["playbooks/PB-004-broker-loss.md # Partitions without a leader"]}
  - {system: kubernetes, problem: out_of_memory, summary: "impression-joiner: 5 of 8 ready, CrashLoopBackOff (OOMKilled, exit code 137)", service: impression-joiner, wanted: ["playbooks/PB-008-joiner-state.md"]}
  - {system: kubernetes, problem: bad_image, summary: "bidder: 0 of 12 ready, ImagePullBackOff", service: bidder, wanted: []}
  - {system: prometheus, problem: targets_down, summary: "job schema-registry: 2 of 3 targets down", service: schema-registry, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "PacingDataStale on rtb/budget-pacer firing for 2 min", service: budget-pacer, wanted: ["playbooks/PB-002-overspend.md # Symptoms", "playbooks/PB-002-overspend.md # Mitigation"]}
  - {system: prometheus, problem: alert_firing, summary: "BidLatencyP99High on rtb/bidder firing for 7 min", service: bidder, wanted: ["playbooks/PB-006-exchange-timeouts.md"]}
  - {system: prometheus, problem: alert_firing, summary: "HostOutOfDiskSpace on kafka-4 firing for 14 min", service: node, host: kafka-4, wanted: ["playbooks/PB-005-log-dirs-filling.md"]}
  - {system: prometheus, problem: alert_firing, summary: "KafkaConnectTaskFailed on data/kafka-connect firing for 10 min", service: kafka-connect, wanted: ["playbooks/PB-007-connect.md"]}
  - {system: prometheus, problem: alert_firing, summary: "AerospikeNamespaceStopWrites on rtb/aerospike firing for 3 min", service: aerospike, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "HostConntrackLimit on edge-11 firing for 8 min", service: node, host: edge-11, wanted: []}
