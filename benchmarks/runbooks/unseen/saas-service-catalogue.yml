services: [app-api, auth, webhooks, pdf-renderer, crm-sync, admin-ui, pgbouncer, invoice-run, audit-export, redis]
files:
  README.md: |
    # Operations docs
    Each service in the catalogue has a folder under `services/`, made from the same template. Anything that could happen to any service is under `platform/`. Production is the `prod` namespace in both regions.
    ## Severity and customer updates
    SEV1: login or the API is down for more than one tenant. SEV2: one feature is down, or one Enterprise tenant is affected.
    Enterprise contracts promise a first update within 30 minutes at https://status.example.com.
    ## Handover
    Tuesdays at 10:00 UTC in #eng-oncall. List open incidents, active silences and any tenant on a temporary rate limit.
  services/app-api/runbook.md: |
    # app-api
    Tier 1, owned by Core. The Rails monolith behind the web app and the public REST API. Needs Postgres (through pgbouncer), Redis and auth.
    ## Deploying
    Merging to main ships to EU, then to US after 15 minutes. Migrations run in the `migrate` init container. Undo with `argocd app rollback app-api`.
    ## Alerts
    ### ApiErrorBudgetBurn
    We are serving 5xx fast enough to spend the month's budget in two days. Split by endpoint and tenant at https://grafana.example.com/d/app-api.
    If it began within 20 minutes of a release, roll back before you investigate.
    ### ApiLatencyP95High
    Nearly always one tenant paging through `/v2/contracts` with a new integration. Find them in the "Top tenants" panel, run `bin/ops throttle TENANT --rps 20`, and tell their account team.
    ## Known failure modes
    ### Release hangs halfway
    Argo shows Degraded, the Deployment passes its progress deadline, and new pods sit at Init:0/1. The migration is waiting for a table lock.
    Find the blocker with `bin/ops pg-locks` and cancel it if it is a report query. Never kill the migration during an index build.
  services/auth/runbook.md: |
    # auth
    Tier 1, owned by Identity. Handles passwords, SAML, OIDC and SCIM. Sessions last 12 hours, so an outage hits new logins first.
    ## Alerts
    ### SamlLoginFailures
    For a single tenant, their IdP certificate has probably changed: ask Support to request fresh metadata. For all tenants, look for `NotOnOrAfter` in the logs, which points to clock skew on our side.
    ## Known failure modes
    ### Exits at boot after a key rotation
    Pods log `no signing key matches ACTIVE_KID`, exit 1 and keep restarting. The ConfigMap was changed before the new key reached Vault.
    Put the previous `ACTIVE_KID` back and run `kubectl -n prod rollout restart deploy/auth`.
    ## Rotating signing keys
    Every quarter: add the new key to Vault, wait 24 hours for JWKS caches to expire, then change `ACTIVE_KID`. Remove the old key a week later.
  services/webhooks/runbook.md: |
    # webhooks
    Tier 2, owned by Integrations. Delivers events to customers' endpoints and retries for 72 hours.
    ## Alerts
    ### Delivery backlog
    Pages when the oldest queued delivery is over 10 minutes old. One slow customer endpoint can tie up every worker.
    Run `bin/ops webhooks top`, then `bin/ops webhooks park ENDPOINT_ID`. Scale up only if the wait is spread evenly.
    ## Replaying events for a customer
    `bin/ops webhooks replay --tenant TENANT --since 6h`. Get their agreement on the ticket first, as not everyone deduplicates.
  services/pdf-renderer/runbook.md: |
    # pdf-renderer
    Tier 2, owned by Documents. A pool of headless Chromium that turns contracts into PDFs.
    ## Known failure modes
    ### Very large documents
    A scanned contract of 500 pages or more takes Chromium past the 2Gi limit. The pod is OOMKilled, the job is retried on the next pod, and that one dies too.
    Take the job ID from `kubectl logs --previous` and run `bin/ops render move JOB_ID --queue xl`.
    ### Boxes instead of characters
    The image lacks a font. Add it to `fonts.txt` and release in working hours; nobody needs waking for this.
  services/billing/runbook.md: |
    # Billing
    Tier 2, owned by Monetisation. The `invoice-run` CronJob totals seats and drafts invoices at 02:00 UTC.
    ## Re-running a missed night
    If invoice-run fails, read its log, then `kubectl -n prod create job --from=cronjob/invoice-run invoice-run-manual`. It skips tenants already invoiced.
    On the 1st of the month, tell #finance if it will not finish by 08:00.
    ## Credits and refunds
    Finance issues these from the admin console. Do not edit invoice rows.
  platform/kubernetes.md: |
    # Kubernetes troubleshooting
    Read the service's own runbook first. Get a session with `tsh kube login prod-eu`.
    ## Pod states
    ### CrashLoopBackOff
    `kubectl -n prod logs POD --previous` shows why it died. If only the newest ReplicaSet is affected, roll back in Argo and hand it to the owning team.
    ### ImagePullBackOff
    The tag was bumped before CI pushed it, or ECR replication to US is behind. Check with `aws ecr describe-images --repository-name NAME` and re-run the publish job.
    ### Pending
    Read the events in `kubectl describe pod`. For "Insufficient cpu", check whether Karpenter has reached the NodePool limit and raise it in `infra/nodepools.yaml`.
    ## Secrets not syncing
    External Secrets copies from Vault every five minutes. A pod that refers to a key that has not arrived shows CreateContainerConfigError.
    `kubectl -n prod get externalsecret` shows the failing one; usually the value was added for staging only.
  platform/postgres.md: |
    # Postgres
    One RDS primary and one replica per region. Applications connect only through pgbouncer.
    ## Pool exhaustion
    `SHOW POOLS;` has `cl_waiting` above zero and requests time out waiting for a connection. Look for sessions idle in transaction and end those older than five minutes.
    Adding app-api replicas makes this worse.
    ## Restoring one tenant
    Restore a point-in-time copy to a new instance, then run `bin/ops tenant copy`. This needs a written request from the customer's admin.
cases:
  - {system: kubernetes, problem: stuck_rollout, summary: "app-api: 7 of 8 ready, ProgressDeadlineExceeded", service: app-api, wanted: ["services/app-api/runbook.md # Release hangs halfway"]}
  - {system: kubernetes, problem: crash_loop, summary: "auth: 0 of 3 ready, CrashLoopBackOff (Error, exit code 1)", service: auth, wanted: ["services/auth/runbook.md # Exits at boot after a key rotation", "platform/kubernetes.md # CrashLoopBackOff"]}
  - {system: kubernetes, problem: crash_loop, summary: "crm-sync: CrashLoopBackOff (Error, exit code 2) in new pods. The rollout is stuck, and old pods still serve", service: crm-sync, wanted: ["platform/kubernetes.md # CrashLoopBackOff"]}
  - {system: kubernetes, problem: out_of_memory, summary: "pdf-renderer: 1 of 4 ready, CrashLoopBackOff (OOMKilled, exit code 137)", service: pdf-renderer, wanted: ["services/pdf-renderer/runbook.md # Very large documents"]}
  - {system: kubernetes, problem: bad_image, summary: "admin-ui: 0 of 2 ready, ErrImagePull", service: admin-ui, wanted: ["platform/kubernetes.md # ImagePullBackOff"]}
  - {system: kubernetes, problem: config_error, summary: "webhooks: 0 of 3 ready, CreateContainerConfigError", service: webhooks, wanted: ["platform/kubernetes.md # Secrets not syncing"]}
  - {system: kubernetes, problem: unschedulable, summary: "app-api: 8 of 14 ready, Unschedulable", service: app-api, wanted: ["platform/kubernetes.md # Pending"]}
  - {system: kubernetes, problem: run_failed, summary: "invoice-run (CronJob): its last run failed 11 min ago (Error)", service: invoice-run, wanted: ["services/billing/runbook.md # Re-running a missed night"]}
  - {system: kubernetes, problem: run_failed, summary: "audit-export (CronJob): its last run failed 4 min ago (Error)", service: audit-export, wanted: []}
  - {system: kubernetes, problem: node_pressure, summary: "node ip-10-20-3-41: Ready, DiskPressure", service: ip-10-20-3-41, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "ApiErrorBudgetBurn on prod/app-api firing for 4 min", service: app-api, wanted: ["services/app-api/runbook.md # ApiErrorBudgetBurn"]}
  - {system: prometheus, problem: alert_firing, summary: "SamlLoginFailures on prod/auth firing for 9 min", service: auth, wanted: ["services/auth/runbook.md # SamlLoginFailures"]}
  - {system: prometheus, problem: alert_firing, summary: "WebhookOldestDeliveryAge on prod/webhooks firing for 13 min", service: webhooks, wanted: ["services/webhooks/runbook.md # Delivery backlog"]}
  - {system: prometheus, problem: alert_firing, summary: "PgBouncerClientsWaiting on prod/pgbouncer firing for 6 min", service: pgbouncer, wanted: ["platform/postgres.md # Pool exhaustion"]}
  - {system: prometheus, problem: alert_firing, summary: "RedisMemoryHigh on prod/redis firing for 21 min", service: redis, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "KubePodCrashLooping on prod/admin-ui firing for 15 min", service: admin-ui, wanted: ["platform/kubernetes.md # CrashLoopBackOff"]}
