services: [booking-api, payments, search-api, search-indexer, notifier, session-redis, settlement-export, partner-gateway]
files:
  README.md: |
    # Bookings team runbooks
    Start with the service's own page under `services/`. Anything that is the same for every workload is in [platform.md](platform.md).

    ## Contacts
    Cluster and network: #platform-help. Kafka and Elasticsearch: #data-infra. Refund questions: #finance-ops, office hours only.
  platform.md: |
    # Platform
    All services run in the `travel` namespace of `prod-eu`. Log in with `tsh kube login prod-eu`.

    ## Deploying and rolling back
    Merging to main deploys through Argo CD. To go back, revert the commit in the `deploy` repository; self-heal undoes changes made with kubectl.

    ## Pods keep restarting
    `kubectl -n travel logs POD --previous` shows why the last container died. If it started with a release, roll back first and investigate afterwards.
    Check the service's page too, since some have known causes.

    ## OOMKilled
    The container went over its memory limit. A steady climb on the graph is a leak; a spike is usually one large request.
    You may double the limit in `values-prod.yaml` without review during an incident.

    ## Image can't be pulled
    Check that the tag exists at https://registry.example.com. The deploy commit sometimes lands before the build has pushed.
    A 401 in the pod's events means that the pull secret needs refreshing: ask #platform-help.

    ## Missing Secret or ConfigMap
    The container is never created, and the events name the key that is absent. Run `kubectl -n travel get externalsecret` and look for SecretSyncedError.
    New keys have to be in Vault before the release that reads them.

    ## Pods stuck in Pending
    Karpenter should add a node within three minutes. If not, read the FailedScheduling event: usually the requests fit no instance type, or a volume is in another zone.

    ## Losing a node
    Cordon and drain a node that has been NotReady for over five minutes, then `kubectl delete nodeclaim NAME`. If it is more than two, page the platform team.
  services/booking-api.md: |
    # booking-api
    Creates and changes reservations. Depends on Postgres, session-redis and payments. Dashboard: https://grafana.example.com/d/booking.

    ## High 5xx rate
    Split the errors panel by upstream. If they come from payments, go to [that page](payments.md).
    If one hotel partner is responsible, switch it off with the `partner.<id>.enabled` flag.

    ## Slow responses
    p99 above 2 s nearly always means lock waits on `availability`. Find the blocker with `pg_blocking_pids()` and cancel it. More replicas make this worse.

    ## Crashes at startup after a release
    The app exits with code 1 when the schema is older than it expects. Look at `kubectl -n travel logs job/booking-migrate`, run the migration again, and the new pods recover.

    ## Running a migration by hand
    `make migrate ENV=prod` from the bastion. Build indexes concurrently, and never between 17:00 and 22:00.
  services/payments.md: |
    # payments
    Authorises and captures cards through the payment provider (PSP). Any outage is a SEV1.

    ## PSP timeouts
    Alert: `PaymentsProviderErrors`. Check https://status.psp.example.com. After five minutes, set `psp.route=secondary`.
    Do not replay captures yourself; the reconciler does so with the original idempotency keys.

    ## Readiness check failing
    `/ready` returns 503 until the pod has fetched its signing key from the HSM proxy. Check `kubectl -n security get pods -l app=hsm-proxy`. Restarting payments will not help.

    ## Settlement file not delivered
    The `settlement-export` CronJob uploads to the bank at 02:30. When it fails, the bank's SFTP server was usually in maintenance.
    Run it again before 07:00: `kubectl -n travel create job --from=cronjob/settlement-export settlement-retry`.

    ## Rotating the PSP key
    Every quarter: create a second key in the portal, store it in Vault, restart, and revoke the old one a day later.
  services/search.md: |
    # Search
    search-api answers queries from the `hotels` index in Elasticsearch. search-indexer keeps it current from the `inventory` topic.

    ## Results are stale
    The indexer is behind. Check its lag with `kafka-consumer-groups.sh --describe --group search-indexer`.
    Up to 100,000 is normal after a partner import. If it keeps growing, scale up to 12 replicas, one per partition.

    ## Cluster health is not green
    Ask `GET _cluster/allocation/explain` why. Yellow can wait for the morning.
    Red means that searches miss hotels: page #data-infra and point the alias at yesterday's index.

    ## Full reindex
    `bin/reindex --new-index` takes about 50 minutes and swaps the alias when done. Needed after any mapping change.
  services/notifier.md: |
    # notifier
    Reads `booking-events` and sends confirmation emails and texts.

    ## Backlog growing
    Lag with healthy pods means that the mail provider is rate limiting us; look for 429s in the logs. Pause marketing mail with `notifier.marketing=false` so that confirmations go first.

    ## Group is empty or keeps rebalancing
    A message that takes longer than `max.poll.interval.ms` gets the consumer thrown out, and then the next one.
    Find the offset in the logs, move it aside with `notifierctl dlq --partition P --offset N`, and restart the deployment.

    ## Resending a confirmation
    `notifierctl resend --booking REF`. Support can do the same from the admin site.
  services/session-redis.md: |
    # session-redis
    One primary and one replica, holding logins and baskets. Losing the data logs everyone out but loses no bookings.

    ## Memory near maxmemory
    Evictions start at 3 GB and users get logged out early. `redis-cli --bigkeys` usually finds baskets made by crawlers. Raise `maxmemory` only together with the pod's limit.

    ## Planned failover
    Before maintenance, run `redis-cli -p 26379 sentinel failover sessions`. Clients reconnect within ten seconds.
cases:
  - {system: kubernetes, problem: crash_loop, summary: "booking-api: CrashLoopBackOff (Error, exit code 1) in new pods. The rollout is stuck, and old pods still serve", service: booking-api, wanted: ["services/booking-api.md # Crashes at startup after a release"]}
  - {system: kubernetes, problem: crash_loop, summary: "partner-gateway: 0 of 2 ready, CrashLoopBackOff (Error, exit code 2)", service: partner-gateway, wanted: ["platform.md # Pods keep restarting"]}
  - {system: kubernetes, problem: out_of_memory, summary: "search-api: 1 of 3 ready, CrashLoopBackOff (OOMKilled, exit code 137)", service: search-api, wanted: ["platform.md # OOMKilled"]}
  - {system: kubernetes, problem: config_error, summary: "payments: 0 of 3 ready, CreateContainerConfigError", service: payments, wanted: ["platform.md # Missing Secret or ConfigMap"]}
  - {system: kubernetes, problem: not_ready, summary: "payments: 0 of 3 ready, running but not ready", service: payments, wanted: ["services/payments.md # Readiness check failing"]}
  - {system: kubernetes, problem: run_failed, summary: "settlement-export (CronJob): its last run failed 14 min ago (Error)", service: settlement-export, wanted: ["services/payments.md # Settlement file not delivered"]}
  - {system: kafka, problem: consumer_lag, summary: "search-indexer: lag 412,870", service: search-indexer, wanted: ["services/search.md # Results are stale"]}
  - {system: kafka, problem: stalled_consumer, shows_as: rebalancing, summary: "notifier: lag 23,400, rebalancing", service: notifier, wanted: ["services/notifier.md # Group is empty or keeps rebalancing"]}
  - {system: elasticsearch, problem: red_cluster, summary: "cluster is red: 2 primary shards unavailable in hotels", wanted: ["services/search.md # Cluster health is not green"]}
  - {system: kafka, problem: under_replicated_partitions, summary: "18 partitions under-replicated in booking-events, inventory, broker 3 is down", wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "HighErrorRate on travel/booking-api firing for 5 min", service: booking-api, wanted: ["services/booking-api.md # High 5xx rate"]}
  - {system: prometheus, problem: alert_firing, summary: "PaymentsProviderErrors on travel/payments firing for 3 min", service: payments, wanted: ["services/payments.md # PSP timeouts"]}
  - {system: prometheus, problem: alert_firing, summary: "RedisMemoryHigh on travel/session-redis firing for 22 min", service: session-redis, wanted: ["services/session-redis.md # Memory near maxmemory"]}
  - {system: prometheus, problem: alert_firing, summary: "KubeNodeNotReady on ip-10-8-3-44 firing for 6 min", service: node, host: ip-10-8-3-44, wanted: ["platform.md # Losing a node"]}
  - {system: prometheus, problem: alert_firing, summary: "HighLatencyP99 on travel/partner-gateway firing for 11 min", service: partner-gateway, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "CertManagerCertExpirySoon firing for 55 min", wanted: []}
