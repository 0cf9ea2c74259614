services: [tms-web, route-planner, label-printer, edi-bridge, scanner-api, tracking, db, rabbitmq, redis, nginx, geocoder]
files:
  IT-Operations-Handbook.md: |
    # IT Operations Handbook
    Revision 14. Covers the vSphere VMs at head office and the depot servers. Applications run under Docker Compose from `/opt/<stack>`.

    ## 1. General

    ### 1.1 Duty hours
    The night sort runs from 22:00 to 04:00 and vans load from 05:00. Anything that stops scanning or labels in those hours is Priority 1.

    ### 1.2 Getting in
    Connect to the VPN, then `ssh jump.example.com`. If SSH is not available, use the console at https://vcenter.example.com.

    ### 1.3 Suppliers
    Hardware, WAN and handheld contracts are listed at https://wiki.example.com/it/suppliers. Have the depot code ready.

    ## 2. Servers

    ### 2.1 Server does not answer
    Ping it from the jump host, then check the power state and console in vCenter. Take a screenshot before resetting a hung VM.
    If Prometheus has lost every machine at one depot, suspect the line instead (2.6).

    ### 2.2 Filesystem filling up
    `df -h`, then `du -xh / --max-depth=3 | sort -h | tail`. It is normally container logs or old images: `docker image prune -a --filter until=168h`.
    Do NOT prune volumes. For the database servers see 4.2 instead.

    ### 2.3 High load
    Use `top` and `docker stats --no-stream` to find the process. Full CPU on plan-01 between 03:00 and 04:30 is expected.
    If nothing stands out, look at CPU ready time in vCenter and move the VM to a quieter host.

    ### 2.4 Wrong time
    Scan events are rejected when clocks differ by over 30 seconds. `chronyc tracking`, then `sudo chronyc makestep`. This is common after reverting a snapshot.

    ### 2.5 Monthly patching
    Second Sunday, 10:00 to 14:00. Snapshot, `apt upgrade`, reboot, confirm that all containers came back, delete the snapshot.

    ### 2.6 Depot line down
    The router moves to 4G within two minutes. Handhelds store scans and send them later. Log a fault with the WAN carrier.

    ## 3. Docker

    ### 3.1 Installing a new version
    Change the tag in `.env`, then `docker compose pull && docker compose up -d`. Write the old tag in the change log so that it can be put back.

    ### 3.2 Container goes round in circles
    `docker ps` shows "Restarting" and the uptime never passes a minute. Read `docker compose logs --tail 100 NAME`.
    If `.env` was changed today, restore `.env.bak`. Otherwise check that the database and the NFS share can be reached.

    ### 3.3 Container has stopped
    Check the change log in case it was stopped on purpose. Note the exit code from `docker ps -a`, save the logs, and run `docker compose up -d NAME`.

    ### 3.4 Health check failing
    Docker does not restart these by itself. See the last results with `docker inspect --format '{{json .State.Health}}' NAME`, restart once, and escalate if it comes back.

    ## 4. Database (PostgreSQL)

    ### 4.1 Backups
    pgBackRest takes a full copy on Sunday and a differential every night. If the newest is more than 26 hours old, check that `/mnt/backup` is mounted
    and run `pgbackrest --stanza=tms --type=diff backup`.

    ### 4.2 No room left on db-01 or db-02
    Nearly always WAL held back by a dead replication slot or a failing archive command. Check `pg_replication_slots`.
    Never delete from `pg_wal`. Extend the disk in vCenter and run `lvextend -r` to buy time.

    ### 4.3 Switching to the standby
    Needs the IT manager's approval. Power off db-01, run `SELECT pg_promote();` on db-02 and move the DNS alias.

    ### 4.4 Refreshing the training system
    Restore last night's backup to train-01 and run `anonymise.sql` before letting anyone in.
  Application-Notes.md: |
    # Application notes
    Supplement to the handbook. Look here first if the trouble is with one of these systems.

    ## A. Route planner
    Builds the day's van routes at 03:00 on plan-01.

    ### A.1 Java heap / killed by the kernel
    On peak days the distance matrix outgrows the 12 GB `mem_limit`. Set `SPLIT_BY_DEPOT=true`, start the container again and resubmit the run.
    If there are no routes by 04:45, tell Transport to use yesterday's.

    ### A.2 Map updates
    Load the new road data quarterly, on a Saturday. It takes about three hours.

    ## B. Labels

    ### B.1 Nothing comes out of the Zebras
    label-printer goes unhealthy when one jammed printer blocks its spool. Find the printer at https://labels.example.com/queues and disable it,
    then `docker compose restart label-printer`. Waiting labels are kept.

    ### B.2 Adding a printer
    Reserve an address in DHCP, add it to `printers.yml` and print a sample on port 9100.

    ## C. EDI

    ### C.1 Customer orders piling up
    More than 5,000 ready messages on the RabbitMQ queue `edi.inbound` means edi-bridge is retrying a malformed IFTMIN file.
    Move that message to `edi.parked` in the management UI and tell Customer Integration.

    ### C.2 Onboarding a customer
    Create an SFTP account, exchange sample files and allow five working days for the mapping.

    ## D. Tracking website

    ### D.1 Renewing the certificate
    certbot on dmz-01 should renew 30 days ahead. If you get an expiry warning, run `sudo certbot renew` and `docker compose exec nginx nginx -s reload`.
cases:
  - {system: docker, problem: restart_loop, summary: "tms-tms-web-1: restarting, exited with code 1 15 s ago, 22 restarts", service: tms-web, wanted: ["IT-Operations-Handbook.md # 3.2 Container goes round in circles"]}
  - {system: docker, problem: out_of_memory, summary: "planning-route-planner-1: killed for lack of memory 3 min ago", service: route-planner, wanted: ["Application-Notes.md # A.1 Java heap / killed by the kernel"]}
  - {system: docker, problem: unhealthy, summary: "depot-label-printer-1: up 9 h, unhealthy", service: label-printer, wanted: ["Application-Notes.md # B.1 Nothing comes out of the Zebras"]}
  - {system: docker, problem: unhealthy, summary: "depot-scanner-api-1: up 5 h, unhealthy", service: scanner-api, wanted: ["IT-Operations-Handbook.md # 3.4 Health check failing"]}
  - {system: docker, problem: exited, summary: "planning-geocoder-1: exited with code 2 6 min ago", service: geocoder, wanted: ["IT-Operations-Handbook.md # 3.3 Container has stopped"]}
  - {system: docker, problem: exited, summary: "edi-edi-bridge-1: exited with code 1 11 min ago", service: edi-bridge, wanted: ["IT-Operations-Handbook.md # 3.3 Container has stopped"]}
  - {system: docker, problem: restart_loop, summary: "web-tracking-1: restarting, exited with code 127 40 s ago, 8 restarts", service: tracking, wanted: ["IT-Operations-Handbook.md # 3.2 Container goes round in circles"]}
  - {system: docker, problem: out_of_memory, summary: "tms-redis-1: killed for lack of memory 1 min ago", service: redis, wanted: []}
  - {system: prometheus, problem: targets_down, summary: "job node: 1 of 26 targets down", service: node, wanted: ["IT-Operations-Handbook.md # 2.1 Server does not answer"]}
  - {system: prometheus, problem: alert_firing, summary: "HostOutOfDiskSpace on app-02 firing for 14 min", service: node, host: app-02, wanted: ["IT-Operations-Handbook.md # 2.2 Filesystem filling up"]}
  - {system: prometheus, problem: alert_firing, summary: "HostDiskWillFillIn24Hours on db-01 firing for 31 min", service: node, host: db-01, wanted: ["IT-Operations-Handbook.md # 4.2 No room left on db-01 or db-02"]}
  - {system: prometheus, problem: alert_firing, summary: "HostClockSkew on depot-07 firing for 10 min", service: node, host: depot-07, wanted: ["IT-Operations-Handbook.md # 2.4 Wrong time"]}
  - {system: prometheus, problem: alert_firing, summary: "RabbitmqTooManyReadyMessages firing for 18 min", wanted: ["Application-Notes.md # C.1 Customer orders piling up"]}
  - {system: prometheus, problem: alert_firing, summary: "BlackboxSslCertificateWillExpireSoon firing for 45 min", wanted: ["Application-Notes.md # D.1 Renewing the certificate"]}
  - {system: prometheus, problem: alert_firing, summary: "HostRaidDiskFailure on depot-03 firing for 8 min", service: node, host: depot-03, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "PostgresqlDeadLocks firing for 5 min", wanted: []}
