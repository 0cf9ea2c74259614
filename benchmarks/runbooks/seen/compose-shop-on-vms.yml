services: [web, worker, caddy, db, redis, meilisearch, prometheus, grafana, cadvisor]
files:
  README.md: |
    # Shop ops notes
    Four VMs: app-1 and app-2 (caddy, web, worker), db-1 (db, redis, meilisearch) and mon-1 (Prometheus, Grafana).
    On each, the Compose project is in `/srv/shop`.

    ## Getting in
    Bring up WireGuard, then `ssh ops@app-1.example.com`. The hosting panel has a console for when SSH is broken.

    ## Who to tell
    Post in #shop-ops. If checkout is down for over ten minutes, tell customer service so that they can put up the banner.
  deploy.md: |
    # Deploys

    ## Shipping a release
    `./deploy.sh TAG` pulls, migrates and recreates web and worker, one VM at a time. Not on Friday afternoons or during a sale.

    ## Going back
    `./deploy.sh $(cat .previous-tag)`. Migrations are not reversed, so check whether the release dropped a column.
  containers.md: |
    # Container trouble
    Start with `docker compose ps -a` and `docker compose logs --tail 100 SERVICE`.

    ## Keeps restarting
    The last lines before each exit say why. Usually a new variable is missing from `.env` on one of the VMs.
    After editing it, run `docker compose up -d SERVICE`; `restart` does not read the file again.

    ## Healthcheck failing
    `docker inspect --format '{{json .State.Health}}' NAME` shows the last five results. Docker does not restart an unhealthy container.
    For web, it generally means that all gunicorn workers are waiting on the database. Check that first, then restart web.

    ## Stopped and didn't come back
    One-off `docker compose run` containers can be ignored. For anything else, read the logs and `docker compose up -d SERVICE`.
    meilisearch still has no restart policy, so it stays down after any exit.

    ## Killed by the kernel
    Exit code 137, and `dmesg -T | grep -i oom` confirms it. Raise `mem_limit` in `compose.override.yml` if `free -m` shows room. For Postgres, see [database.md](database.md).
  database.md: |
    # Postgres
    The `db` service on db-1. There is no replica. For a prompt: `docker compose exec db psql -U shop`.

    ## Too many clients
    The limit is 100 connections. Group `pg_stat_activity` by `client_addr` and `state`; restarting worker frees the ones that it leaks.

    ## Ran out of memory
    So far always the sales report with a high `work_mem`. Let crash recovery finish, which takes about two minutes, and do not restart it meanwhile.
    Then turn off scheduled reports in the admin site.

    ## Upgrading
    For minor versions, change the tag and recreate the container at night. Major versions need a dump and a restore.
  hosts.md: |
    # The VMs

    ## Disk filling up
    `df -h`, then `docker system df`. On the app VMs it is old images: `docker image prune -a --filter until=168h`.
    On db-1, clear old dumps from `/srv/backups`. Never prune volumes or touch `pg_wal`.

    ## High load
    `docker stats --no-stream` shows which container it is. A busy web is usually a crawler on the filter pages; block it in the Caddyfile. High steal in `top` needs a ticket with the hosting company.

    ## VM not answering
    Try the console in https://panel.hosting.example.com, then power-cycle. One app VM can carry the shop alone.

    ## Monthly patching
    `apt upgrade` and reboot, app VMs one at a time, and db-1 on Sunday at 05:00.
  website.md: |
    # Website

    ## Site is down or shows 502
    The blackbox probe fetches https://shop.example.com/health every 30 seconds. Try it yourself, from outside the VPN.
    A 502 means that caddy is up and web is not. No answer at all means caddy or the load balancer.

    ## Order emails are late
    The Celery queue is backing up: `docker compose exec redis redis-cli llen celery`. Above 1,000, run `docker compose up -d --scale worker=3`.

    ## Maintenance page
    `touch /srv/shop/flags/maintenance` on both app VMs. Remove the file to reopen.
  backups.md: |
    # Backups
    Cron on db-1 runs `pg_dump` at 03:00, and restic copies the dump and the uploads off site.

    ## Last night's backup is missing
    BackupTooOld fires after 26 hours. Read `/var/log/shop-backup.log`; for a stale lock, `restic unlock`. Then run `/srv/shop/bin/backup` yourself.

    ## Restoring
    Put up the maintenance page, stop web and worker, `restic restore latest --target /srv/restore`, and load the dump with `pg_restore --clean -d shop`.
  monitoring.md: |
    # Monitoring
    Dashboards are at https://grafana.example.com. Rules are in `prometheus/rules/`.

    ## Prometheus can't scrape something
    The Targets page gives the error. If all of a VM's exporters are down but the shop works, restart `wg-quick@wg0` there. If only one is, restart its container.

    ## Changing a rule
    Edit it, run `promtool check rules prometheus/rules/*.yml`, then `docker compose kill -s HUP prometheus`.
cases:
  - {system: docker, problem: restart_loop, summary: "shop-worker-1: restarting, exited with code 1 12 s ago, 23 restarts", service: worker, wanted: ["containers.md # Keeps restarting"]}
  - {system: docker, problem: restart_loop, summary: "shop-redis-1: restarting, exited with code 1 35 s ago, 8 restarts", service: redis, wanted: ["containers.md # Keeps restarting"]}
  - {system: docker, problem: unhealthy, summary: "shop-web-1: up 9 h, unhealthy", service: web, wanted: ["containers.md # Healthcheck failing"]}
  - {system: docker, problem: exited, summary: "shop-meilisearch-1: exited with code 1 6 min ago", service: meilisearch, wanted: ["containers.md # Stopped and didn't come back"]}
  - {system: docker, problem: exited, summary: "shop-caddy-1: exited with code 1 2 min ago", service: caddy, wanted: ["containers.md # Stopped and didn't come back", "website.md # Site is down or shows 502"]}
  - {system: docker, problem: out_of_memory, summary: "shop-db-1: killed for lack of memory 3 min ago", service: db, wanted: ["database.md # Ran out of memory"]}
  - {system: docker, problem: out_of_memory, summary: "shop-worker-2: killed for lack of memory 1 min ago", service: worker, wanted: ["containers.md # Killed by the kernel"]}
  - {system: prometheus, problem: targets_down, summary: "job cadvisor: 1 of 4 targets down", service: cadvisor, wanted: ["monitoring.md # Prometheus can't scrape something"]}
  - {system: prometheus, problem: alert_firing, summary: "HostOutOfDiskSpace on db-1 firing for 17 min", service: node, host: db-1, wanted: ["hosts.md # Disk filling up"]}
  - {system: prometheus, problem: alert_firing, summary: "HostHighCpuLoad on app-2 firing for 12 min", service: node, host: app-2, wanted: ["hosts.md # High load"]}
  - {system: prometheus, problem: alert_firing, summary: "BlackboxProbeFailed firing for 2 min", wanted: ["website.md # Site is down or shows 502"]}
  - {system: prometheus, problem: alert_firing, summary: "PostgresqlTooManyConnections on shop/db firing for 5 min", service: db, wanted: ["database.md # Too many clients"]}
  - {system: prometheus, problem: alert_firing, summary: "BackupTooOld on db-1 firing for 38 min", service: node, host: db-1, wanted: ["backups.md # Last night's backup is missing"]}
  - {system: prometheus, problem: alert_firing, summary: "HostClockSkew on app-1 firing for 14 min", service: node, host: app-1, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "BlackboxSslCertificateWillExpireSoon firing for 50 min", wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "PostgresqlDeadLocks on shop/db firing for 4 min", service: db, wanted: []}
