services: [traefik, wordpress, db, redis, magento, elasticsearch, strapi, web, queue, mailer]
files:
  hosting-handbook.md: |
    # Hosting handbook
    For whoever has the support phone this week. Each client is a Compose project in `/srv/<client>` on one of our VMs.
    Check [the client notes](clients.md) for oddities before you change anything, and log your time against the retainer.
    ## Getting started
    ### Which box is it on?
    vm-01 and vm-02 are shared, vm-03 is Oakline only, and vm-stage has previews. Full list: https://wiki.example.com/hosting.
    ### Telling the client
    If a live site is out for over 15 minutes, tell the account manager. Only Gold retainers get out-of-hours work.
    ## When things break
    ### It starts, dies, and starts again
    `docker compose ps` says Restarting. Read `docker compose logs --tail 80 <service>`.
    Nine times in ten it is a variable missing from `.env` or wrong ownership on a volume. If you just deployed, go back to the previous tag.
    ### A container has stopped and stayed stopped
    Older projects have no restart policy. Find it with `docker compose ps -a`, note the exit code and last log lines, then `docker compose up -d`.
    Add `restart: unless-stopped` while you are there.
    ### Failing health checks
    Traefik stops routing to an unhealthy container, so visitors get a bare 404.
    `docker inspect --format '{{json .State.Health}}' <name>` shows why. Docker will not restart it for you.
    ### The box ran out of RAM
    `dmesg -T | grep -i killed` shows what the OOM killer took, usually MariaDB. Find the real hog with `docker stats --no-stream`.
    Lower `pm.max_children` on that site or raise `mem_limit`, then start the victim again.
    ### No space left on device
    Run `docker image prune -a` and `docker builder prune`, then `ncdu /srv` for old SQL dumps and backup-plugin zips.
    Never prune volumes. The client databases are in them.
    ### Browser shows a padlock warning
    Traefik renews Let's Encrypt certificates by itself. When one has expired or is about to, the client has usually moved their DNS.
    Check `dig +short <domain>` and grep the Traefik logs for `acme`.
    ### Everything on one VM is crawling
    Load average well above the core count tends to be scrapers hitting `xmlrpc.php` or shop filters.
    Find the CPU hog in `docker stats` and switch on the CDN challenge for that site.
    ### Can't reach the VM at all
    Look at the provider's status page, then the web console at https://cloud.example.com. Power cycle if it is frozen, and check that every stack came back.
    ## Routine jobs
    ### Deploying
    Push a tag and CI runs `docker compose pull && docker compose up -d`. To undo, set the previous `TAG` in `.env` and run the same.
    ### Nightly backups
    restic runs at 02:30 and keeps 30 days. If a night is missed, read `journalctl -u restic-backup`.
    It is generally a stale lock: `restic unlock`, then start the unit by hand.
    ### Restoring a site
    Restore into `/srv/restore` first, never over the live folder. Import the dump on vm-stage and have the client confirm the date.
    ### Launching a new site
    Copy `/srv/_template`, set the host rule, memory limit and health check, and add the domain to uptime monitoring.
    ### Offboarding
    Send the client their files and a database dump, stop the stack, and delete it after 60 days.
  clients.md: |
    # Client notes
    Only what differs from the handbook.
    ## Oakline Furniture
    Gold. Magento 2, project `oakline`, on vm-03. No deploys during bank holiday sales.
    ### Category pages are empty
    The catalogue comes from Elasticsearch. If cluster health is red, delete the broken `magento2_product` index and run `bin/magento indexer:reindex catalogsearch_fulltext`.
    ### Search health is yellow
    There is just one node, so replica shards can never be assigned. Harmless; set `number_of_replicas` to 0 on the new index to clear it.
    ### Stock import
    Their warehouse drops a CSV at 05:00. If stock looks wrong, ask them to send it again before you debug anything.
    ## Harbour Museum
    Silver. Strapi with a Nuxt front end, project `harbour`, on vm-02.
    ### Strapi won't boot after a deploy
    It exits with code 1 over and over, with `Migration table is already locked` in the logs.
    Stop strapi, run `./scripts/unlock-migrations.sh`, and bring up a single copy.
    ### Ticket widget
    A third-party iframe. Outages go to the ticketing vendor and are not billable.
    ## Brightpath Charity
    Gold. Laravel, project `brightpath`, on vm-01.
    ### Donation receipts not going out
    The `queue` container exits when it loses Redis and does not come back. `docker compose up -d queue`, then `php artisan queue:retry all`.
    ### Annual appeal
    Resize vm-01 the week before the December broadcast, and back again in January.
    ## Fenwick Legal
    Bronze. WordPress, project `fenwick`, on vm-01. Their IT supplier runs DNS and mail.
    ### Plugin updates
    First Tuesday of the month, on staging first. The page builder is pinned because the theme breaks on newer versions.
cases:
  - {system: docker, problem: restart_loop, summary: "fenwick-wordpress-1: restarting, exited with code 1 12 s ago, 23 restarts", service: wordpress, wanted: ["hosting-handbook.md # It starts, dies, and starts again"]}
  - {system: docker, problem: restart_loop, summary: "harbour-strapi-1: restarting, exited with code 1 30 s ago, 9 restarts", service: strapi, wanted: ["clients.md # Strapi won't boot after a deploy", "hosting-handbook.md # It starts, dies, and starts again"]}
  - {system: docker, problem: exited, summary: "brightpath-queue-1: exited with code 1 17 min ago", service: queue, wanted: ["clients.md # Donation receipts not going out"]}
  - {system: docker, problem: exited, summary: "harbour-web-1: exited with code 255 6 min ago", service: web, wanted: ["hosting-handbook.md # A container has stopped and stayed stopped"]}
  - {system: docker, problem: unhealthy, summary: "oakline-magento-1: up 19 h, unhealthy", service: magento, wanted: ["hosting-handbook.md # Failing health checks"]}
  - {system: docker, problem: out_of_memory, summary: "fenwick-db-1: killed for lack of memory 3 min ago", service: db, wanted: ["hosting-handbook.md # The box ran out of RAM"]}
  - {system: elasticsearch, problem: red_cluster, summary: "cluster is red: 1 primary shards unavailable in magento2_product_1_v88", wanted: ["clients.md # Category pages are empty"]}
  - {system: elasticsearch, problem: yellow_cluster, summary: "cluster is yellow: 2 replica shards unavailable in magento2_product_1_v89", wanted: ["clients.md # Search health is yellow"]}
  - {system: elasticsearch, problem: no_master, summary: "cluster has no master, so it takes no writes", wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "HostOutOfDiskSpace on vm-02 firing for 22 min", service: node, host: vm-02, wanted: ["hosting-handbook.md # No space left on device"]}
  - {system: prometheus, problem: alert_firing, summary: "HostHighCpuLoad on vm-01 firing for 15 min", service: node, host: vm-01, wanted: ["hosting-handbook.md # Everything on one VM is crawling"]}
  - {system: prometheus, problem: alert_firing, summary: "BlackboxSslCertificateWillExpireSoon firing for 50 min", wanted: ["hosting-handbook.md # Browser shows a padlock warning"]}
  - {system: prometheus, problem: alert_firing, summary: "ResticBackupTooOld on vm-03 firing for 35 min", service: node, host: vm-03, wanted: ["hosting-handbook.md # Nightly backups"]}
  - {system: prometheus, problem: alert_firing, summary: "HostClockSkew on vm-02 firing for 10 min", service: node, host: vm-02, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "MysqlInnodbDeadlocks on oakline/db firing for 5 min", service: db, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "PrometheusRuleEvaluationFailures firing for 13 min", wanted: []}
