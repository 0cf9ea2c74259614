apiVersion: apps/v1
kind: Deployment
metadata: {name: handrail, namespace: handrail}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: handrail}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    metadata:
      labels: {app.kubernetes.io/name: handrail}
    spec:
      serviceAccountName: handrail
      enableServiceLinks: false  # or a Service named handrail or redis sets HANDRAIL_* and REDIS_* variables
      terminationGracePeriodSeconds: 45  # the pause below, then up to 20 s to finish its work
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: handrail}
      containers:
        - name: handrail
          image: handrail
          envFrom:
            - secretRef: {name: handrail}
          env:
            - {name: HANDRAIL_HOST, value: 0.0.0.0}
            - {name: PORT, value: "3000"}
            # Named, so that no pod starts without it: each would keep its own data, in memory.
            - name: REDIS_URL
              valueFrom:
                secretKeyRef: {name: handrail, key: REDIS_URL}
          ports:
            - {name: http, containerPort: 3000}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            preStop:
              exec: {command: [sleep, "5"]}  # until the Service has stopped sending here
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: settings, mountPath: /etc/handrail, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: settings
          configMap: {name: handrail}
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: handrail, namespace: handrail}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow  # or no node could be drained while Redis is down
  selector:
    matchLabels: {app.kubernetes.io/name: handrail}
