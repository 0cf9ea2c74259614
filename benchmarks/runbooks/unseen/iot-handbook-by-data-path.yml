services: [emqx, mqtt-bridge, decoder, tsdb-writer, rules-engine, timescale, ota-server, device-api, chirpstack, grafana, kafka]
files:
  HANDBOOK.md: |
    # Fleet platform handbook
    This follows a temperature reading from a customer's cold room to their dashboard. Start at the first stage where the graph on https://grafana.example.com/d/pipeline dips. Everything runs under Docker Compose from `/opt/fleet`.

    ## Stage 1: Sensors and gateways
    Sensors report over LoRaWAN every five minutes. Gateways use LTE and buffer 48 hours of readings.
    ### Many gateways go quiet at once
    Alert: `FleetOnlineRatioLow`. Group the offline gateways by carrier and firmware. One carrier: open a ticket at https://sims.example.com. One firmware: halt the campaign (see Firmware updates).
    ### A single site goes quiet
    Somebody has unplugged the gateway. Support calls the site in business hours.

    ## Stage 2: MQTT
    Two EMQX brokers, on mqtt-1 and mqtt-2, with mutual TLS.
    ### Reconnect storms
    After a network blip the whole fleet dials in together, connection rate spikes and TLS handshakes eat the CPU. Run `fleetctl mqtt limit --per-second 200` and allow 15 minutes. Restarting the broker starts it all over again.
    ### Broker fails its health check
    When `docker ps` shows emqx as unhealthy, run `docker compose exec emqx emqx ctl cluster status`. If the two have split, restart the one with fewer clients.
    ### Running out of sockets
    Each gateway holds a file descriptor and a conntrack entry. If dmesg says `nf_conntrack: table full`, double `net.netfilter.nf_conntrack_max` with sysctl and put the change in Ansible.

    ## Stage 3: Kafka and the workers
    mqtt-bridge writes to `uplinks`, decoder turns those into `readings`, and tsdb-writer and rules-engine both consume that. Retention is three days.
    ### Decoder dies on a bad frame
    A malformed payload makes decoder panic with exit code 2. Docker restarts it and it reads the same message again. Take the offset from the log and run `fleetctl dlq skip --partition P --offset N`.
    ### Charts are behind
    Lag on tsdb-writer is normal while gateways upload their buffers. If it is still growing after half an hour, `docker compose up -d --scale tsdb-writer=6`, and check for a compression job holding locks.
    ### Temperature alarms are not going out
    Any lag or stall in rules-engine is a SEV1, because a freezer could be thawing unnoticed. If the group keeps rebalancing, stop all instances and start just one. After 15 minutes, ask Support to phone the pharmacy customers.

    ## Stage 4: Storage
    TimescaleDB on tsdb-1, with a standby on tsdb-2.
    ### Data volume filling up
    Usually compression has stopped: look at `timescaledb_information.job_stats`. Also check `pg_replication_slots` for an inactive slot holding WAL. Grow the volume if needed; never drop chunks, since customers need them for inspections.
    ### Postgres killed by the kernel
    A multi-year export can push the timescale container past its memory limit (exit 137). Let WAL recovery finish, then `fleetctl exports pause` so the same query isn't retried.
    ### Backups
    pgBackRest takes a full copy on Sundays and a differential nightly. We practise a restore each quarter.

    ## Firmware updates
    ### Starting a campaign
    `fleetctl ota start VERSION --ring canary`, then 10%, then everyone, with a day between rings. Never on a Friday.
    ### Halting a campaign
    If more than 2% of updates fail or roll back, run `fleetctl ota halt` and page Embedded. Gateways that cannot boot the new image return to the old slot after three tries.
  HOSTS-AND-ADMIN.md: |
    # Hosts and admin
    ## Getting in
    Connect to WireGuard, then SSH through bastion.example.com. The inventory is in the Ansible repo.
    ## Docker basics
    ### Shipping a version
    Change the tag in `.env`, then `docker compose pull SERVICE && docker compose up -d SERVICE`. The previous tags are kept in `.env.prev`.
    ### A container has stopped or won't stay up
    Read `docker compose logs --tail 200 SERVICE`. If it exited once, start it with `docker compose up -d SERVICE`. If it keeps restarting after a release, go back to the tag in `.env.prev`.
    ## Device certificates
    ### Provisioning a factory batch
    Import the manufacturer's manifest with `fleetctl devices import batch.csv`. Certificates are valid for ten years.
    ### Revoking a stolen gateway
    `fleetctl devices revoke SERIAL`, then suspend its SIM.
    ## Contacts
    Embedded: #firmware. Support duty phone and carrier account numbers: https://wiki.example.com/oncall.
cases:
  - {system: docker, problem: unhealthy, summary: "fleet-emqx-1: up 19 h, unhealthy", service: emqx, wanted: ["HANDBOOK.md # Broker fails its health check"]}
  - {system: docker, problem: restart_loop, summary: "fleet-decoder-1: restarting, exited with code 2 12 s ago, 37 restarts", service: decoder, wanted: ["HANDBOOK.md # Decoder dies on a bad frame"]}
  - {system: docker, problem: restart_loop, summary: "fleet-device-api-1: restarting, exited with code 1 25 s ago, 9 restarts", service: device-api, wanted: ["HOSTS-AND-ADMIN.md # A container has stopped or won't stay up"]}
  - {system: docker, problem: exited, summary: "fleet-chirpstack-1: exited with code 1 6 min ago", service: chirpstack, wanted: ["HOSTS-AND-ADMIN.md # A container has stopped or won't stay up"]}
  - {system: docker, problem: out_of_memory, summary: "fleet-timescale-1: killed for lack of memory 3 min ago", service: timescale, wanted: ["HANDBOOK.md # Postgres killed by the kernel"]}
  - {system: kafka, problem: consumer_lag, summary: "tsdb-writer: lag 1,420,300", service: tsdb-writer, wanted: ["HANDBOOK.md # Charts are behind"]}
  - {system: kafka, problem: stalled_consumer, shows_as: rebalancing, summary: "rules-engine: lag 76,500, rebalancing", service: rules-engine, wanted: ["HANDBOOK.md # Temperature alarms are not going out"]}
  - {system: kafka, problem: offline_partitions, summary: "6 partitions offline in uplinks", wanted: []}
  - {system: prometheus, problem: targets_down, summary: "job cadvisor: 2 of 9 targets down", service: cadvisor, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "FleetOnlineRatioLow firing for 8 min", wanted: ["HANDBOOK.md # Many gateways go quiet at once"]}
  - {system: prometheus, problem: alert_firing, summary: "MqttConnectionRateHigh on fleet/emqx firing for 4 min", service: emqx, wanted: ["HANDBOOK.md # Reconnect storms"]}
  - {system: prometheus, problem: alert_firing, summary: "HostConntrackLimit on mqtt-2 firing for 7 min", service: node, host: mqtt-2, wanted: ["HANDBOOK.md # Running out of sockets"]}
  - {system: prometheus, problem: alert_firing, summary: "HostOutOfDiskSpace on tsdb-1 firing for 22 min", service: node, host: tsdb-1, wanted: ["HANDBOOK.md # Data volume filling up"]}
  - {system: prometheus, problem: alert_firing, summary: "OtaFailureRateHigh on fleet/ota-server firing for 17 min", service: ota-server, wanted: ["HANDBOOK.md # Halting a campaign"]}
  - {system: prometheus, problem: alert_firing, summary: "HostClockSkew on kafka-3 firing for 13 min", service: node, host: kafka-3, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "SensorBatteryLowCount firing for 45 min", wanted: []}
