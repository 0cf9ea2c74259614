services: [checkout, catalog, accounts, notifications, recommendations, reviews, sitemap-builder, ingress-nginx, coredns, cert-manager, external-secrets, argocd-repo-server, fluent-bit, prometheus, loyalty-consumer]
files:
  README.md: |
    # Platform runbooks
    `tenants/` is self-service for product teams. `operators/` is for platform on-call and needs cluster-admin.
    ## Who owns what
    We own the clusters, ingress, DNS, delivery and observability. You own what runs in your namespace, including its business alerts.
    Kafka belongs to the Streaming team. Look up any owner at https://portal.example.com/catalog.
    ## Getting help
    Ask in #platform-help with the cluster, namespace and `kubectl describe` output. Page us only if production is affected.
  tenants/onboarding.md: |
    # Onboarding a service
    ## Request a namespace
    Add a file to `tenants/` in the fleet repo. You get a default quota of 20 CPUs and 48 GiB, a network policy and an Argo CD project.
    ## Production checklist
    At least two replicas, readiness and liveness probes, memory limits, a PodDisruptionBudget and an on-call rota in the portal.
  tenants/troubleshooting-faq.md: |
    # Troubleshooting FAQ
    Start with `kubectl -n <ns> get pods` and `kubectl -n <ns> get events --sort-by=.lastTimestamp`.
    ## Why does my pod keep restarting?
    CrashLoopBackOff means your process is exiting. `kubectl logs <pod> --previous` shows its last words.
    If it began with a release, [roll back](releases.md#rolling-back). For exit code 137, see the next question.
    ## What does exit code 137 mean?
    The container went over its memory limit and was OOMKilled. Raise `resources.limits.memory` in your values file.
    On the JVM, use `-XX:MaxRAMPercentage=70` rather than a fixed heap. If usage climbs steadily, you have a leak.
    ## Why can't the cluster find my image?
    Check that CI finished pushing the tag: `crane ls registry.example.com/<team>/<app>`. Unreleased tags are deleted after 30 days.
    Pulls from public registries are blocked; use the mirror. A 401 across several namespaces is ours, so page us.
    ## Why is my pod Pending?
    Read the FailedScheduling event. `Insufficient cpu` should clear in five minutes as nodes are added.
    Requests over 14 CPUs, or a selector that matches no pool, will never fit. If the pool is at its maximum, ask us.
    ## I scaled up, so where are my replicas?
    Look for `FailedCreate ... exceeded quota` on the ReplicaSet, and compare with `kubectl describe resourcequota`.
    Raise it with a PR to your tenant file. Increases of up to 25% merge automatically.
    ## Why is my pod Running but getting no traffic?
    It shows 0/1 because the readiness probe fails. Port-forward and curl the probe path yourself.
    Common causes are a wrong port, binding to 127.0.0.1, or a probe that checks a dependency which is down.
  tenants/releases.md: |
    # Releases
    ## Promoting to production
    Merge the promotion PR. Argo CD syncs within three minutes and replaces a quarter of your pods at a time.
    ## Rolling back
    `plat rollback <app>` reverts the promotion commit. `kubectl rollout undo` won't stick, since Argo CD heals it.
    ## When a release hangs
    After ten minutes without progress Kubernetes gives up and Argo CD shows Degraded. The old pods keep serving.
    Describe a pod of the newest ReplicaSet to see why it isn't coming up, then fix forward or roll back.
  tenants/secrets.md: |
    # Secrets and configuration
    ## Adding a secret
    Write it to Vault under your team's path and list the key under `secrets:` in your values. It syncs within a minute.
    ## Missing keys
    A pod that references a Secret or ConfigMap key that doesn't exist sits in `CreateContainerConfigError`.
    `kubectl get externalsecret` shows whether the sync worked. Often the key was added for staging only.
  operators/nodes.md: |
    # Nodes
    ## Kubelet stopped reporting
    For one NotReady node, cordon it and run `plat node replace <name>`. Pods move after five minutes.
    For three or more, suspect the zone or the CNI, replace nothing, and open an incident.
    ## Evictions
    Under DiskPressure or MemoryPressure the kubelet evicts pods. Find the tenant filling an emptyDir or running far over its requests with `plat node top <name>`.
    Drain the node if the condition lasts more than ten minutes.
    ## Monthly patching
    Bump the image in the node class. Nodes are drained and replaced two at a time; silence node alerts for the window.
  operators/edge.md: |
    # Ingress, DNS and certificates
    ## Elevated 5xx at the ingress
    Split by host on https://grafana.example.com/d/ingress. One host means a tenant's backend, so page its owner.
    All hosts means the controller: look for failed reloads in the ingress-nginx logs and revert the last Ingress change.
    ## Name resolution failures
    Tenants see `no such host` or five-second stalls. Check CoreDNS for SERVFAILs, restarts and throttling.
    `kubectl -n kube-system scale deploy/coredns --replicas=8` buys time while you find the noisy client.
    ## Renewals that don't complete
    `cmctl status certificate <name>` shows where cert-manager is stuck. Generally the DNS-01 challenge is waiting on a zone that isn't delegated to us.
    Fix that, then `cmctl renew <name>`. We alert at 14 days before expiry.
  operators/observability.md: |
    # Observability stack
    ## Log store
    Fluent Bit ships to a six-node Elasticsearch cluster. Indices are daily and kept for 14 days.
    ### Unassigned shards
    Ask `GET _cluster/allocation/explain`. Yellow after a node restart heals itself within the hour.
    Red means a primary is missing: bring the node back, or roll the index over so that today's logs can be written.
    ### Indices have gone read-only
    Elasticsearch blocks writes when a data node reaches 95% disk. Delete the oldest `logs-*` indices or grow the volume.
    The block lifts by itself below 90%. Then find which tenant left debug logging on.
    ## Prometheus cardinality
    When Prometheus runs out of memory, a tenant has put an ID in a label. More memory only delays the next kill.
    Find the metric at https://prometheus.example.com/tsdb-status and add a drop rule to their ServiceMonitor.
cases:
  - {system: kubernetes, problem: crash_loop, summary: "notifications: 0 of 3 ready, CrashLoopBackOff (Error, exit code 2)", service: notifications, wanted: ["tenants/troubleshooting-faq.md # Why does my pod keep restarting?"]}
  - {system: kubernetes, problem: out_of_memory, summary: "prometheus: 1 of 2 ready, CrashLoopBackOff (OOMKilled, exit code 137)", service: prometheus, wanted: ["operators/observability.md # Prometheus cardinality"]}
  - {system: kubernetes, problem: bad_image, summary: "reviews: 0 of 2 ready, ErrImagePull", service: reviews, wanted: ["tenants/troubleshooting-faq.md # Why can't the cluster find my image?"]}
  - {system: kubernetes, problem: config_error, summary: "accounts: 0 of 4 ready, CreateContainerConfigError", service: accounts, wanted: ["tenants/secrets.md # Missing keys"]}
  - {system: kubernetes, problem: quota, summary: "recommendations: 5 of 12 ready, a quota keeps pods from being made", service: recommendations, wanted: ["tenants/troubleshooting-faq.md # I scaled up, so where are my replicas?"]}
  - {system: kubernetes, problem: stuck_rollout, summary: "checkout: 6 of 8 ready, ProgressDeadlineExceeded", service: checkout, wanted: ["tenants/releases.md # When a release hangs"]}
  - {system: kubernetes, problem: node_pressure, summary: "node ip-10-40-12-88: Ready, MemoryPressure", service: ip-10-40-12-88, wanted: ["operators/nodes.md # Evictions"]}
  - {system: elasticsearch, problem: disk_watermark, summary: "es-logs-4: disk 97% full, past the flood-stage watermark", wanted: ["operators/observability.md # Indices have gone read-only"]}
  - {system: kubernetes, problem: run_failed, summary: "sitemap-builder (CronJob): its last run failed 18 min ago (Error)", service: sitemap-builder, wanted: []}
  - {system: kafka, problem: consumer_lag, summary: "loyalty-consumer: lag 73,904", service: loyalty-consumer, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "NginxHighHttp5xxErrorRate on edge/ingress-nginx firing for 5 min", service: ingress-nginx, wanted: ["operators/edge.md # Elevated 5xx at the ingress"]}
  - {system: prometheus, problem: alert_firing, summary: "CoreDNSErrorsHigh on kube-system/coredns firing for 8 min", service: coredns, wanted: ["operators/edge.md # Name resolution failures"]}
  - {system: prometheus, problem: alert_firing, summary: "KubeNodeUnreachable on ip-10-40-3-19 firing for 15 min", service: node, host: ip-10-40-3-19, wanted: ["operators/nodes.md # Kubelet stopped reporting"]}
  - {system: prometheus, problem: alert_firing, summary: "CertManagerCertExpirySoon firing for 45 min", wanted: ["operators/edge.md # Renewals that don't complete"]}
  - {system: prometheus, problem: alert_firing, summary: "etcdHighFsyncDurations firing for 11 min", wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "CardDeclineRateHigh on commerce/checkout firing for 6 min", service: checkout, wanted: []}
