services: [booking-web, booking-api, availability, mailer, calendar-sync, reminder-sender, redis, mysql]
files:
  index.md: |
    ---
    title: On-call home
    space: OPS
    page_id: 40112
    ---
    # On-call home
    Welcome! Pick the page that sounds most like what you are seeing.
    ## Pages in this space
    - [The site is misbehaving](The-site-is-misbehaving.md): slowness, errors, browser warnings
    - [An app will not run](An-app-will-not-run.md): crashes, restarts, memory
    - [Releases](Releases.md) and [Servers](Servers.md)
    - [Database and cache](Database-and-cache.md), [Background work](Background-work.md)
    - [Being on call](Being-on-call.md)
  The-site-is-misbehaving.md: |
    ---
    title: The site is misbehaving
    labels: [customer-facing, troubleshooting]
    last_modified: 2026-03-09
    ---
    [Home](index.md) > Troubleshooting

    ## Pages take ages to load
    Open the [response time dashboard](https://grafana.example.com/d/rt) and see which service's p95 rose first. It is nearly always availability waiting on the database.
    Turning off the `suggest-nearby` flag buys time.
    ## Customers see "Something went wrong"
    That is our page for any 5xx response. Look at the newest errors in Sentry for booking-api. If they started within an hour of a release, undo the release before digging further.
    ## Browsers say the connection is not private
    The TLS certificate has run out or is about to. It should renew 30 days ahead; `kubectl describe certificate -n edge` says why it did not.
    ## One customer cannot log in
    Not an on-call matter. Send it to the support queue.
  An-app-will-not-run.md: |
    ---
    title: An app will not run
    labels: [kubernetes, troubleshooting]
    last_modified: 2026-05-21
    ---
    [Home](index.md) > Troubleshooting

    > **Info:** you need the VPN for everything on this page.

    ## It starts, dies and starts again
    The restart count keeps climbing. Read the last words of the previous attempt with `kubectl logs --previous`. A failed migration or a bad setting is the common reason.
    ## It keeps running out of memory
    The pod is killed with no error in its own log, and `describe` shows code 137. Give it another 512Mi in `values-prod.yaml` and tell the owning squad.
    ## It is running but gets no traffic
    The READY column says 0/1 because `/healthz` is failing. That check touches MySQL and Redis, so call it from inside the pod to see which one it complains about.
    ## It says a secret or setting is missing
    The container is never created and the events say `couldn't find key` or `secret not found`. Add the value in Vault and wait a minute for it to sync.
    ## It is waiting for somewhere to run
    The pod sits in Pending because no machine has room. A new one normally arrives within five minutes; if not, raise the pool's maximum size.
  Releases.md: |
    ---
    title: Releases
    labels: [how-to]
    last_modified: 2025-11-30
    ---
    ## How we release
    Merging to main builds an image and Argo CD rolls it out. No releases after 15:00 on Fridays.
    ## The new version cannot be downloaded
    Kubernetes tries to pull an image that CI never pushed. Check the build at https://ci.example.com and run the publish step again.
    ## The release never finishes
    Argo shows Progressing for ten minutes and then Degraded, with old and new pods side by side. Look at the newest pod to see what it is waiting for, and undo the release if it is not obvious.
    ## Undoing a release
    Revert the merge commit. In a hurry, pause auto-sync and use `argocd app rollback APP`.
  Servers.md: |
    ---
    title: Servers
    labels: [infrastructure]
    last_modified: 2026-01-14
    ---
    ## A machine is running out of space
    Run `df -h`, then `du -xh / | sort -h | tail`. On cluster workers it is old images (`crictl rmi --prune`) and pods get evicted until you clear them. On database hosts it is binary logs.
    ## A machine has dropped out of the cluster
    Its pods move elsewhere by themselves. Reboot it from the cloud console, and delete it if it has not rejoined in ten minutes.
    ## Getting a shell
    Use `tsh ssh HOST`. Sessions are recorded.
  Database-and-cache.md: |
    ---
    title: Database and cache
    labels: [mysql, redis]
    last_modified: 2026-02-02
    ---
    ## New bookings do not show up straight away
    Reads go to the MySQL replica and it has fallen behind. Check `Seconds_Behind_Source` in `SHOW REPLICA STATUS`. Above 60, set `READ_FROM_PRIMARY=true` on booking-api.
    ## Queries are piling up
    `SHOW FULL PROCESSLIST` and kill the oldest slow SELECT. Leave writes alone.
    ## People keep getting logged out
    Sessions live in Redis, and when it is full it evicts them. Compare `used_memory` with `maxmemory` in `redis-cli info memory`, and delete the `avail:*` keys, which rebuild themselves.
    ## Getting a copy of the data for staging
    Run the `refresh-staging` pipeline. It masks personal details and takes about an hour.
  Background-work.md: |
    ---
    title: Background work
    labels: [jobs, kafka]
    last_modified: 2026-04-17
    ---
    ## Confirmation emails arrive late
    mailer reads the `bookings` topic and has fallen behind. If the provider is throttling us (429 in the logs), wait. Otherwise scale mailer to six replicas.
    ## The morning reminders did not go out
    reminder-sender runs at 07:00. It remembers whom it has messaged, so it is safe to start again from Argo with **Create Job**. After noon, ask support first.
    ## Adding a scheduled task
    Copy an entry under `cronjobs:` in the chart. Times are UTC.
  Being-on-call.md: |
    ---
    title: Being on call
    labels: [process]
    ---
    ## What is expected of you
    Acknowledge an alert within ten minutes and say in #incidents that you are looking.
    ## Telling customers
    Post on https://status.example.com when booking has been down or slow for more than five minutes.
    ## Handing over
    Mondays at 10:00. Go through open incidents and silences.
cases:
  - {system: kubernetes, problem: crash_loop, summary: "booking-api: 0 of 3 ready, CrashLoopBackOff (Error, exit code 1)", service: booking-api, wanted: ["An-app-will-not-run.md # It starts, dies and starts again"]}
  - {system: kubernetes, problem: not_ready, summary: "availability: 0 of 2 ready, running but not ready", service: availability, wanted: ["An-app-will-not-run.md # It is running but gets no traffic"]}
  - {system: kubernetes, problem: config_error, summary: "calendar-sync: 0 of 1 ready, CreateContainerConfigError", service: calendar-sync, wanted: ["An-app-will-not-run.md # It says a secret or setting is missing"]}
  - {system: kubernetes, problem: bad_image, summary: "booking-web: 0 of 2 ready, ErrImagePull", service: booking-web, wanted: ["Releases.md # The new version cannot be downloaded"]}
  - {system: kubernetes, problem: stuck_rollout, summary: "booking-web: 3 of 4 ready, ProgressDeadlineExceeded", service: booking-web, wanted: ["Releases.md # The release never finishes"]}
  - {system: kubernetes, problem: node_pressure, summary: "node pool-a-7: Ready, DiskPressure", service: pool-a-7, wanted: ["Servers.md # A machine is running out of space"]}
  - {system: kafka, problem: consumer_lag, summary: "mailer: lag 12,930", service: mailer, wanted: ["Background-work.md # Confirmation emails arrive late"]}
  - {system: kubernetes, problem: run_failed, summary: "reminder-sender (CronJob): its last run failed 9 min ago (Error)", service: reminder-sender, wanted: ["Background-work.md # The morning reminders did not go out"]}
  - {system: prometheus, problem: alert_firing, summary: "HighRequestLatency on booking/availability firing for 7 min", service: availability, wanted: ["The-site-is-misbehaving.md # Pages take ages to load"]}
  - {system: prometheus, problem: alert_firing, summary: "HighErrorRate on booking/booking-api firing for 3 min", service: booking-api, wanted: ["The-site-is-misbehaving.md # Customers see \"Something went wrong\""]}
  - {system: prometheus, problem: alert_firing, summary: "SSLCertExpiringSoon firing for 45 min", wanted: ["The-site-is-misbehaving.md # Browsers say the connection is not private"]}
  - {system: prometheus, problem: alert_firing, summary: "MysqlReplicationLag on booking/mysql firing for 8 min", service: mysql, wanted: ["Database-and-cache.md # New bookings do not show up straight away"]}
  - {system: prometheus, problem: alert_firing, summary: "HostHighCpuLoad on pool-a-2 firing for 20 min", service: node, host: pool-a-2, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "PrometheusRuleFailures firing for 16 min", wanted: []}
  - {system: kafka, problem: offline_partitions, summary: "4 partitions offline in calendar-events", wanted: []}
  - {system: elasticsearch, problem: yellow_cluster, summary: "cluster is yellow: 3 replica shards unavailable in venues", wanted: []}
