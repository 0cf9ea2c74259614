# Optional: lets Handrail list nodes, which no Role can grant.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: handrail-nodes}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: handrail-nodes}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: handrail-nodes}
subjects:
  - {kind: ServiceAccount, name: handrail, namespace: handrail}
