# What a receiver stored of a message that was over a limit. Never edit or replace it.
at: 2026-12-25 15:29:11.794751+00:00
namespace: test-57b69647
redis:
  handrail:1:backlog:
    type: zset
    value: {'refusal:U0VIEWER': 1798212551.759138}
  handrail:1:item:C0OPS-1798212551.731391: {type: string, value: '{"id":"C0OPS-1798212551.731391","user":"U0VIEWER","channel":"C0OPS","received_at":"2026-12-25T15:29:11.758454Z","team":"","in_shared_channel":false,"kind":"refusal","thread":null,"reason":"That is over 10 characters. Send less."}', seconds: 604800}
  handrail:1:jobs:errands:runs:06b2e8bc-7c42-7930-8000-1dc7ad8325e1:
    type: hash
    value:
      generation: '1'
      state: queued
      when: '1798212551.7662461'
      known: '1798212551.7662461'
      stream_id: 1798212551783-0
      attempt: '1'
      function: drain
      args: !!binary |
        gAWVFgAAAAAAAACMEHJlZnVzYWw6VTBWSUVXRVKUhZQu
      kwargs: !!binary |
        gAV9lC4=
  handrail:1:jobs:errands:runs:06b2e8bc-7c74-7018-8000-f44e09095465:
    type: hash
    value:
      generation: '1'
      state: queued
      when: '1798212551.7783151'
      known: '1798212551.7783151'
      stream_id: 1798212551787-0
      attempt: '1'
      function: drain
      args: !!binary |
        gAWVFgAAAAAAAACMEHJlZnVzYWw6VTBWSUVXRVKUhZQu
      kwargs: !!binary |
        gAV9lC4=
  handrail:1:jobs:errands:stream:
    type: stream
    value:
      1798212551783-0:
        key: 06b2e8bc-7c42-7930-8000-1dc7ad8325e1
        when: '2026-12-25T15:29:11.766246+00:00'
        function: drain
        args: !!binary |
          gAWVFgAAAAAAAACMEHJlZnVzYWw6VTBWSUVXRVKUhZQu
        kwargs: !!binary |
          gAV9lC4=
        attempt: '1'
        generation: '1'
      1798212551787-0:
        key: 06b2e8bc-7c74-7018-8000-f44e09095465
        when: '2026-12-25T15:29:11.778315+00:00'
        function: drain
        args: !!binary |
          gAWVFgAAAAAAAACMEHJlZnVzYWw6VTBWSUVXRVKUhZQu
        kwargs: !!binary |
          gAV9lC4=
        attempt: '1'
        generation: '1'
  handrail:1:lane:refusal:U0VIEWER:
    type: list
    value: [C0OPS-1798212551.731391]
    seconds: 604800
  handrail:1:thread:C0OPS-1798212551_731391: {type: string, value: '', seconds: 604800}
  handrail:format: {type: string, value: '1'}
slack:
- {channel: C0OPS, ts: '1798212551.731391', user: U0VIEWER, text: <@U0BOT> this is over the limit}
response_urls: {}
cluster:
  namespaces:
  - metadata: {name: test-57b69647, uid: c89c64d5-3254-452c-a508-ebc91f7d1aaf, creationTimestamp: '2026-12-25T15:29:11Z', resourceVersion: '1'}
    apiVersion: v1
    kind: Namespace
  roles:
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: handrail, uid: 8857373c-ee5e-4547-be7b-4527b7c5a4d6, creationTimestamp: '2026-12-25T15:29:11Z', namespace: test-57b69647, resourceVersion: '2'}
    rules:
    - apiGroups: [apps]
      resources: [deployments]
      verbs: [get, list, patch]
    - apiGroups: [apps]
      resources: [replicasets]
      verbs: [list]
    - apiGroups: ['']
      resources: [pods, events]
      verbs: [list]
    - apiGroups: ['']
      resources: [pods/log]
      verbs: [get]
    - apiGroups: [autoscaling]
      resources: [horizontalpodautoscalers]
      verbs: [list]
    - apiGroups: [apps]
      resources: [statefulsets, daemonsets]
      verbs: [list]
  rolebindings:
  - metadata: {name: handrail, uid: 7f9c32d8-2d57-4724-9e51-599c19ca5daa, creationTimestamp: '2026-12-25T15:29:11Z', namespace: test-57b69647, resourceVersion: '3'}
    subjects:
    - {kind: User, name: handrail}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: handrail}
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
  deployments: []
  replicasets: []
  pods: []
