services: [storefront, checkout, catalog, pricing, image-resizer, sitemap-build, prometheus, alertmanager, kube-state-metrics]
files:
  README.md: |
    # Alert runbooks
    One page per alert, named after the alert. The `runbook_url` annotation of each rule points here.
    Most pages began as copies of the kube-prometheus ones and have been adjusted for our clusters.

    ## Adding a page
    Copy an existing page and keep its four headings. Open the pull request together with the rule change.

    ## Escalation
    If a critical alert is not understood within 20 minutes, page the secondary at https://oncall.example.com/platform.
  kubernetes/KubePodCrashLooping.md: |
    # KubePodCrashLooping

    ## Meaning
    A container has been in CrashLoopBackOff for 15 minutes: it starts, dies, and the kubelet waits longer before each new try.

    ## Impact
    Service degradation, or an outage if all replicas are affected. Rolling upgrades cannot finish.

    ## Diagnosis
    - `kubectl -n $NAMESPACE describe pod $POD` and read Last State and the events.
    - `kubectl -n $NAMESPACE logs $POD -c $CONTAINER --previous`
    - Exit code 1 is usually the app rejecting its settings or failing to reach a dependency.
    - OOMKilled (137) means that it reached its memory limit; compare with https://grafana.example.com/d/pod-resources.

    ## Mitigation
    If it began with a release, `kubectl -n $NAMESPACE rollout undo deploy/$NAME` and tell the owning team.
    For OOM kills, raise `resources.limits.memory` by half in the Helm values and open a ticket.
  kubernetes/KubePodNotReady.md: |
    # KubePodNotReady

    ## Meaning
    A pod has been in a non-ready state for more than 15 minutes. It is either Pending, or Running with a failing readiness probe.

    ## Impact
    The pod is not among the Service's endpoints and gets no traffic. The remaining replicas carry its load.

    ## Diagnosis
    Read the events in `kubectl -n $NAMESPACE describe pod $POD`.
    - FailedScheduling: no node has room for the requests, or a taint or affinity rule excludes them all.
    - ErrImagePull / ImagePullBackOff: the tag was never pushed, or `regcred` has expired.
    - Readiness probe failed: port-forward, call `/readyz` and see which dependency it names.

    ## Mitigation
    Correct the tag or the probe in the chart and sync. If the cluster is full, raise the node group's maximum size.
    Deleting the pod rarely helps, as its replacement has the same spec.
  kubernetes/KubeDeploymentRolloutStuck.md: |
    # KubeDeploymentRolloutStuck

    ## Meaning
    The Deployment's Progressing condition is false: the new ReplicaSet did not become available within `progressDeadlineSeconds`.

    ## Impact
    Old pods normally keep serving. Two versions may be live at once, and later releases queue behind this one.

    ## Diagnosis
    Run `kubectl -n $NAMESPACE rollout status deploy/$NAME`, then `kubectl get rs` to find the newest ReplicaSet.
    Look at one of its pods and continue with [KubePodCrashLooping](KubePodCrashLooping.md) or [KubePodNotReady](KubePodNotReady.md).

    ## Mitigation
    Revert the release commit and let Argo CD sync. Kubernetes does not roll back by itself.
  kubernetes/KubeJobFailed.md: |
    # KubeJobFailed

    ## Meaning
    A Job used up its `backoffLimit` or ran past `activeDeadlineSeconds`. Nearly all of ours are created by CronJobs.

    ## Impact
    Depends on the job. Sitemaps and product feeds go stale but can wait until morning.

    ## Diagnosis
    `kubectl -n $NAMESPACE describe job $JOB`, then `kubectl -n $NAMESPACE logs job/$JOB`. Check whether earlier runs passed.

    ## Mitigation
    Fix the cause and run it again: `kubectl -n $NAMESPACE create job --from=cronjob/$NAME $NAME-manual`.
    The alert clears only when the failed Job object is deleted.
  kubernetes/KubeNodeNotReady.md: |
    # KubeNodeNotReady

    ## Meaning
    A node has not reported Ready for 15 minutes.

    ## Impact
    Its pods are evicted and start elsewhere if there is room. StatefulSet pods stay Terminating until the node is removed.

    ## Diagnosis
    `kubectl describe node $NODE` shows the last heartbeat. Check the instance's status in the cloud console.
    If you can get a shell, read `journalctl -u kubelet -u containerd --since -30m`.

    ## Mitigation
    `kubectl drain $NODE --ignore-daemonsets --delete-emptydir-data`, then terminate the instance; the node group replaces it.
    If several nodes went at once, suspect the network and escalate before draining anything.
  node/NodeFilesystemSpaceFillingUp.md: |
    # NodeFilesystemSpaceFillingUp

    ## Meaning
    Extrapolating the last 6 hours, a filesystem will be full within 24 hours (warning) or 4 hours (critical).
    NodeFilesystemAlmostOutOfSpace, which has a fixed threshold, also links here.

    ## Impact
    Below 10% free the kubelet sets DiskPressure and starts evicting pods.

    ## Diagnosis
    `kubectl debug node/$NODE -it --image=busybox`, then `du -xsh /host/var/lib/* /host/var/log/pods/*`.
    A sawtooth on the graph is log rotation and is harmless.

    ## Mitigation
    Remove unused images with `crictl rmi --prune`. If one pod's emptyDir is to blame, delete the pod and give it an ephemeral-storage limit.
  general/TargetDown.md: |
    # TargetDown

    ## Meaning
    Prometheus has failed to scrape more than 10% of a job's targets for 10 minutes.

    ## Impact
    Metrics are missing, and alerts built on them cannot fire. The application itself may be fine.

    ## Diagnosis
    Open https://prometheus.example.com/targets and read the last error. A timeout suggests a NetworkPolicy; connection refused suggests the wrong port.

    ## Mitigation
    Correct the ServiceMonitor's port name, or allow ingress from the `monitoring` namespace. Remove monitors of retired services.
  general/CPUThrottlingHigh.md: |
    # CPUThrottlingHigh

    ## Meaning
    A container was held back by its CPU limit in more than 25% of CFS periods.

    ## Impact
    Informational unless latency is also up. image-resizer does this during every catalogue import.

    ## Diagnosis
    Compare usage, request and limit at https://grafana.example.com/d/pod-resources. For Go services, check that GOMAXPROCS matches the limit.

    ## Mitigation
    Raise or remove the CPU limit, keeping the request. No action is needed at night.
cases:
  - {system: kubernetes, problem: crash_loop, summary: "checkout: 0 of 3 ready, CrashLoopBackOff (Error, exit code 1)", service: checkout, wanted: ["kubernetes/KubePodCrashLooping.md"]}
  - {system: kubernetes, problem: out_of_memory, summary: "image-resizer: 2 of 4 ready, CrashLoopBackOff (OOMKilled, exit code 137)", service: image-resizer, wanted: ["kubernetes/KubePodCrashLooping.md # Diagnosis", "kubernetes/KubePodCrashLooping.md # Mitigation"]}
  - {system: kubernetes, problem: bad_image, summary: "pricing: 0 of 2 ready, ImagePullBackOff", service: pricing, wanted: ["kubernetes/KubePodNotReady.md # Diagnosis", "kubernetes/KubePodNotReady.md # Mitigation"]}
  - {system: kubernetes, problem: not_ready, summary: "catalog: 0 of 2 ready, running but not ready", service: catalog, wanted: ["kubernetes/KubePodNotReady.md"]}
  - {system: kubernetes, problem: stuck_rollout, summary: "storefront: 4 of 5 ready, ProgressDeadlineExceeded", service: storefront, wanted: ["kubernetes/KubeDeploymentRolloutStuck.md"]}
  - {system: kubernetes, problem: run_failed, summary: "sitemap-build (CronJob): its last run failed 9 min ago (Error)", service: sitemap-build, wanted: ["kubernetes/KubeJobFailed.md"]}
  - {system: kubernetes, problem: node_down, summary: "node ip-10-2-14-61: NotReady", service: ip-10-2-14-61, wanted: ["kubernetes/KubeNodeNotReady.md"]}
  - {system: prometheus, problem: targets_down, summary: "job kube-state-metrics: 1 of 2 targets down", service: kube-state-metrics, wanted: ["general/TargetDown.md"]}
  - {system: kubernetes, problem: quota, summary: "catalog: 3 of 8 ready, a quota keeps pods from being made", service: catalog, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "KubePodCrashLooping on shop/pricing firing for 4 min", service: pricing, wanted: ["kubernetes/KubePodCrashLooping.md"]}
  - {system: prometheus, problem: alert_firing, summary: "CPUThrottlingHigh on shop/checkout firing for 26 min", service: checkout, wanted: ["general/CPUThrottlingHigh.md"]}
  - {system: prometheus, problem: alert_firing, summary: "NodeFilesystemSpaceFillingUp on ip-10-2-9-18 firing for 41 min", service: node, host: ip-10-2-9-18, wanted: ["node/NodeFilesystemSpaceFillingUp.md"]}
  - {system: prometheus, problem: alert_firing, summary: "NodeFilesystemAlmostOutOfSpace on ip-10-2-11-203 firing for 7 min", service: node, host: ip-10-2-11-203, wanted: ["node/NodeFilesystemSpaceFillingUp.md"]}
  - {system: prometheus, problem: alert_firing, summary: "NodeClockNotSynchronising on ip-10-2-9-18 firing for 13 min", service: node, host: ip-10-2-9-18, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "KubeHpaMaxedOut on shop/storefront firing for 18 min", service: storefront, wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "AlertmanagerFailedToSendAlerts firing for 6 min", wanted: []}
