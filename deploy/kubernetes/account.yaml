apiVersion: v1
kind: Namespace
metadata:
  name: handrail
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: handrail, namespace: handrail}
