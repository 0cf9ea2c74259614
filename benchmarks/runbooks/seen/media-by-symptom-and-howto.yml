services: [article-api, homepage-renderer, search-api, search-indexer, image-resizer, paywall, comments, recommendations, liveblog, video-transcoder, push-sender, newsletter-builder, sitemap-generator, cms-gateway, ad-config, identity, podcast-feed, elasticsearch]
files:
  index.md: |
    # Digital Platform support guide
    We run about sixty services from one Helm chart, so these pages go by what you see, not by service.
    `troubleshooting/` is for when something is broken and `how-to/` is for planned work. Owners are in https://backstage.example.com.

    ## Talking to the newsroom
    If readers or editors can notice it, post in #newsdesk-tech within ten minutes. Say what is affected, without jargon.
  troubleshooting/readers.md: |
    # Readers are having a bad time

    ## Why is the site slow?
    Look at the CDN hit ratio first. Below 90% the origin cannot keep up, and the cause is usually a purge-all or a new query parameter in the cache key.
    Turn on `serve_stale` and double homepage-renderer while the cache warms.

    ## Why are subscribers being locked out?
    paywall returns 5xx when the entitlement vendor times out. Switch on `paywall_fail_open` at https://flags.example.com.
    Free articles for an hour are cheaper than cancellations. Tell Subscriptions afterwards.

    ## Why are pictures missing?
    image-resizer gets OOMKilled when someone uploads a huge TIFF or GIF, and each retry takes down another pod.
    Take the last asset ID from the previous container's log, add it to `BLOCKED_ASSETS`, and ask the picture desk for a JPEG.

    ## Why can't I find a story we just published?
    search-indexer reads `content.published` and is normally seconds behind. If its backlog is growing, look for 429s from the bulk API and pause any reindex.
    For `cluster_block_exception`, see [the search cluster page](search-cluster.md).
  troubleshooting/services.md: |
    # A service is misbehaving
    This applies to anything on the shared chart. Start with `kubectl -n NAMESPACE describe pod POD`.

    ## It starts, then falls over
    The restart count climbs and Kubernetes backs off. `kubectl logs --previous` has the stack trace.
    If there was a release in the last hour, [roll back](../how-to/releases.md) first and debug later.

    ## It runs out of memory
    The chart's default is 512Mi. Node services need `--max-old-space-size` at about 75% of the limit.
    Doubling the limit overnight is fine; leave a ticket for the owning squad.

    ## The deploy never finishes
    After ten minutes the Deployment passes its progress deadline. The old pods keep serving, so there is no rush.
    Look at events on the newest ReplicaSet, and roll back if the reason is not plain.

    ## It won't scale up
    `FailedCreate ... exceeded quota` means that the squad has used its namespace allowance. Delete old preview environments, or raise it in `tenants/`.

    ## The autoscaler is at its ceiling
    Normal during a big story. If latency is rising too, raise `maxReplicas` by half and put it back the next day.

    ## Prometheus can't see it
    The chart expects `/metrics` on port 9102. If the pods are healthy but `up` is 0, check the port name and the NetworkPolicy.
  troubleshooting/search-cluster.md: |
    # The search cluster is unhappy
    Elasticsearch 8 with three dedicated masters and six data nodes. It holds `articles`, `archive` and `suggest`; all can be rebuilt from the CMS.

    ## What do the colours mean?
    Green: every shard is placed. Yellow: a spare copy is missing. Red: some data cannot be searched. Check with `GET _cluster/health`.

    ## Unassigned shards
    Ask `GET _cluster/allocation/explain` why, then go to the matching case.

    ### Primaries
    Search is returning partial results. Get the missing data node back if you can, then `POST _cluster/reroute?retry_failed=true`.
    If its volume is gone, [restore the index](../how-to/search-maintenance.md).

    ### Replicas only
    Readers are not affected. After a node restart this clears in about 30 minutes; follow it with `GET _cat/recovery?active_only`.
    If not, check whether someone left `cluster.routing.allocation.enable` on `primaries`.

    ## Indices have gone read-only
    At 95% disk on any data node Elasticsearch blocks writes. Find the node with `GET _cat/allocation?v`.
    Delete `articles-v*` indices with no alias, or grow the volume. The block lifts once usage falls under 90%.

    ## master_not_discovered_exception
    Two of the three es-master pods must be up to hold an election. Restore those pods and check port 9300 between them. Never wipe their volumes.

    ## Long GC pauses and circuit breakers
    Heap staying above 85% is usually a crawler paging deep into the archive. Cancel the searches through `_tasks` and rate-limit the client at the CDN.
  troubleshooting/editors.md: |
    # Editors are having a bad time

    ## The publish button spins
    cms-gateway is waiting on a slow webhook. Disable that subscriber in the admin panel and ask the desk to publish again.

    ## The morning newsletter didn't arrive
    newsletter-builder runs at 05:30. Before you rerun a failed job, check with the mail provider whether part of the list was sent; if it was, pass `--resume`.

    ## A push went out with a mistake
    It cannot be recalled. The duty editor decides whether to send a correction.
  how-to/releases.md: |
    # Releases

    ## Ship a change
    Merging to main sends 5% of traffic to a canary for ten minutes, and then the rest.

    ## Roll back
    `helm -n NAMESPACE rollback SERVICE`, then revert the commit so that the next merge does not ship it again.
  how-to/search-maintenance.md: |
    # Search maintenance

    ## Reindex after a mapping change
    Create `articles-vN+1`, run the backfill (four hours), compare counts and swap the alias. Make sure that there is disk for both copies.

    ## Restore from a snapshot
    Snapshots are hourly. Close the index, run `POST _snapshot/hourly/NAME/_restore` for it, and replay the last hour from the CMS.

    ## Rolling restart
    Limit allocation to primaries, restart one node, enable allocation and wait for green. Do the elected master last.
  how-to/big-nights.md: |
    # Elections and finals

    ## The day before
    Freeze releases, triple the minimum replicas of liveblog and article-api, and warn the CDN account team.

    ## The morning after
    Undo the scaling, lift the freeze and record peak traffic in the capacity sheet.
cases:
  - {system: elasticsearch, problem: red_cluster, summary: "cluster is red: 3 primary shards unavailable in articles-v42", wanted: ["troubleshooting/search-cluster.md # Unassigned shards", "troubleshooting/search-cluster.md # Primaries"]}
  - {system: elasticsearch, problem: yellow_cluster, summary: "cluster is yellow: 8 replica shards unavailable in archive", wanted: ["troubleshooting/search-cluster.md # Replicas only"]}
  - {system: elasticsearch, problem: no_master, summary: "cluster has no master, so it takes no writes", wanted: ["troubleshooting/search-cluster.md # master_not_discovered_exception"]}
  - {system: elasticsearch, problem: disk_watermark, summary: "es-data-5: disk 97% full, past the flood-stage watermark", wanted: ["troubleshooting/search-cluster.md # Indices have gone read-only"]}
  - {system: kubernetes, problem: out_of_memory, summary: "image-resizer: 2 of 8 ready, CrashLoopBackOff (OOMKilled, exit code 137)", service: image-resizer, wanted: ["troubleshooting/readers.md # Why are pictures missing?"]}
  - {system: kubernetes, problem: crash_loop, summary: "comments: 0 of 3 ready, CrashLoopBackOff (Error, exit code 1)", service: comments, wanted: ["troubleshooting/services.md # It starts, then falls over"]}
  - {system: kubernetes, problem: quota, summary: "liveblog: 6 of 14 ready, a quota keeps pods from being made", service: liveblog, wanted: ["troubleshooting/services.md # It won't scale up"]}
  - {system: kubernetes, problem: stuck_rollout, summary: "recommendations: 3 of 4 ready, ProgressDeadlineExceeded", service: recommendations, wanted: ["troubleshooting/services.md # The deploy never finishes"]}
  - {system: kubernetes, problem: run_failed, summary: "sitemap-generator (CronJob): its last run failed 17 min ago (Error)", service: sitemap-generator, wanted: []}
  - {system: kubernetes, problem: node_down, summary: "node gke-prod-web-7c1d-x9k2: NotReady", service: gke-prod-web-7c1d-x9k2, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "ElasticsearchHeapUsageTooHigh on search/elasticsearch firing for 11 min", service: elasticsearch, wanted: ["troubleshooting/search-cluster.md # Long GC pauses and circuit breakers"]}
  - {system: prometheus, problem: alert_firing, summary: "KubeHpaMaxedOut on content/article-api firing for 16 min", service: article-api, wanted: ["troubleshooting/services.md # The autoscaler is at its ceiling"]}
  - {system: prometheus, problem: alert_firing, summary: "CdnCacheHitRatioLow firing for 9 min", wanted: ["troubleshooting/readers.md # Why is the site slow?"]}
  - {system: prometheus, problem: alert_firing, summary: "Http5xxRateHigh on subscriptions/paywall firing for 4 min", service: paywall, wanted: ["troubleshooting/readers.md # Why are subscribers being locked out?"]}
  - {system: prometheus, problem: alert_firing, summary: "TranscodeQueueBacklog on video/video-transcoder firing for 25 min", service: video-transcoder, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "KubePodCrashLooping on audio/podcast-feed firing for 15 min", service: podcast-feed, wanted: ["troubleshooting/services.md # It starts, then falls over"]}
