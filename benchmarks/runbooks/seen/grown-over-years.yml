services: [web, cms, thumbor, db, varnish, recs-api, clickstream-loader, paywall]
files:
  README.md: |
    # ops-docs
    Started by Web Ops, added to by Data and Subscriptions. The site and CMS still run under Compose on app-1 and app-2; newer things are on Kubernetes.
    ## Who owns what
    Web Ops: web, cms, thumbor, varnish, db. Data: Kafka, search, recs-api. Subscriptions: paywall. Rotas are at https://oncall.example.com.
  webops/docker_notes.md: |
    Docker notes
    ============

    Everything is in /srv/news. Use `docker compose`, the old binary is gone.

    container keeps bouncing
    ------------------------
    `docker compose logs --tail 100 NAME`. If it says Restarting right after a deploy, put the previous tag in `.env` and `up -d`.
    cms also does this when a stale pid file is left in `tmp/`.

    healthcheck failing
    -------------------
    `docker inspect --format '{{json .State.Health}}' NAME` shows the last five probes. Docker will NOT restart an unhealthy container for you.

    deploying
    ---------
    `./deploy.sh TAG` on app-1, check the front page, then app-2.
  webops/thumbor.md: |
    # Thumbor (image resizing)
    ## Known issues
    ### Huge GIFs
    One 200 MB animation uses all its RAM and the kernel kills the container. Find the last URL in the log, add it to the blacklist, and start thumbor again.
    ### Wrong crop
    Editors can set the focal point in the CMS. Not worth a page.
  webops/MISC.md: |
    # Misc fixes
    ## disk full on app boxes
    `docker system prune -f` and `journalctl --vacuum-size=500M`. Do NOT pass `--volumes`, uploads live there.
    ## varnish hit rate dropped
    Somebody is setting a cookie on article pages again. `varnishtop -i BerespHeader -I Set-Cookie` shows it. The origin survives about ten minutes of this.
    ## purge a page
    `./purge.sh https://www.example.com/PATH`
    ## ntp
    If the clock drifts, signed URLs get rejected. `chronyc tracking`, then `chronyc makestep`.
  data-team/pipeline-oncall.md: |
    # Data pipeline on-call guide
    Nothing here is worth waking for unless the Most Read box is stale.
    ## 1. Clickstream
    ### 1.1 Loader is behind
    Lag under 500,000 on clickstream-loader is normal during breaking news. Above that, check the warehouse's load queue before adding replicas.
    ### 1.2 Rebalance storms
    Members join and leave and nothing is committed. Scale to zero, wait a minute, and scale back up. Background: [the 2024 incident](../postmortems/2024-11-06-election-night.md).
    ### 1.3 Backfills
    `dp backfill --from DATE --to DATE`, outside office hours.
    ## 2. Search
    ### 2.1 Cluster status is not green
    Yellow can wait until morning. For red, find the index with `_cat/indices?health=red`; `articles` can be rebuilt from the CMS in 40 minutes with `dp reindex`.
    ### 2.2 Synonyms
    Edit `synonyms.txt` and reload the search analyzers.
  subscriptions/paywall-alerts.md: |
    # Paywall alerts
    The paywall fails open: when it is down, everyone reads for free.
    ## :rotating_light: PaywallEntitlementErrors
    **Meaning:** over 2% of entitlement checks fail.
    **Do:** check the billing provider's status page and set `ENTITLEMENT_CACHE_TTL=6h` until it recovers.
    ## :warning: PaywallWebhookBacklog
    **Meaning:** new subscribers have paid but have no access yet.
    **Do:** `subsctl webhooks replay --since 2h`.
  k8s-faq.md: |
    # Kubernetes FAQ
    ## How do I get access?
    Join the `k8s-prod` group and run `kubectl oidc-login`.
    ## Why does my deployment have fewer pods than I asked for?
    Look for `exceeded quota` in `kubectl describe rs`. Each namespace has a ResourceQuota; lower your requests or raise it in the `cluster-config` repo.
    ## Why is my pod crashing?
    `kubectl logs -p` nearly always says. `kubectl rollout undo` takes you back to the last version.
    ## Why does Prometheus say my service is down?
    It cannot scrape you. https://prometheus.example.com/targets shows the error for each target. The port must be named `metrics` and be allowed by your NetworkPolicy.
  old/nagios.md: |
    # Nagios checks (DEPRECATED)
    Nagios was switched off in 2021. Kept for reference only.
    ## check_disk CRITICAL
    Log in to the web host and delete old Apache logs from `/var/log/httpd`.
    ## check_http CRITICAL
    `service httpd restart`
  postmortems/2022-03-14-cms-outage.md: |
    # Postmortem: CMS unavailable, 14 March 2022
    ## Summary
    Editors could not publish for 52 minutes after the disk on app-1 filled with container logs.
    ## Timeline
    - 06:10 disk space alert fires and goes to an old mailbox
    - 06:41 db exits with code 1, cms starts restarting
    - 07:33 logs truncated, containers started
    ## Action items
    Cap container log size (done). Route host alerts to the pager (done).
  postmortems/2024-11-06-election-night.md: |
    # Election night: stale Most Read
    ## What happened
    Traffic was nine times normal. clickstream-loader timed out between polls and the group kept rebalancing, so lag reached 14 million. CPU on the brokers was high but not the cause.
    ## What we learned
    Adding replicas made it worse. We now use static membership and load test before planned events.
cases:
  - {system: docker, problem: restart_loop, summary: "news-cms-1: restarting, exited with code 1 12 s ago, 23 restarts", service: cms, wanted: ["webops/docker_notes.md # container keeps bouncing"]}
  - {system: docker, problem: unhealthy, summary: "news-web-1: up 9 h, unhealthy", service: web, wanted: ["webops/docker_notes.md # healthcheck failing"]}
  - {system: docker, problem: out_of_memory, summary: "news-thumbor-1: killed for lack of memory 3 min ago", service: thumbor, wanted: ["webops/thumbor.md # Huge GIFs"]}
  - {system: kafka, problem: stalled_consumer, shows_as: rebalancing, summary: "clickstream-loader: lag 2,340,000, rebalancing", service: clickstream-loader, wanted: ["data-team/pipeline-oncall.md # 1.2 Rebalance storms"]}
  - {system: elasticsearch, problem: red_cluster, summary: "cluster is red: 2 primary shards unavailable in articles", wanted: ["data-team/pipeline-oncall.md # 2.1 Cluster status is not green"]}
  - {system: kubernetes, problem: quota, summary: "recs-api: 3 of 8 ready, a quota keeps pods from being made", service: recs-api, wanted: ["k8s-faq.md # Why does my deployment have fewer pods than I asked for?"]}
  - {system: prometheus, problem: targets_down, summary: "job recs-api: 3 of 3 targets down", service: recs-api, wanted: ["k8s-faq.md # Why does Prometheus say my service is down?"]}
  - {system: kubernetes, problem: crash_loop, summary: "paywall: 0 of 3 ready, CrashLoopBackOff (Error, exit code 1)", service: paywall, wanted: ["k8s-faq.md # Why is my pod crashing?"]}
  - {system: prometheus, problem: alert_firing, summary: "HostOutOfDiskSpace on app-2 firing for 12 min", service: node, host: app-2, wanted: ["webops/MISC.md # disk full on app boxes"]}
  - {system: prometheus, problem: alert_firing, summary: "PaywallEntitlementErrors on subs/paywall firing for 5 min", service: paywall, wanted: ["subscriptions/paywall-alerts.md # :rotating_light: PaywallEntitlementErrors"]}
  - {system: prometheus, problem: alert_firing, summary: "VarnishCacheHitRatioLow firing for 8 min", wanted: ["webops/MISC.md # varnish hit rate dropped"]}
  - {system: prometheus, problem: alert_firing, summary: "NodeClockNotSynchronising on app-1 firing for 25 min", service: node, host: app-1, wanted: ["webops/MISC.md # ntp"]}
  - {system: prometheus, problem: alert_firing, summary: "HostHighCpuLoad on app-1 firing for 17 min", service: node, host: app-1, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "HostRaidDiskFailure on app-2 firing for 6 min", service: node, host: app-2, wanted: []}
  - {system: kubernetes, problem: node_pressure, summary: "node k8s-worker-5: Ready, MemoryPressure", service: k8s-worker-5, wanted: []}
  - {system: kafka, problem: offline_partitions, summary: "6 partitions offline in pageviews", wanted: []}
