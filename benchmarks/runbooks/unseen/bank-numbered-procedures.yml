services: [payments-gateway, statement-api, customer-portal, ledger-posting, aml-screening, eod-reconciliation, mq-bridge, kafka, node]
files:
  SOP-001-incident-and-change.md: |
    # SOP-001 Incident and Change Control
    Owner: Infrastructure Operations. Classification: Internal. Review: annual.
    ## 1. Incident recording
    Every production event shall be recorded at https://itsm.example.com before remedial work begins. An interruption to payments of over 15 minutes is Priority 1 and shall be reported to the Duty Manager, who decides on regulatory notification.
    ## 2. Emergency change
    Steps written in these procedures are pre-approved. Any other action requires an emergency change and a second engineer as checker.
    ## 3. Privileged access
    Request a session through the PAM portal, quoting the incident number. Sessions are recorded and expire after four hours.
  SOP-110-linux-estate.md: |
    # SOP-110 Linux Server Estate
    Applies to RHEL hosts in both data centres. For database internals, contact the DBA rota.
    ## 1. Event response
    ### 1.1 Filesystem capacity
    Warning at 80%, critical at 90%. Identify growth with `du -xh --max-depth=2 MOUNT | sort -h` and extend with `lvextend -r -L +10G`.
    Files under `/var/log/audit` and database archive logs must not be deleted.
    ### 1.2 Loss of time synchronisation
    Transaction timestamps must remain within 100 ms of UTC. Check `chronyc tracking` and `chronyc sources -v`, and restart chronyd if no source is selected.
    Do not step the clock on a ledger host during the business day.
    ### 1.3 Host not reporting
    Where Prometheus cannot scrape a server, check it from the management console. If it is running, `systemctl restart node_exporter`. If several in one subnet are lost together, refer to Network Operations.
    ## 2. Monthly patching
    The secondary site is patched on the second Saturday and the primary on the third. Suppress alerts for the approved window only.
  SOP-210-container-platform.md: |
    # SOP-210 Container Platform (OpenShift)
    Infrastructure Operations is responsible for the clusters. Application teams remain responsible for their own code.
    ## 1. Worker nodes
    ### 1.1 Node in NotReady state
    Run `oc describe node NODE` and check the VM in vCenter. After ten minutes without recovery, `oc adm drain NODE --ignore-daemonsets --force` and reset the VM. Only one node per site may be drained at a time.
    ### 1.2 Adding capacity
    New workers are ordered through the quarterly capacity review. Lead time is ten working days.
    ## 2. Tenant workloads
    ### 2.1 Namespace allocation exhausted
    Events show `FailedCreate` and `exceeded quota`. Confirm with `oc describe resourcequota -n NAMESPACE`. The on-call engineer may grant a 25% uplift for 72 hours, noted on the incident.
    ### 2.2 Image cannot be retrieved
    Production pulls only from registry.example.com/approved. An image that failed its vulnerability scan is not promoted and gives ImagePullBackOff.
    Have the application team revert to the prior release. Copying images by hand is prohibited.
    ### 2.3 Repeated container termination
    Attach `oc logs POD --previous` and the exit code to the incident. For code 137, the memory limit may be raised by half. For all other codes, page the application's support group listed in the CMDB.
  SOP-310-event-streaming.md: |
    # SOP-310 Event Streaming (Kafka)
    Six brokers across two sites, replication factor 4, `min.insync.replicas=2`.
    ## 1. Broker faults
    ### 1.1 Reduced redundancy
    List affected partitions with `kafka-topics.sh --bootstrap-server $BROKERS --describe --under-replicated-partitions`. Start the missing broker with `systemctl start kafka` and watch the ISR recover. Suspend all patching until the count is zero.
    ### 1.2 Partitions without a leader
    Priority 1: producers cannot write to an offline partition. Recover the broker that was last in sync. Unclean leader election loses payment records and requires the approval of the Head of Infrastructure.
    ## 2. Consumer groups
    ### 2.1 Processing delay
    Run `kafka-consumer-groups.sh --bootstrap-server $BROKERS --describe --group GROUP` twice, five minutes apart. If lag is growing, notify the owning team. For ledger-posting, also notify Payments Operations, as customer balances will be stale.
    ### 2.2 Group empty or rebalancing continuously
    Confirm that the application is running, then search its log for `SaslAuthenticationException` or a poll timeout. An expired Kerberos keytab is the usual cause. Offsets must not be reset.
    ## 3. Topic requests
    Submit form KAF-02 with the data classification and retention period.
  SOP-320-mq.md: |
    # SOP-320 IBM MQ
    ## 1. Queue depth above threshold
    In `runmqsc`, enter `DISPLAY QSTATUS(name) CURDEPTH IPPROCS`. IPPROCS of zero means nothing is reading: restart mq-bridge. Never clear a queue, as each message is a payment instruction.
    ## 2. Channel in RETRYING state
    Read AMQERR01.LOG for the reason. Agree any sequence number reset with the counterparty's operations desk before `RESET CHANNEL`.
  SOP-410-certificates.md: |
    # SOP-410 Certificates and Keys
    ## 1. Renewal of TLS certificates
    Monitoring warns 30 days and 7 days before expiry. Raise a request at https://pki.example.com, install on the secondary site first, and verify the chain with `openssl s_client`.
    ## 2. HSM key ceremony
    Held annually with two custodians and an observer from Internal Audit. On-call staff have no role in it.
  SOP-510-batch-and-recovery.md: |
    # SOP-510 Overnight Batch and Recovery
    ## 1. End-of-day reconciliation
    eod-reconciliation starts at 22:30 and must complete by 05:00. On failure, confirm that the mainframe extract is in `/inbound/gl`, then resubmit once with `oc create job --from=cronjob/eod-reconciliation eod-rerun`. Refer a second failure to Finance Systems.
    ## 2. Site failover exercise
    Performed twice a year. The recovery time objective is two hours; evidence is kept for seven years.
cases:
  - {system: kubernetes, problem: node_down, summary: "node ocp-dc1-w07: NotReady", service: ocp-dc1-w07, wanted: ["SOP-210-container-platform.md # 1.1 Node in NotReady state"]}
  - {system: kubernetes, problem: quota, summary: "statement-api: 3 of 8 ready, a quota keeps pods from being made", service: statement-api, wanted: ["SOP-210-container-platform.md # 2.1 Namespace allocation exhausted"]}
  - {system: kubernetes, problem: crash_loop, summary: "payments-gateway: 1 of 4 ready, CrashLoopBackOff (Error, exit code 1)", service: payments-gateway, wanted: ["SOP-210-container-platform.md # 2.3 Repeated container termination"]}
  - {system: kubernetes, problem: not_ready, summary: "customer-portal: 0 of 4 ready, running but not ready", service: customer-portal, wanted: []}
  - {system: kafka, problem: under_replicated_partitions, summary: "64 partitions under-replicated in postings, card-auth, broker 5 is down", wanted: ["SOP-310-event-streaming.md # 1.1 Reduced redundancy"]}
  - {system: kafka, problem: offline_partitions, summary: "4 partitions offline in postings", wanted: ["SOP-310-event-streaming.md # 1.2 Partitions without a leader"]}
  - {system: kafka, problem: consumer_lag, summary: "ledger-posting: lag 31,870", service: ledger-posting, wanted: ["SOP-310-event-streaming.md # 2.1 Processing delay"]}
  - {system: kafka, problem: stalled_consumer, shows_as: no_members, summary: "aml-screening: lag 112,400, no members", service: aml-screening, wanted: ["SOP-310-event-streaming.md # 2.2 Group empty or rebalancing continuously"]}
  - {system: prometheus, problem: targets_down, summary: "job node: 3 of 212 targets down", service: node, wanted: ["SOP-110-linux-estate.md # 1.3 Host not reporting"]}
  - {system: prometheus, problem: alert_firing, summary: "NodeFilesystemAlmostOutOfSpace on dc1-ora-03 firing for 14 min", service: node, host: dc1-ora-03, wanted: ["SOP-110-linux-estate.md # 1.1 Filesystem capacity"]}
  - {system: prometheus, problem: alert_firing, summary: "NodeClockNotSynchronising on dc2-app-11 firing for 10 min", service: node, host: dc2-app-11, wanted: ["SOP-110-linux-estate.md # 1.2 Loss of time synchronisation"]}
  - {system: prometheus, problem: alert_firing, summary: "MQQueueDepthHigh on payments/mq-bridge firing for 7 min", service: mq-bridge, wanted: ["SOP-320-mq.md # 1. Queue depth above threshold"]}
  - {system: prometheus, problem: alert_firing, summary: "SSLCertExpiringSoon firing for 55 min", wanted: ["SOP-410-certificates.md # 1. Renewal of TLS certificates"]}
  - {system: prometheus, problem: alert_firing, summary: "NodeRAIDDegraded on dc1-kfk-02 firing for 18 min", service: node, host: dc1-kfk-02, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "EtcdHighFsyncDurations firing for 12 min", wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "HostHighCpuLoad on dc2-app-04 firing for 25 min", service: node, host: dc2-app-04, wanted: []}
