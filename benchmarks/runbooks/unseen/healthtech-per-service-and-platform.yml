services: [patient-portal, fhir-api, hl7-ingest, erx-gateway, appointments, auth, claims-export, audit-archiver, redis]
files:
  README.md: |
    # Production runbooks
    Each product team owns a page under `services/`. Anything that is the same for every workload is under `platform/`.
    Start with the service page. Pod logs can contain PHI: never paste them into chat or a ticket.
    ## Severity and escalation
    SEV1: clinicians cannot read charts, receive results or prescribe. SEV2: a patient-facing feature is down. All else is SEV3.
    For SEV1, page the Clinical Safety Officer rota and post on https://status.example.com within 15 minutes.
    ## Break-glass access
    Request the `prod-operator` role at https://access.example.com with the incident number. It lasts four hours and the session is recorded.
  platform/eks-workloads.md: |
    # Workloads on EKS
    Commands assume `kubectl config use-context prod-phi` and the `care` namespace.
    ## Container keeps crashing
    `kubectl logs <pod> --previous` shows the last attempt. Exit code 1 right after a release is nearly always a missing setting or a failed migration.
    If the CrashLoopBackOff began with a sync, roll back first (see [releases](../process/releases.md)) and investigate afterwards.
    ## Exit code 137
    The container went over its memory limit; `kubectl describe pod` shows `Reason: OOMKilled`.
    You may raise the limit by up to 50% in `values-prod.yaml` as an emergency change. Heap dumps are PHI and go only to the forensics bucket.
    ## Image cannot be pulled
    Production pulls only from the prod ECR registry, and a tag is copied there only once the vulnerability scan passes.
    Check the `promote` job for that tag. Do not point the chart at the staging registry.
    ## Secrets not syncing from Vault
    Pods wait in `CreateContainerConfigError` when a referenced Secret or key is absent.
    Run `kubectl get externalsecret`; for `SecretSyncedError`, compare the path with the Vault policy, then annotate with `force-sync=$(date +%s)`.
    ## Pods stay Pending
    Read the FailedScheduling event. PHI workloads run only on the `phi-dedicated` node group, which is capped at 18 nodes.
    If it is at the cap, raise `max_size` in Terraform. Never remove the node selector to make a pod fit.
  platform/nodes-and-ingress.md: |
    # Nodes and ingress
    ## Replacing a dead worker
    If the kubelet has not reported for five minutes, cordon the node and run `kubectl drain --ignore-daemonsets --delete-emptydir-data`.
    Terminate the instance and let the group replace it. Several NotReady in one zone means an AWS event: open a SEV2.
    ## Monthly AMI patching
    Second Wednesday, 02:00 Eastern. Nodes are drained one at a time and go NotReady briefly. Attach the job output to the compliance ticket.
    ## TLS certificates close to expiry
    cert-manager renews 30 days ahead, so a page means renewal has been failing for a while.
    `cmctl status certificate <name>` shows the stuck challenge. Fix the DNS record, then `cmctl renew <name>`.
  services/fhir-api.md: |
    # FHIR API
    HAPI FHIR on Aurora PostgreSQL. The portal and all partner apps read through it. Owner: Interop.
    ## Slow searches
    Pages as `FhirSearchLatencyHigh` (p95 over 2 s). Usually one partner is using `_revinclude=*` with no `_count`.
    Find the client at https://grafana.example.com/d/fhir and put it on the restricted rate tier.
    ## Heap exhaustion during bulk export
    A Group-level `$export` for a large hospital can get pods OOMKilled one after another, because the job resumes on the next pod.
    Cancel it with `fhirctl export cancel <id>`. More memory will not help.
    ## Connection pool exhausted
    Logs say `HikariPool-1 - Connection is not available`. Look in `pg_stat_activity` for long transactions and cancel them. Adding replicas makes it worse.
  services/hl7-ingest.md: |
    # HL7 ingest
    Receives ADT and lab results over MLLP through site-to-site VPNs. Hospitals queue messages while we are away.
    ## A hospital feed has gone quiet
    No messages from a facility for 20 minutes in daytime. Check the tunnel, then call the hospital's interface desk and ask them to bounce the outbound channel.
    Delayed lab results are a SEV1.
    ## Replaying rejected messages
    Once the mapping is fixed, run `hl7ctl replay --facility <code> --since 6h`. Replay is idempotent on MSH-10.
  services/erx-gateway.md: |
    # E-prescribing gateway
    Sends prescriptions to the pharmacy network. Owner: Medications.
    ## Pods are up but fail readiness
    `/ready` does a mutual TLS handshake with the pharmacy network, so their outage takes all our pods out of the Service.
    Check https://rxstatus.example.com and our client certificate. Restarts do nothing; turn on the `erx-print-fallback` flag.
    ## Prescriptions not being delivered
    `ErxTransmitFailures` fires above 2% errors. Group by pharmacy chain; if it is only one, tell Support and let retries run.
    Never resend controlled-substance prescriptions by hand.
  services/patient-portal.md: |
    # Patient portal
    Next.js front end. Depends on auth, fhir-api and appointments.
    ## Elevated 5xx
    See which upstream is failing on https://grafana.example.com/d/portal. If none is, and there was a release in the last hour, roll back.
    ## Maintenance banner
    Set `portal-banner` in the flag console. Use the approved wording, which tells patients to call 911 in an emergency.
  services/batch.md: |
    # Scheduled jobs
    ## claims-export
    Sends 837 files to the clearinghouse at 01:00. After a failure, check the SFTP outbox first, as a second upload bills twice.
    If nothing was sent: `kubectl create job --from=cronjob/claims-export claims-rerun`. The cutoff is 06:00.
    ## audit-archiver
    Copies access logs to write-once storage hourly. One failed run is fine, since the next catches up. After three, tell Compliance.
  process/releases.md: |
    # Releases
    ## Shipping a change
    Merge to main, get the change ticket approved by a second engineer, then sync in Argo CD. No releases on Monday mornings, the clinics' peak.
    ## Rolling back
    `argocd app history <app>`, then `argocd app rollback <app> <id>`. Revert the commit as well.
    Do this too when a rollout has not finished within its ten-minute deadline; the old pods keep serving meanwhile.
  process/compliance.md: |
    # Compliance procedures
    ## Suspected PHI exposure
    Page the Privacy Officer rota at once. Keep all logs, delete nothing, and move to a private channel.
    ## Quarterly restore drill
    Restore the latest Aurora snapshot into the isolated account, run `make verify-restore`, and record the time taken against our four-hour RTO.
cases:
  - {system: kubernetes, problem: crash_loop, summary: "appointments: 0 of 3 ready, CrashLoopBackOff (Error, exit code 1)", service: appointments, wanted: ["platform/eks-workloads.md # Container keeps crashing"]}
  - {system: kubernetes, problem: out_of_memory, summary: "fhir-api: 2 of 6 ready, CrashLoopBackOff (OOMKilled, exit code 137)", service: fhir-api, wanted: ["services/fhir-api.md # Heap exhaustion during bulk export", "platform/eks-workloads.md # Exit code 137"]}
  - {system: kubernetes, problem: out_of_memory, summary: "patient-portal: 1 of 4 ready, CrashLoopBackOff (OOMKilled, exit code 137)", service: patient-portal, wanted: ["platform/eks-workloads.md # Exit code 137"]}
  - {system: kubernetes, problem: bad_image, summary: "hl7-ingest: 0 of 2 ready, ErrImagePull", service: hl7-ingest, wanted: ["platform/eks-workloads.md # Image cannot be pulled"]}
  - {system: kubernetes, problem: config_error, summary: "auth: 0 of 3 ready, CreateContainerConfigError", service: auth, wanted: ["platform/eks-workloads.md # Secrets not syncing from Vault"]}
  - {system: kubernetes, problem: not_ready, summary: "erx-gateway: 0 of 2 ready, running but not ready", service: erx-gateway, wanted: ["services/erx-gateway.md # Pods are up but fail readiness"]}
  - {system: kubernetes, problem: not_ready, summary: "appointments: 0 of 3 ready, running but not ready", service: appointments, wanted: []}
  - {system: kubernetes, problem: run_failed, summary: "claims-export (CronJob): its last run failed 9 min ago (Error)", service: claims-export, wanted: ["services/batch.md # claims-export"]}
  - {system: kubernetes, problem: node_down, summary: "node ip-10-42-6-118: NotReady", service: ip-10-42-6-118, wanted: ["platform/nodes-and-ingress.md # Replacing a dead worker"]}
  - {system: kubernetes, problem: quota, summary: "patient-portal: 4 of 8 ready, a quota keeps pods from being made", service: patient-portal, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "FhirSearchLatencyHigh on care/fhir-api firing for 11 min", service: fhir-api, wanted: ["services/fhir-api.md # Slow searches"]}
  - {system: prometheus, problem: alert_firing, summary: "HL7FeedSilent on care/hl7-ingest firing for 6 min", service: hl7-ingest, wanted: ["services/hl7-ingest.md # A hospital feed has gone quiet"]}
  - {system: prometheus, problem: alert_firing, summary: "CertManagerCertExpirySoon firing for 45 min", wanted: ["platform/nodes-and-ingress.md # TLS certificates close to expiry"]}
  - {system: prometheus, problem: alert_firing, summary: "HighErrorRate on care/patient-portal firing for 4 min", service: patient-portal, wanted: ["services/patient-portal.md # Elevated 5xx"]}
  - {system: prometheus, problem: alert_firing, summary: "NodeClockNotSynchronising on ip-10-42-3-20 firing for 18 min", service: node, host: ip-10-42-3-20, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "RedisRejectedConnections on care/redis firing for 5 min", service: redis, wanted: []}
