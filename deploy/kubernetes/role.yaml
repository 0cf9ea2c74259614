# One copy for each namespace in handrail.yml. Without `patch`, Handrail can only read.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: handrail, namespace: shop}
rules:
  - {apiGroups: [apps], resources: [deployments], verbs: [get, list, patch]}
  - {apiGroups: [apps], resources: [replicasets], verbs: [list]}
  - {apiGroups: [""], resources: [pods, events], verbs: [list]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [list]}
  - {apiGroups: [apps], resources: [statefulsets, daemonsets], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: handrail, namespace: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: handrail}
subjects:
  - {kind: ServiceAccount, name: handrail, namespace: handrail}
