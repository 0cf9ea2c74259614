services: [web, worker, scheduler, db, redis, caddy, pdf, meilisearch, metabase]
files:
  OPS.md: |
    # Ops notes
    Everything runs under Docker Compose in `/srv/ledgerly` on app-1. Staging and Metabase are on tools-1.
    There are five of us, so whoever has the phone this week fixes it. If you learn something at 3am, add it here.

    ## Everyday stuff
    ### Getting on the box
    Join the tailnet, then `ssh deploy@app-1` and `cd /srv/ledgerly`. `dc` is an alias for `docker compose`.
    ### Shipping
    Merge to main. CI builds the image, runs migrations and does `dc up -d web worker scheduler`.
    Expect a few seconds of 502s while web restarts. Not on the last day of the month, when everyone sends invoices.
    ### Undoing a deploy
    `./bin/rollback` puts the previous tag back. It does not reverse migrations, so look at what shipped first.
    ### Changing env vars
    Edit `.env`, then `dc up -d`. A plain `dc restart` won't pick up the change. Update the copy in the password manager too.

    ## When things break
    Say so in #fires first. If customers can tell, update https://status.example.com.
    ### Site is down / 502s
    Run `dc ps`. If web is stopped or unhealthy, Caddy has nothing to talk to.
    `curl localhost:8000/healthz` tells you whether it can reach Postgres and Redis. If both are fine, gunicorn is wedged: `dc restart web`.
    If you can't even ssh in, power cycle app-1 from the hosting console.
    ### App won't boot after a deploy
    web comes up, dies within seconds, and Docker starts it again forever. `dc logs --tail 60 web` has the traceback.
    Nine times out of ten somebody added a setting and didn't put it in `.env`. Add it, or see [Undoing a deploy](#undoing-a-deploy).
    ### Everything is slow
    Check p95 at https://grafana.example.com/d/app. Usually one big customer is exporting their whole history.
    Find the query in `pg_stat_activity` and `select pg_cancel_backend(<pid>)`.
    ### Emails and invoices aren't going out
    These are Celery jobs, so either the worker is dead or the queue has backed up. `dc exec redis redis-cli llen celery` should be under 100.
    `dc up -d worker` if it has stopped; `dc up -d --scale worker=3` to burn through a backlog.
    Never purge the queue. Those are real invoices.
    ### Chrome ate all the RAM again
    The pdf container leaks and the kernel kills it at 1.5 GB (exit 137). It comes back by itself and the jobs retry.
    More than twice in an hour means one giant invoice is retrying: find it in the admin and put it on hold.
    ### No space left on device
    It's old images. `docker image prune -a --filter until=72h` gets back about 20 GB.
    Next suspects are `/var/backups/pg` and the journal. Do NOT prune volumes, the database is in one.
    ### Browser says the site isn't secure
    Caddy renews certificates 30 days ahead, so one that is close to expiring means renewal has been failing for weeks.
    `dc logs caddy | grep -i acme`. Last time we had closed port 80 in the firewall.
    ### Stripe webhooks failing
    Stripe retries for three days, so this can wait until morning. Fix the handler and resend from their dashboard.

    ## Postgres
    Version 16, the `db` container, no replica. `./bin/psql` gets you a prompt.
    ### "sorry, too many clients already"
    We allow 100 connections. Kill anything that has been `idle in transaction` for over ten minutes with `./bin/kill-idle`.
    If you scaled up the workers earlier, scale them back down.
    ### It won't start
    Read `dc logs db`. After a hard reboot it replays WAL for a minute or two; leave it alone.
    If it exits with `could not write to file`, free up disk first. Never run `pg_resetwal`; restore instead.
    ### Backups
    Cron runs `./bin/backup` at 02:00 UTC and uploads the dump to object storage. We keep 30.
    If we get told the last one is too old, read `/var/log/pg-backup.log` and run the script by hand.
    ### Restoring
    Stop web and worker, then `./bin/restore <date>`. About 15 minutes. Get a second person on a call first.

    ## Odds and ends
    ### Redis
    Holds sessions and the job queue, with AOF on. Safe to restart. `FLUSHALL` logs everybody out and loses jobs.
    ### Rebuilding search
    After adding a searchable field, run `dc exec web ./manage.py reindex`. Meilisearch keeps serving the old index meanwhile.
    ### Deleting a customer's data
    `./manage.py erase_account <id>`, once the account owner has confirmed in writing.
    ### Who to call
    The other backend engineer, then the CTO. Hosting support is at https://support.example.com.
  README.md: |
    # Ledgerly handbook
    Production is covered in [OPS.md](OPS.md).
    ## Laptop setup
    Install Docker, copy `.env.example` to `.env`, run `make up seed`. If containers get killed on a Mac, give Docker Desktop 6 GB of memory.
    ## The phone
    We swap on Mondays. If you were up in the night, take the morning off.
cases:
  - {system: docker, problem: restart_loop, summary: "ledgerly-web-1: restarting, exited with code 1 12 s ago, 9 restarts", service: web, wanted: ["OPS.md # App won't boot after a deploy"]}
  - {system: docker, problem: unhealthy, summary: "ledgerly-web-1: up 19 h, unhealthy", service: web, wanted: ["OPS.md # Site is down / 502s"]}
  - {system: docker, problem: out_of_memory, summary: "ledgerly-pdf-1: killed for lack of memory 3 min ago", service: pdf, wanted: ["OPS.md # Chrome ate all the RAM again"]}
  - {system: docker, problem: exited, summary: "ledgerly-worker-1: exited with code 1 11 min ago", service: worker, wanted: ["OPS.md # Emails and invoices aren't going out"]}
  - {system: docker, problem: restart_loop, summary: "ledgerly-db-1: restarting, exited with code 1 30 s ago, 6 restarts", service: db, wanted: ["OPS.md # It won't start"]}
  - {system: docker, problem: exited, summary: "ledgerly-web-1: exited with code 255 2 min ago", service: web, wanted: ["OPS.md # Site is down / 502s", "OPS.md # App won't boot after a deploy"]}
  - {system: docker, problem: out_of_memory, summary: "tools-metabase-1: killed for lack of memory 8 min ago", service: metabase, wanted: []}
  - {system: docker, problem: unhealthy, summary: "ledgerly-meilisearch-1: up 6 h, unhealthy", service: meilisearch, wanted: []}
  - {system: prometheus, problem: targets_down, summary: "job web: 1 of 1 targets down", service: web, wanted: ["OPS.md # Site is down / 502s"]}
  - {system: prometheus, problem: alert_firing, summary: "HostOutOfDiskSpace on app-1 firing for 14 min", service: node, host: app-1, wanted: ["OPS.md # No space left on device"]}
  - {system: prometheus, problem: alert_firing, summary: "PostgresqlTooManyConnections on ledgerly/db firing for 4 min", service: db, wanted: ["OPS.md # \"sorry, too many clients already\""]}
  - {system: prometheus, problem: alert_firing, summary: "BlackboxSslCertificateWillExpireSoon firing for 55 min", wanted: ["OPS.md # Browser says the site isn't secure"]}
  - {system: prometheus, problem: alert_firing, summary: "BackupTooOld firing for 40 min", wanted: ["OPS.md # Backups"]}
  - {system: prometheus, problem: alert_firing, summary: "CeleryQueueBacklog on ledgerly/worker firing for 16 min", service: worker, wanted: ["OPS.md # Emails and invoices aren't going out"]}
  - {system: prometheus, problem: alert_firing, summary: "HighRequestLatency on ledgerly/web firing for 7 min", service: web, wanted: ["OPS.md # Everything is slow"]}
  - {system: prometheus, problem: alert_firing, summary: "HostClockSkew on app-1 firing for 22 min", service: node, host: app-1, wanted: []}
