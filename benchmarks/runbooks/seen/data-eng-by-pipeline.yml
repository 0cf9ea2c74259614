services: [clickstream-sink, sessionizer, orders-cdc-sink, kafka-connect, schema-registry, airflow-scheduler, airflow-worker, dbt-nightly, finance-export, product-indexer, trino-worker, superset]
files:
  index.md: |
    # Data engineering on-call
    One page for each pipeline, with the shared systems under `infra/`. Late data is better than wrong data: never skip offsets to clear a page.
    ## Tiers
    Tier 1 (orders, finance) pages at any hour. Tier 2 (clickstream, search) pages from 07:00 to 22:00.
    Tell #data-consumers when a table will miss its SLA.
  pipelines/clickstream.md: |
    # Clickstream
    Topic `events.raw` (48 partitions) feeds `clickstream-sink`, which writes Iceberg, and `sessionizer`, a Flink job.
    ## Known failure modes
    ### Sink falls behind
    Up to 200k messages is normal in the evening. Above that, check for a marketing campaign and add replicas, to at most 48.
    Retention is 72 hours, so there is time. Lag on one partition only is usually a crawler with a single session ID.
    ### Group never settles
    A slow flush overruns `max.poll.interval.ms`, the member is thrown out, and clickstream-sink rebalances over and over without committing.
    Halve `max.poll.records` and restart all the pods together. More replicas make it worse.
    ### Checkpoints time out
    Look for backpressure on the sessionizer at https://flink.example.com. If state is over 300 GB, restart from the last savepoint with more task managers.
    ## Replaying a day
    Stop the sink, run `dp offsets reset clickstream-sink --to <time>`, and start it again. Rows are deduplicated on `event_id`.
  pipelines/orders-cdc.md: |
    # Orders CDC
    Debezium reads the orders database into `cdc.orders`; `orders-cdc-sink` merges that into the warehouse. Both run on Kafka Connect. Tier 1.
    ## Known failure modes
    ### Task in FAILED state
    Connect doesn't restart failed tasks, so the group is left empty and nothing is consumed.
    Read the trace from `GET /connectors/<name>/status`, then `POST /connectors/<name>/restart?includeTasks=true&onlyFailed=true`.
    ### WAL piling up on the source
    While Debezium is stopped or slow, its replication slot holds WAL on the production primary. Check `pg_replication_slots`.
    Get the connector going. At 200 GB page the DBAs; dropping the slot costs us a full snapshot.
    ### Upstream changed a column
    The registry answers 409 for an incompatible schema. Ask the orders team to revert. Don't set compatibility to NONE.
    ## Adding a table
    Add it to `table.include.list` and to the publication, then signal an incremental snapshot.
  pipelines/warehouse-build.md: |
    # Warehouse build
    The `dbt-nightly` CronJob starts at 01:30 UTC. Marts are due at 06:00.
    ## Morning after a red run
    Find the first failing model in `kubectl -n data logs job/<job>`. For a timeout, `dp dbt retry` resumes from there.
    For a failed test, leave yesterday's marts in place and contact the model's owner.
    ## Stale tables
    Freshness checks fire when a mart is more than 26 hours old. `dbt source freshness` tells you whether the build or an input is late.
    Put a banner on the affected dashboards.
    ## Backfills
    `dp backfill <model> --from <date> --to <date>`, a month at a time and outside office hours.
  pipelines/finance-export.md: |
    # Finance export
    Sends the previous day's settlements to the ERP by SFTP at 06:30 UTC.
    ## If the file didn't go
    Check the remote `/inbound` folder before rerunning, because a second copy gets booked twice.
    If it's not there: `kubectl -n data create job --from=cronjob/finance-export finance-export-manual`. Tell Finance if it'll be after 09:00.
    ## Month end
    No changes to this job or its models from the 28th to the 3rd.
  pipelines/search-feed.md: |
    # Search feed
    `product-indexer` copies the product mart into the Search team's Elasticsearch cluster. They run the cluster; we only write to it.
    ## Full reindex
    `dp reindex products` builds a new index and swaps the alias, in about 40 minutes.
    ## Rejected documents
    Mapping errors go to `products.dlq`. Fix the transform, then `dp dlq replay products`.
  infra/kafka.md: |
    # Kafka
    Six brokers in three zones, replication factor 3, `min.insync.replicas=2`.
    ## Losing one broker
    ISRs shrink but producers carry on. List what is affected with `kafka-topics.sh --describe --under-replicated-partitions`.
    Start the broker again and let it catch up. Touch no other broker until the count is zero.
    ## Partitions without a leader
    Reads and writes to them fail, so declare an incident. Bring back the broker that was last in sync.
    Unclean election loses data: acceptable for `events.raw`, never for `cdc.*`.
    ## Log volume filling
    Use `kafka-log-dirs.sh` to find the topic. Cut `events.raw` retention to 24 hours if its consumers are caught up, then grow the disk.
    Never delete segment files by hand.
    ## Rolling restarts
    One broker at a time, controller last, waiting for no under-replicated partitions between each.
  infra/airflow.md: |
    # Airflow
    Runs the vendor imports and table maintenance. UI at https://airflow.example.com.
    ## Nothing is being scheduled
    The UI warns that the last heartbeat was minutes ago, and the scheduler fails its health check.
    Look for a DAG that makes network calls at import time, then `kubectl -n data rollout restart deploy/airflow-scheduler`.
    ## Tasks die with SIGKILL
    Somebody loaded a whole file into pandas and took the worker past its 8 GiB limit. Retries will take down the other workers too.
    Pause the DAG and move the task to the `highmem` queue.
    ## Upgrading
    Pause all DAGs, snapshot the metadata database, run `airflow db migrate`, and bump the chart.
cases:
  - {system: kafka, problem: consumer_lag, summary: "clickstream-sink: lag 1,840,332", service: clickstream-sink, wanted: ["pipelines/clickstream.md # Sink falls behind"]}
  - {system: kafka, problem: stalled_consumer, shows_as: rebalancing, summary: "clickstream-sink: lag 612,050, rebalancing", service: clickstream-sink, wanted: ["pipelines/clickstream.md # Group never settles"]}
  - {system: kafka, problem: stalled_consumer, shows_as: no_members, summary: "orders-cdc-sink: lag 58,117, no members", service: orders-cdc-sink, wanted: ["pipelines/orders-cdc.md # Task in FAILED state"]}
  - {system: kafka, problem: under_replicated_partitions, summary: "31 partitions under-replicated in events.raw, cdc.orders, broker 4 is down", wanted: ["infra/kafka.md # Losing one broker"]}
  - {system: kafka, problem: offline_partitions, summary: "2 partitions offline in cdc.orders", wanted: ["infra/kafka.md # Partitions without a leader"]}
  - {system: kubernetes, problem: run_failed, summary: "dbt-nightly (CronJob): its last run failed 25 min ago (Error)", service: dbt-nightly, wanted: ["pipelines/warehouse-build.md # Morning after a red run"]}
  - {system: kubernetes, problem: run_failed, summary: "finance-export (CronJob): its last run failed 7 min ago (Error)", service: finance-export, wanted: ["pipelines/finance-export.md # If the file didn't go"]}
  - {system: kubernetes, problem: out_of_memory, summary: "airflow-worker: 2 of 4 ready, CrashLoopBackOff (OOMKilled, exit code 137)", service: airflow-worker, wanted: ["infra/airflow.md # Tasks die with SIGKILL"]}
  - {system: kubernetes, problem: bad_image, summary: "kafka-connect: 2 of 3 ready, ImagePullBackOff", service: kafka-connect, wanted: []}
  - {system: elasticsearch, problem: yellow_cluster, summary: "cluster is yellow: 4 replica shards unavailable in products", wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "AirflowSchedulerHeartbeatMissing on data/airflow-scheduler firing for 9 min", service: airflow-scheduler, wanted: ["infra/airflow.md # Nothing is being scheduled"]}
  - {system: prometheus, problem: alert_firing, summary: "PostgresReplicationSlotLagHigh firing for 20 min", wanted: ["pipelines/orders-cdc.md # WAL piling up on the source"]}
  - {system: prometheus, problem: alert_firing, summary: "FlinkCheckpointsFailing on streaming/sessionizer firing for 13 min", service: sessionizer, wanted: ["pipelines/clickstream.md # Checkpoints time out"]}
  - {system: prometheus, problem: alert_firing, summary: "NodeFilesystemSpaceFillingUp on kafka-3 firing for 32 min", service: node, host: kafka-3, wanted: ["infra/kafka.md # Log volume filling"]}
  - {system: prometheus, problem: alert_firing, summary: "MartFreshnessSLABreached firing for 30 min", wanted: ["pipelines/warehouse-build.md # Stale tables"]}
  - {system: prometheus, problem: alert_firing, summary: "TrinoQueuedQueriesHigh on data/trino-worker firing for 10 min", service: trino-worker, wanted: []}
