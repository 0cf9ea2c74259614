services: [tracking-api, dispatch, route-planner, driver-gateway, eta-consumer, invoice-consumer, pgbouncer, manifest-export]
files:
  oncall-handbook.md: |
    # Delivery platform on-call handbook
    Everything for a shift, on one page so that you can search it. If you find something wrong at night, leave a note and fix it the next day.

    ## 1. Being on call
    Shifts run for a week from Tuesday 10:00. Acknowledge pages within five minutes.

    ### Handover
    Go through open incidents, active silences and planned maintenance with the next engineer. Notes go in #delivery-oncall.

    ### Severity levels
    SEV1: drivers cannot get routes or scan parcels. SEV2: tracking is down or more than 15 minutes late. SEV3: everything else.

    ### Who to call
    The secondary first, then the duty manager: https://oncall.example.com/delivery. Depot operations must hear of any SEV1 before 06:00.

    ## 2. Kubernetes
    Commands assume `kubectl config use-context prod` and the `delivery` namespace.

    ### 2.1 CrashLoopBackOff
    Read `kubectl logs POD --previous`. Most crashes follow a release or a flag change, so check #deploys and roll back (section 7) if the times match.
    For exit code 137 see 2.2.

    ### 2.2 Out of memory
    route-planner loads the whole road graph and needs about 6 GiB, more after a map update. Raise the limit and `-Xmx` together.
    For other services, save a heap profile before raising anything.

    ### 2.3 ErrImagePull and friends
    The registry deletes untagged images after 30 days, which bites when an old pod moves to a new node. Run the build for that commit again, or deploy the current release.

    ### 2.4 No room for pods
    `0/14 nodes are available: Insufficient cpu` means that the pool is at its maximum. Raise `max_nodes` in `infra/pools.tf`, or scale the simulator to zero to free space at once.

    ### 2.5 Namespace limits
    If replicas are missing and there are no Pending pods, look for `exceeded quota` in `kubectl describe rs`.
    `kubectl describe resourcequota` shows what is used up. On-call may raise it by 25%.

    ### 2.6 Sick nodes
    NotReady: wait five minutes for auto-repair, then drain the node and delete the VM.
    DiskPressure or MemoryPressure: cordon it, and find the heavy pod with `kubectl top pods -A` or the ephemeral storage panel before it is evicted onto another node.

    ## 3. Kafka
    Five brokers, replication factor 3, `min.insync.replicas=2`. Console: https://kafka-ui.example.com.

    ### 3.1 Consumers falling behind
    eta-consumer matters within minutes; invoice-consumer can be hours behind. Lag on one partition is a bad message or a busy depot, and lag on all is capacity.
    Scale to at most 24 replicas. If the group has no members, check its pods first. Never reset offsets for invoices.

    ### 3.2 A broker is down
    With one broker gone, partitions are under-replicated but still take writes. Check its disk, `systemctl start kafka`, and watch the ISR refill.
    Do not restart another broker until the count is back at zero.

    ### 3.3 Partitions without a leader
    Producers are failing, so this is a SEV1. Bring back the broker that was last in sync. Unclean leader election loses scans and needs the duty manager's consent.

    ### 3.4 Adding a topic
    Add it to `kafka/topics.yaml` with an owner and a retention period. Automatic creation is off.

    ## 4. Postgres
    A Patroni pair, pg-1 and pg-2, behind pgbouncer.

    ### 4.1 Running out of connections
    `SHOW POOLS;` on pgbouncer shows who is waiting. Terminate sessions that have been idle in transaction for over ten minutes. Leave `max_connections` alone.

    ### 4.2 Replica is behind
    Tracking pages read from the standby and will show old statuses. Check `pg_stat_replication`, and cancel long reporting queries that block replay.
    Above five minutes, set `READ_FROM_PRIMARY=true` on tracking-api.

    ### 4.3 Backups and restores
    pgBackRest takes a full backup on Sundays and a differential one each night. We rehearse a restore into staging monthly: https://wiki.example.com/restore-drill.

    ## 5. Elasticsearch
    Holds logs and the parcel lookup used by support. Deliveries continue without it.

    ### 5.1 Unassigned shards
    Red means that a primary is missing; yellow, only replicas. Run `GET _cluster/allocation/explain`.
    Once the lost node is back, `POST _cluster/reroute?retry_failed=true`.

    ### 5.2 Indices have gone read-only
    A data node has passed 95% disk, the flood stage. Delete the oldest `logs-*` indices until it is under 85%; the write block lifts by itself.

    ## 6. Application alerts

    ### ErrorBudgetBurn
    A service is failing requests fast enough to use its monthly budget in two days. Open https://grafana.example.com/d/slo, find the route, and compare with the last deploy.

    ### DriverSessionsDropped
    Connected handsets fell by a third in five minutes. If all are on one mobile carrier, tell the depots to use offline mode. Otherwise check the load balancer in front of driver-gateway.

    ### Certificates about to expire
    cert-manager renews 30 days ahead, so a warning means that renewal is failing. `kubectl describe challenge` usually shows a DNS permission error.

    ## 7. Routine work

    ### Rolling back
    `helm history SERVICE`, then `helm rollback SERVICE REVISION`. Lock the pipeline so that the next merge does not undo it.

    ### Silencing an alert
    `amtool silence add alertname=NAME --duration=2h --comment=TICKET`. No silence may outlast your shift.

    ### Writing the postmortem
    Due within five working days for SEV1 and SEV2. Template: https://wiki.example.com/postmortem.
cases:
  - {system: kubernetes, problem: crash_loop, summary: "dispatch: 1 of 4 ready, CrashLoopBackOff (Error, exit code 1)", service: dispatch, wanted: ["oncall-handbook.md # 2.1 CrashLoopBackOff"]}
  - {system: kubernetes, problem: unschedulable, summary: "route-planner: 3 of 6 ready, Unschedulable", service: route-planner, wanted: ["oncall-handbook.md # 2.4 No room for pods"]}
  - {system: kubernetes, problem: quota, summary: "tracking-api: 5 of 10 ready, a quota keeps pods from being made", service: tracking-api, wanted: ["oncall-handbook.md # 2.5 Namespace limits"]}
  - {system: kubernetes, problem: node_pressure, summary: "node worker-11: Ready, MemoryPressure", service: worker-11, wanted: ["oncall-handbook.md # 2.6 Sick nodes"]}
  - {system: kafka, problem: stalled_consumer, shows_as: no_members, summary: "eta-consumer: lag 131,500, no members", service: eta-consumer, wanted: ["oncall-handbook.md # 3.1 Consumers falling behind"]}
  - {system: kafka, problem: offline_partitions, summary: "4 partitions offline in parcel-scans", wanted: ["oncall-handbook.md # 3.3 Partitions without a leader"]}
  - {system: elasticsearch, problem: yellow_cluster, summary: "cluster is yellow: 7 replica shards unavailable in parcels", wanted: ["oncall-handbook.md # 5.1 Unassigned shards"]}
  - {system: elasticsearch, problem: disk_watermark, summary: "es-data-3: disk 97% full, past the flood-stage watermark", wanted: ["oncall-handbook.md # 5.2 Indices have gone read-only"]}
  - {system: elasticsearch, problem: no_master, summary: "cluster has no master, so it takes no writes", wanted: []}
  - {system: kubernetes, problem: run_failed, summary: "manifest-export (CronJob): its last run failed 21 min ago (Error)", service: manifest-export, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "ErrorBudgetBurn on delivery/tracking-api firing for 8 min", service: tracking-api, wanted: ["oncall-handbook.md # ErrorBudgetBurn"]}
  - {system: prometheus, problem: alert_firing, summary: "PostgresqlReplicationLag on pg-2 firing for 10 min", service: node, host: pg-2, wanted: ["oncall-handbook.md # 4.2 Replica is behind"]}
  - {system: prometheus, problem: alert_firing, summary: "KafkaUnderReplicatedPartitions firing for 5 min", wanted: ["oncall-handbook.md # 3.2 A broker is down"]}
  - {system: prometheus, problem: alert_firing, summary: "TLSCertExpiringSoon on delivery/driver-gateway firing for 47 min", service: driver-gateway, wanted: ["oncall-handbook.md # Certificates about to expire"]}
  - {system: prometheus, problem: alert_firing, summary: "PrometheusRuleFailures firing for 16 min", wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "NodeNetworkReceiveErrs on worker-4 firing for 32 min", service: node, host: worker-4, wanted: []}
