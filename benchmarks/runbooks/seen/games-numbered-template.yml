services: [matchmaker, login, gameserver, allocator, inventory, store, leaderboard, chat, voice-relay, telemetry-consumer, season-rewards]
files:
  README.md: |
    # Live Ops runbooks
    Each runbook has a number, an owner and the same three parts. They are reviewed every quarter and after any incident that used them.
    ## Severity and escalation
    SEV1: players can't log in, play or buy. SEV2: one region or feature is degraded. SEV3: no player impact.
    For SEV1, page the incident commander and the community manager at https://oncall.example.com.
  runbooks/RB-101-matchmaking-waits.md: |
    # RB-101: Long matchmaking waits
    Owner: Online Services. Alerts: `MatchmakingQueueTimeHigh`, `MatchTicketBacklog`. SEV2.
    ## Symptoms
    The p90 time to match is above 120 s in a region. Players sit on "Searching" and cancel.
    ## Mitigation
    If matches form but get no server, go to RB-102. Otherwise widen the skill band with `liveops mm relax --region <r>`.
    Off peak, merge the region's queue with its neighbour's.
    ## Verification
    Waits stay under 45 s for 15 minutes. Undo the relaxation before you hand over.
  runbooks/RB-102-fleet-capacity.md: |
    # RB-102: Game server fleet out of capacity
    Owner: SRE. Alerts: `FleetReadyBufferLow`, `AllocationFailureRateHigh`. SEV1 if more than one region.
    ## Symptoms
    The allocator returns UnAllocated. New gameserver pods stay Pending because no node has room for them.
    ## Mitigation
    Raise the pool's ceiling: `liveops pool resize --region <r> --max +20`. If the provider has no instances, enable the fallback pool.
    Never delete Allocated servers; there are players on them.
    ## Verification
    `kubectl get fleet` shows at least 15% Ready.
  runbooks/RB-103-login.md: |
    # RB-103: Players cannot sign in
    Owner: Identity. Alert: `LoginErrorBudgetBurn`. SEV1.
    ## Symptoms
    Clients show error E-1004. In a reconnect storm, login pods stay up but fail readiness as their database pool runs dry.
    ## Mitigation
    Turn on the waiting room with `liveops gate on --rate 300`, then double the login replicas.
    If only one console platform is failing, check its status page and put up the in-game banner.
    ## Verification
    Success is above 99.5%. Raise the gate by 100 a second every five minutes until the queue is empty.
  runbooks/RB-104-bad-build.md: |
    # RB-104: Backend service failing after a release
    Owner: SRE. Applies to every service in the `backend` namespace. SEV2.
    ## Symptoms
    New pods crash on start or never become ready, and the rollout stops at the canary or passes its progress deadline.
    ## Mitigation
    Save `kubectl logs --previous` from one pod, then `liveops rollback <service>`. Don't debug in production.
    For inventory, confirm with Economy that the release had no migration.
    ## Verification
    All replicas are on the previous build and the release is marked blocked at https://releases.example.com.
  runbooks/RB-105-purchases.md: |
    # RB-105: Purchases not delivered
    Owner: Economy. Alert: `EntitlementGrantFailures`. SEV1.
    ## Symptoms
    Players are charged but the item or currency doesn't arrive. Calls from store to inventory time out.
    ## Mitigation
    Close the shop with `liveops flag set store.enabled false`. Once inventory answers, run `liveops receipts replay --since <time>`; it is idempotent.
    ## Verification
    No receipts are pending, and a purchase on the QA account goes through. Reopen the shop.
  runbooks/RB-106-in-match-lag.md: |
    # RB-106: Rubber-banding and lag in matches
    Owner: SRE. Alerts: `ServerTickRateLow`, `UdpPacketLossHigh`. SEV2.
    ## Symptoms
    Simulation drops below 55 Hz, or packet loss is above 2%. Often confined to one host with high CPU steal.
    ## Mitigation
    For one host, cordon it and let its matches end. For one map, take it out of rotation.
    For a whole region with inbound traffic spiking, turn on DDoS scrubbing: `liveops shield on <r>`.
    ## Verification
    New matches hold 60 Hz on https://grafana.example.com/d/match-quality.
  runbooks/RB-107-host-loss.md: |
    # RB-107: Loss of a host
    Owner: SRE. Alert: `KubeNodeNotReady`. SEV3 for a single node.
    ## Symptoms
    A node stops reporting and up to 40 matches disconnect at once.
    ## Mitigation
    Run `liveops host retire <node>`, then `liveops penalties forgive --host <node>` so that nobody is punished for leaving a ranked match.
    ## Verification
    A replacement joins within ten minutes. If the fleet's buffer is low, see RB-102.
  procedures/patch-day.md: |
    # Patch day
    ## Before the window
    Pre-pull the gameserver image on every node, warm the CDN, and scale login and matchmaker to three times normal.
    ## During the window
    Close matchmaking, wait for matches to finish, and roll the backend before the fleets. Reopen through the waiting room.
  procedures/season-rollover.md: |
    # Season rollover
    ## Closing the ladder
    Freeze the leaderboard at 09:00 UTC and take a snapshot with `liveops ladder snapshot`.
    ## Granting rewards
    The `season-rewards` CronJob pays out hourly, in batches, until everyone is covered.
    If a run fails, read its log and start it again with `liveops rewards resume`. It keeps a cursor, so nobody is paid twice.
cases:
  - {system: prometheus, problem: alert_firing, summary: "MatchmakingQueueTimeHigh on backend/matchmaker firing for 6 min", service: matchmaker, wanted: ["runbooks/RB-101-matchmaking-waits.md"]}
  - {system: prometheus, problem: alert_firing, summary: "FleetReadyBufferLow on fleets/gameserver firing for 4 min", service: gameserver, wanted: ["runbooks/RB-102-fleet-capacity.md"]}
  - {system: prometheus, problem: alert_firing, summary: "LoginErrorBudgetBurn on backend/login firing for 2 min", service: login, wanted: ["runbooks/RB-103-login.md"]}
  - {system: prometheus, problem: alert_firing, summary: "EntitlementGrantFailures on backend/store firing for 5 min", service: store, wanted: ["runbooks/RB-105-purchases.md"]}
  - {system: prometheus, problem: alert_firing, summary: "UdpPacketLossHigh firing for 9 min", wanted: ["runbooks/RB-106-in-match-lag.md"]}
  - {system: prometheus, problem: alert_firing, summary: "HostCpuStealNoisyNeighbor on gs-fra-22 firing for 12 min", service: node, host: gs-fra-22, wanted: ["runbooks/RB-106-in-match-lag.md"]}
  - {system: prometheus, problem: alert_firing, summary: "RedisMemoryHigh on backend/leaderboard firing for 17 min", service: leaderboard, wanted: []}
  - {system: kubernetes, problem: unschedulable, summary: "gameserver: 180 of 240 ready, Unschedulable", service: gameserver, wanted: ["runbooks/RB-102-fleet-capacity.md"]}
  - {system: kubernetes, problem: not_ready, summary: "login: 2 of 12 ready, running but not ready", service: login, wanted: ["runbooks/RB-103-login.md"]}
  - {system: kubernetes, problem: crash_loop, summary: "chat: CrashLoopBackOff (Error, exit code 1) in new pods. The rollout is stuck, and old pods still serve", service: chat, wanted: ["runbooks/RB-104-bad-build.md"]}
  - {system: kubernetes, problem: stuck_rollout, summary: "inventory: 5 of 6 ready, ProgressDeadlineExceeded", service: inventory, wanted: ["runbooks/RB-104-bad-build.md"]}
  - {system: kubernetes, problem: node_down, summary: "node gs-iad-07: NotReady", service: gs-iad-07, wanted: ["runbooks/RB-107-host-loss.md"]}
  - {system: kubernetes, problem: run_failed, summary: "season-rewards (CronJob): its last run failed 9 min ago (Error)", service: season-rewards, wanted: ["procedures/season-rollover.md # Granting rewards"]}
  - {system: kafka, problem: consumer_lag, summary: "telemetry-consumer: lag 305,760", service: telemetry-consumer, wanted: []}
  - {system: prometheus, problem: targets_down, summary: "job voice-relay: 3 of 8 targets down", service: voice-relay, wanted: []}
  - {system: kubernetes, problem: node_pressure, summary: "node gs-sin-03: Ready, DiskPressure", service: gs-sin-03, wanted: []}
