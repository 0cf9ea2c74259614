services: [storefront, search-api, listing-indexer, checkout, seller-payouts, image-resizer, messaging, recommendations, elasticsearch]
files:
  start-here.md: |
    # You got paged
    These pages are sorted by what buyers and sellers notice. Pick the closest complaint; it will send you to `under-the-hood/` if needed.
    ## First five minutes
    Ack, look at orders per minute on https://grafana.example.com/d/gmv, and check #deploys. If orders are down by a fifth, open an incident.
    ## Who to pull in
    Discovery owns search and Elasticsearch. Money owns checkout and payouts. Fraud and takedowns go to Trust & Safety at any hour.
  buyers/cant-find-things.md: |
    # Buyers can't find things
    ## Search is slow
    When search-api p99 goes over 800 ms, it's usually a scraper asking for page 400. Block it at the CDN, then `flags off search.rerank` to buy headroom.
    Seeing 429s from the cluster? Go to [rejections](../under-the-hood/elasticsearch.md#thread-pool-rejections).
    ## Lots of searches come back empty
    The zero-results rate is normally 4%. If it jumps, check that `GET _cat/aliases/listings` points to a full index, and revert today's synonyms change if there was one.
    ## Sold items still show, new ones don't
    listing-indexer is behind on the `listing-events` topic. Lag under 20,000 clears by itself; above that a big seller is probably bulk importing.
    `kubectl -n market scale deploy/listing-indexer --replicas=12` (there are 12 partitions, so more won't help). With no consumers in the group, restart the deployment.
  buyers/cant-pay.md: |
    # Buyers can't pay
    ## Cards are being declined
    Payment success rate below 85%: split by provider on the Money dashboard. If one is bad, `flags set psp.primary backup`. Thousands of tiny orders means card testing, so page Trust & Safety.
    ## Checkout shows "try again later"
    If checkout pods are Running but 0/1 ready, `/readyz` can't reach the stock reservation Redis. Check whether it has just failed over, then `kubectl -n market rollout restart deploy/checkout` to drop the old connections.
  sellers/listings-and-payouts.md: |
    # Sellers are complaining
    ## Photos are stuck on "processing"
    image-resizer runs out of memory on huge panoramas and gets OOMKilled over and over. Move the upload aside with `mkt images quarantine --oldest`; the rest drain in minutes.
    ## "Where is my money?"
    The seller-payouts CronJob runs at 06:00. If it failed, do NOT simply run it again, because part of the batch may have been sent.
    Run `mkt payouts reconcile --today`, then `mkt payouts resume` with someone from Money watching.
    ## Shop was suspended
    Not an engineering matter. Send them to https://help.example.com/appeals.
  under-the-hood/elasticsearch.md: |
    # Elasticsearch
    Three masters and nine data nodes over three zones. `listings-*` can be rebuilt from Postgres; `saved-searches` cannot.
    ## Reading the health colour
    ### Red
    A primary is missing, so some listings are invisible. `GET _cluster/allocation/explain` tells you which node held it. Get that node back if you can; otherwise restore the index from last night's snapshot.
    ### Yellow
    Replicas are unassigned and buyers notice nothing. Expect 20 minutes of this after a node restart. If it lasts, `POST _cluster/reroute?retry_failed=true`.
    ## master_not_discovered_exception
    Two of the three es-master pods must be up to hold an election. Until then writes fail, though searches may still work. Bring the pods back with their volumes, and never delete a master's PVC.
    ## Indices have gone read-only
    A data node passed flood stage (95% disk). Delete old `listings-v*` indices that have no alias, or grow the volume. The block lifts once usage is below the high watermark.
    ## Heap pressure and long GCs
    Above 85% heap for ten minutes, look for a giant facet aggregation in `GET _tasks?actions=*search&detailed` and cancel it. Don't raise the heap beyond 30 GB.
    ## Thread pool rejections
    `GET _cat/thread_pool/search,write?v` shows where. One hot node means uneven shards; all nodes means too much traffic, so pause any reindex.
  under-the-hood/pods.md: |
    # Pods misbehaving
    ## It keeps crashing
    `kubectl -n market logs POD -p`. If there was a deploy in the last hour, `mkt rollback SERVICE` and ask questions afterwards.
    ## It never gets a node
    Pending with FailedScheduling usually means our spot capacity was reclaimed. `mkt nodes ondemand +5` adds regular machines; take them away the next day.
  chores/reindexing.md: |
    # Full reindex
    ## Building the new index
    `mkt search reindex --to listings-vNN` takes three hours and needs 40% free disk. The cluster turns yellow when replicas are added at the end, which is expected.
    ## Swapping the alias
    Check that document counts agree within 0.1%, then `mkt search promote listings-vNN`. Keep the previous index for two days.
  chores/peak-season.md: |
    # Peak season
    ## Scaling ahead
    A week before Black Friday, double the minimum replicas of storefront, search-api and checkout, and add three data nodes.
    ## Code freeze
    From that Monday to the following Tuesday, only rollbacks and fixes approved by the incident lead go out.
cases:
  - {system: elasticsearch, problem: red_cluster, summary: "cluster is red: 3 primary shards unavailable in listings-v48", wanted: ["under-the-hood/elasticsearch.md # Red"]}
  - {system: elasticsearch, problem: yellow_cluster, summary: "cluster is yellow: 7 replica shards unavailable in saved-searches", wanted: ["under-the-hood/elasticsearch.md # Yellow"]}
  - {system: elasticsearch, problem: no_master, summary: "cluster has no master, so it takes no writes", wanted: ["under-the-hood/elasticsearch.md # master_not_discovered_exception"]}
  - {system: elasticsearch, problem: disk_watermark, summary: "es-data-6: disk 97% full, past the flood-stage watermark", wanted: ["under-the-hood/elasticsearch.md # Indices have gone read-only"]}
  - {system: kafka, problem: consumer_lag, summary: "listing-indexer: lag 264,900", service: listing-indexer, wanted: ["buyers/cant-find-things.md # Sold items still show, new ones don't"]}
  - {system: kubernetes, problem: not_ready, summary: "checkout: 0 of 6 ready, running but not ready", service: checkout, wanted: ["buyers/cant-pay.md # Checkout shows \"try again later\""]}
  - {system: kubernetes, problem: run_failed, summary: "seller-payouts (CronJob): its last run failed 8 min ago (Error)", service: seller-payouts, wanted: ["sellers/listings-and-payouts.md # \"Where is my money?\""]}
  - {system: kubernetes, problem: crash_loop, summary: "messaging: 0 of 3 ready, CrashLoopBackOff (Error, exit code 1)", service: messaging, wanted: ["under-the-hood/pods.md # It keeps crashing"]}
  - {system: kubernetes, problem: bad_image, summary: "recommendations: 0 of 2 ready, ImagePullBackOff", service: recommendations, wanted: []}
  - {system: kafka, problem: under_replicated_partitions, summary: "9 partitions under-replicated in listing-events, orders, broker 1 is down", wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "ElasticsearchHeapUsageTooHigh on search/elasticsearch firing for 11 min", service: elasticsearch, wanted: ["under-the-hood/elasticsearch.md # Heap pressure and long GCs"]}
  - {system: prometheus, problem: alert_firing, summary: "SearchLatencyP99High on market/search-api firing for 6 min", service: search-api, wanted: ["buyers/cant-find-things.md # Search is slow"]}
  - {system: prometheus, problem: alert_firing, summary: "ZeroResultsRateHigh on market/search-api firing for 16 min", service: search-api, wanted: ["buyers/cant-find-things.md # Lots of searches come back empty"]}
  - {system: prometheus, problem: alert_firing, summary: "PaymentSuccessRateLow on market/checkout firing for 5 min", service: checkout, wanted: ["buyers/cant-pay.md # Cards are being declined"]}
  - {system: prometheus, problem: alert_firing, summary: "PostgresReplicationLag firing for 9 min", wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "EmailBounceRateHigh on market/messaging firing for 32 min", service: messaging, wanted: []}
