# Every key is in docs/settings.md. A change here rolls the pods at the next apply.
roles:
  operator: []  # who may approve: member ids, or user groups' ids
  admin: []
default_access: {systems: []}  # so that nobody reads logs in a DM
# channels:
#   C0123456789: {orchestrator: ops, access: {systems: [kubernetes]}}
systems:
  kubernetes: {in_cluster: true, namespaces: [shop]}  # each needs a copy of role.yaml
