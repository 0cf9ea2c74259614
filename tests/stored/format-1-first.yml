# Written by tests/stored/record.py. Never edit or replace it.
at: 2026-12-25 14:49:27.336990+00:00
namespace: test-9a6e2be7
redis:
  handrail:1:approval:41fb03655fe5c3dbf39f:
    type: hash
    value: {json: '{"id":"41fb03655fe5c3dbf39f","version":2,"plan":{"system":"prod","target":"test-9a6e2be7/search","title":"Scale deployment test-9a6e2be7/search to 2","risk":"confirm","differences":[{"field":"replicas","before":"1","after":"2"}],"warnings":[],"call":{"tool":"scale","arguments":{"target":"test-9a6e2be7/search","replicas":2}},"undo":{"tool":"scale","arguments":{"target":"test-9a6e2be7/search","replicas":1}},"precondition":{"uid":"12c00da6-3636-403b-afcf-026b99fdad51","generation":1,"revision":1,"replicas":1,"unsized_hash":null},"write":{"change":{"action":"scale","replicas":2},"outcome_hash":"912e9d0461673ef4e128329fbd089a68561712c2d20a393762693055ff48e084"},"planned_at":"2026-12-25T14:49:25.281025Z"},"digest":"648bbad3ec94b5c6e2d89e2880fdf567701fdadbc2dc90ec76224a03ef117ae2","reason":"","request":"C0OPS-1798210165.130392","requester":"U0VIEWER","by_operator":false,"channel":"C0OPS","thread":"1798210165.130392","conversation":"C0OPS-1798210165_130392","created_at":"2026-12-25T14:49:25.281145Z","expires_at":"2026-12-25T15:04:25.281145Z","state":"pending","since":"2026-12-25T14:49:25.281145Z","votes":[],"detail":"","progress":null,"settled_at":null,"card":{"ts":"1798210165.386560","steps":["✓ Kubernetes specialist · shortcut","✓ Kubernetes · plan a resize · test-9a6e2be7/search"],"shown":"b3cd5a47388eb556"},"reminded":false,"told":""}', version: '2'}
    seconds: 2591998
  handrail:1:approval:ceb5fa8b25676056f074:
    type: hash
    value: {json: '{"id":"ceb5fa8b25676056f074","version":2,"plan":{"system":"prod","target":"test-9a6e2be7/payments","title":"Scale deployment test-9a6e2be7/payments to 2","risk":"confirm","differences":[{"field":"replicas","before":"1","after":"2"}],"warnings":[],"call":{"tool":"scale","arguments":{"target":"test-9a6e2be7/payments","replicas":2}},"undo":{"tool":"scale","arguments":{"target":"test-9a6e2be7/payments","replicas":1}},"precondition":{"uid":"527bc0ec-aff0-4985-93df-61096cde0f3c","generation":1,"revision":1,"replicas":1,"unsized_hash":null},"write":{"change":{"action":"scale","replicas":2},"outcome_hash":"4ddfa8bab3fde170f7f27b1dee7c3569e4701eca26a60e81b2dea27e881390bb"},"planned_at":"2026-12-25T14:49:24.889647Z"},"digest":"ba4b9203960aa1966b86ac254843c3704c1e6979d409b7de2632e9f959e49c81","reason":"","request":"C0OPS-1798210164.719678","requester":"U0VIEWER","by_operator":false,"channel":"C0OPS","thread":"1798210164.719678","conversation":"C0OPS-1798210164_719678","created_at":"2026-12-25T14:49:24.901095Z","expires_at":"2026-12-25T15:04:24.901095Z","state":"pending","since":"2026-12-25T14:49:24.901095Z","votes":[],"detail":"","progress":null,"settled_at":null,"card":{"ts":"1798210164.981349","steps":["✓ Kubernetes specialist · shortcut","✓ Kubernetes · plan a resize · test-9a6e2be7/payments"],"shown":"88320bcd08e053b8"},"reminded":false,"told":""}', version: '2'}
    seconds: 2591998
  handrail:1:approvals:due:
    type: zset
    value: {41fb03655fe5c3dbf39f: 0.0, ceb5fa8b25676056f074: 1798210170.365023}
  handrail:1:approvals:waiting:
    type: zset
    value: {ceb5fa8b25676056f074: 1798210164.901095, 41fb03655fe5c3dbf39f: 1798210165.281145}
  handrail:1:audit:
    type: stream
    value:
      1798210160741-0: {entry: '{"at":"2026-12-25T14:49:20.738381Z","action":"query","user":"U0VIEWER","channel":"C0DATA","thread":"1798210158.126804","system":"","target":"","approval":"","plan_hash":"","detail":"execute sql=SELECT COUNT(*) AS people FROM family.users WHERE country = ''JP''"}'}
      1798210164405-0: {entry: '{"at":"2026-12-25T14:49:24.341922Z","action":"question_saved","user":"U0ADMIN","channel":"C0DATA","thread":"1798210158.126804","system":"","target":"q2c1c79","approval":"","plan_hash":"","detail":"-- title: how many people live in Japan\n\nSELECT COUNT(*) AS people FROM family.users WHERE country = ''JP''\n"}'}
      1798210164908-0: {entry: '{"at":"2026-12-25T14:49:24.901095Z","action":"proposed","user":"U0VIEWER","channel":"C0OPS","thread":"1798210164.719678","system":"prod","target":"test-9a6e2be7/payments","approval":"ceb5fa8b25676056f074","plan_hash":"ba4b9203960aa1966b86ac254843c3704c1e6979d409b7de2632e9f959e49c81","detail":"Scale deployment test-9a6e2be7/payments to 2; replicas 1 → 2"}'}
      1798210165289-0: {entry: '{"at":"2026-12-25T14:49:25.281145Z","action":"proposed","user":"U0VIEWER","channel":"C0OPS","thread":"1798210165.130392","system":"prod","target":"test-9a6e2be7/search","approval":"41fb03655fe5c3dbf39f","plan_hash":"648bbad3ec94b5c6e2d89e2880fdf567701fdadbc2dc90ec76224a03ef117ae2","detail":"Scale deployment test-9a6e2be7/search to 2; replicas 1 → 2"}'}
  handrail:1:backlog:
    type: zset
    value: {'thread:C0DATA-1798210158_126804': 1798210167.2232988, 'command:U0VIEWER': 1798210167.2433002, 'approval:41fb03655fe5c3dbf39f': 1798210167.268391}
  handrail:1:history:C0DATA-1798210158_126804:
    type: list
    value: ['[{"content":{"parts":[{"text":"how many people live in Japan"}],"role":"user"},"custom_metadata":{"request":"C0DATA-1798210158.126804"},"id":"8cd05590-207a-4c22-8a15-13ec366ea1da","invocation_id":"e-0f5ad95f-96cc-44b8-afa6-390ac845b536","author":"user","actions":{"state_delta":{},"artifact_delta":{},"requested_auth_configs":{},"requested_tool_confirmations":{}},"node_info":{"path":""},"timestamp":1798210160.1201346},{"content":{"parts":[{"function_call":{"id":"call_0","args":{"sql":"SELECT COUNT(*) AS people FROM family.users WHERE country = ''JP''"},"name":"execute"}}],"role":"model"},"finish_reason":"STOP","custom_metadata":{"request":"C0DATA-1798210158.126804"},"id":"5a4f0f3e-4794-4bb9-9856-b4d569619bc8","invocation_id":"e-0f5ad95f-96cc-44b8-afa6-390ac845b536","author":"general_orchestrator","actions":{"state_delta":{},"artifact_delta":{},"requested_auth_configs":{},"requested_tool_confirmations":{}},"node_info":{"path":"general_orchestrator@1"},"long_running_tool_ids":[],"timestamp":1798210160.710735},{"content":{"parts":[{"function_response":{"id":"call_0","name":"execute","response":{"summary":"1 row · 0.01 s","columns":["people"],"rows":[[1687]],"rows_left_out":0}}}],"role":"user"},"custom_metadata":{"request":"C0DATA-1798210158.126804"},"id":"bfdef011-1f07-4e41-89d0-7703758323b6","invocation_id":"e-0f5ad95f-96cc-44b8-afa6-390ac845b536","author":"general_orchestrator","actions":{"state_delta":{},"artifact_delta":{},"requested_auth_configs":{},"requested_tool_confirmations":{}},"node_info":{"path":"general_orchestrator@1"},"timestamp":1798210164.1509736},{"content":{"parts":[{"text":"That many live in Japan."}],"role":"model"},"finish_reason":"STOP","custom_metadata":{"request":"C0DATA-1798210158.126804"},"id":"e5a5404e-b8e2-41b4-b774-301829da8c18","invocation_id":"e-0f5ad95f-96cc-44b8-afa6-390ac845b536","author":"general_orchestrator","actions":{"state_delta":{},"artifact_delta":{},"requested_auth_configs":{},"requested_tool_confirmations":{}},"node_info":{"path":"general_orchestrator@1"},"timestamp":1798210164.1952631}]']
    seconds: 604797
  handrail:1:history:C0OPS-1798210164_719678:
    type: list
    value: ['[{"content":{"parts":[{"text":"scale payments 2"}],"role":"user"},"custom_metadata":{"request":"C0OPS-1798210164.719678"},"id":"c85ccd87-1476-4f59-ae3a-c2106669df18","invocation_id":"e-ca506704-8dad-40e0-aecc-ee9aab6533b9","author":"user","actions":{"state_delta":{},"artifact_delta":{},"requested_auth_configs":{},"requested_tool_confirmations":{}},"node_info":{"path":""},"timestamp":1798210164.7720146},{"content":{"parts":[{"function_call":{"id":"call_c3e8cc4303f8fa387a473b9e","args":{"request":"scale payments 2"},"name":"k8s_health_agent"}}],"role":"model"},"custom_metadata":{"request":"C0OPS-1798210164.719678"},"id":"47c1dada-c54f-4fe5-b760-d5081c35875e","invocation_id":"e-ca506704-8dad-40e0-aecc-ee9aab6533b9","author":"ops_coordinator","actions":{"state_delta":{},"artifact_delta":{},"requested_auth_configs":{},"requested_tool_confirmations":{}},"node_info":{"path":"ops_coordinator@1"},"long_running_tool_ids":[],"timestamp":1798210164.8075888},{"content":{"parts":[{"function_call":{"id":"call_d19835237f21613dd9179201","args":{"target":"payments","replicas":2},"name":"scale"}}],"role":"model"},"custom_metadata":{"request":"C0OPS-1798210164.719678"},"id":"fa406a2c-ff4a-4167-b020-201dcd854143","invocation_id":"e-ca506704-8dad-40e0-aecc-ee9aab6533b9","author":"k8s_health_agent","actions":{"state_delta":{},"artifact_delta":{},"requested_auth_configs":{},"requested_tool_confirmations":{}},"node_info":{"path":"ops_coordinator@1/k8s_health_agent@1"},"long_running_tool_ids":[],"branch":"k8s_health_agent@call_c3e8cc4303f8fa387a473b9e","timestamp":1798210164.8254564},{"content":{"parts":[{"function_response":{"id":"call_d19835237f21613dd9179201","name":"scale","response":{"status":"Nothing has changed. This waits for a person to click Approve on its card.","proposed":"Scale deployment test-9a6e2be7/payments to 2","differences":[{"field":"replicas","before":"1","after":"2"}],"warnings":[]}}}],"role":"user"},"custom_metadata":{"request":"C0OPS-1798210164.719678"},"id":"82c9455d-2dd3-4228-bff6-2099b92e9096","invocation_id":"e-ca506704-8dad-40e0-aecc-ee9aab6533b9","author":"k8s_health_agent","actions":{"state_delta":{},"artifact_delta":{},"requested_auth_configs":{},"requested_tool_confirmations":{}},"node_info":{"path":"ops_coordinator@1/k8s_health_agent@1"},"branch":"k8s_health_agent@call_c3e8cc4303f8fa387a473b9e","timestamp":1798210164.920528},{"content":{"parts":[{"text":"{\"status\": \"Nothing has changed. This waits for a person to click Approve on its card.\", \"proposed\": \"Scale deployment test-9a6e2be7/payments to 2\", \"differences\": [{\"field\": \"replicas\", \"before\": \"1\", \"after\": \"2\"}], \"warnings\": []}"}],"role":"model"},"custom_metadata":{"request":"C0OPS-1798210164.719678"},"id":"803c9b80-74cb-446f-aefe-3112858bc868","invocation_id":"e-ca506704-8dad-40e0-aecc-ee9aab6533b9","author":"k8s_health_agent","actions":{"state_delta":{},"artifact_delta":{},"requested_auth_configs":{},"requested_tool_confirmations":{}},"node_info":{"path":"ops_coordinator@1/k8s_health_agent@1","output_for":["ops_coordinator@1/k8s_health_agent@1"],"message_as_output":true},"branch":"k8s_health_agent@call_c3e8cc4303f8fa387a473b9e","timestamp":1798210164.9352233},{"content":{"parts":[{"function_response":{"id":"call_c3e8cc4303f8fa387a473b9e","name":"k8s_health_agent","response":{"result":"{\"status\": \"Nothing has changed. This waits for a person to click Approve on its card.\", \"proposed\": \"Scale deployment test-9a6e2be7/payments to 2\", \"differences\": [{\"field\": \"replicas\", \"before\": \"1\", \"after\": \"2\"}], \"warnings\": []}"}}}],"role":"user"},"custom_metadata":{"request":"C0OPS-1798210164.719678"},"id":"340ce2a8-7589-484e-b1a2-0c58d638600e","invocation_id":"e-ca506704-8dad-40e0-aecc-ee9aab6533b9","author":"ops_coordinator","actions":{"state_delta":{},"artifact_delta":{},"requested_auth_configs":{},"requested_tool_confirmations":{}},"node_info":{"path":"ops_coordinator@1"},"timestamp":1798210164.9376097},{"content":{"parts":[{"text":"{\"status\": \"Nothing has changed. This waits for a person to click Approve on its card.\", \"proposed\": \"Scale deployment test-9a6e2be7/payments to 2\", \"differences\": [{\"field\": \"replicas\", \"before\": \"1\", \"after\": \"2\"}], \"warnings\": []}"}],"role":"model"},"custom_metadata":{"request":"C0OPS-1798210164.719678"},"id":"32ce053c-8eb1-40aa-b5b1-a4e967ff0f4d","invocation_id":"e-ca506704-8dad-40e0-aecc-ee9aab6533b9","author":"ops_coordinator","actions":{"state_delta":{},"artifact_delta":{},"requested_auth_configs":{},"requested_tool_confirmations":{}},"node_info":{"path":"ops_coordinator@1"},"timestamp":1798210164.9511747}]']
    seconds: 604798
  handrail:1:history:C0OPS-1798210165_130392:
    type: list
    value: ['[{"content":{"parts":[{"text":"scale search 2"}],"role":"user"},"custom_metadata":{"request":"C0OPS-1798210165.130392"},"id":"3434417e-d9b0-434d-94e2-fe2fa5ba21cf","invocation_id":"e-1b454ffd-20e3-43bf-9d9a-7d1df66f126f","author":"user","actions":{"state_delta":{},"artifact_delta":{},"requested_auth_configs":{},"requested_tool_confirmations":{}},"node_info":{"path":""},"timestamp":1798210165.2115963},{"content":{"parts":[{"function_call":{"id":"call_d8d9781b5502edc7180471c6","args":{"request":"scale search 2"},"name":"k8s_health_agent"}}],"role":"model"},"custom_metadata":{"request":"C0OPS-1798210165.130392"},"id":"a52656b3-19bb-45b4-812f-aeeec9f2a517","invocation_id":"e-1b454ffd-20e3-43bf-9d9a-7d1df66f126f","author":"ops_coordinator","actions":{"state_delta":{},"artifact_delta":{},"requested_auth_configs":{},"requested_tool_confirmations":{}},"node_info":{"path":"ops_coordinator@1"},"long_running_tool_ids":[],"timestamp":1798210165.2242079},{"content":{"parts":[{"function_call":{"id":"call_b084e4f665d81c198814a8ac","args":{"target":"search","replicas":2},"name":"scale"}}],"role":"model"},"custom_metadata":{"request":"C0OPS-1798210165.130392"},"id":"990f9dc0-55ce-47b0-8305-ff4b37be64db","invocation_id":"e-1b454ffd-20e3-43bf-9d9a-7d1df66f126f","author":"k8s_health_agent","actions":{"state_delta":{},"artifact_delta":{},"requested_auth_configs":{},"requested_tool_confirmations":{}},"node_info":{"path":"ops_coordinator@1/k8s_health_agent@1"},"long_running_tool_ids":[],"branch":"k8s_health_agent@call_d8d9781b5502edc7180471c6","timestamp":1798210165.2537103},{"content":{"parts":[{"function_response":{"id":"call_b084e4f665d81c198814a8ac","name":"scale","response":{"status":"Nothing has changed. This waits for a person to click Approve on its card.","proposed":"Scale deployment test-9a6e2be7/search to 2","differences":[{"field":"replicas","before":"1","after":"2"}],"warnings":[]}}}],"role":"user"},"custom_metadata":{"request":"C0OPS-1798210165.130392"},"id":"c74c2b9a-f1e4-4049-9b75-a3f0af454869","invocation_id":"e-1b454ffd-20e3-43bf-9d9a-7d1df66f126f","author":"k8s_health_agent","actions":{"state_delta":{},"artifact_delta":{},"requested_auth_configs":{},"requested_tool_confirmations":{}},"node_info":{"path":"ops_coordinator@1/k8s_health_agent@1"},"branch":"k8s_health_agent@call_d8d9781b5502edc7180471c6","timestamp":1798210165.2937987},{"content":{"parts":[{"text":"{\"status\": \"Nothing has changed. This waits for a person to click Approve on its card.\", \"proposed\": \"Scale deployment test-9a6e2be7/search to 2\", \"differences\": [{\"field\": \"replicas\", \"before\": \"1\", \"after\": \"2\"}], \"warnings\": []}"}],"role":"model"},"custom_metadata":{"request":"C0OPS-1798210165.130392"},"id":"aae75db1-85bd-431a-9fc7-62dc99b4987b","invocation_id":"e-1b454ffd-20e3-43bf-9d9a-7d1df66f126f","author":"k8s_health_agent","actions":{"state_delta":{},"artifact_delta":{},"requested_auth_configs":{},"requested_tool_confirmations":{}},"node_info":{"path":"ops_coordinator@1/k8s_health_agent@1","output_for":["ops_coordinator@1/k8s_health_agent@1"],"message_as_output":true},"branch":"k8s_health_agent@call_d8d9781b5502edc7180471c6","timestamp":1798210165.3025525},{"content":{"parts":[{"function_response":{"id":"call_d8d9781b5502edc7180471c6","name":"k8s_health_agent","response":{"result":"{\"status\": \"Nothing has changed. This waits for a person to click Approve on its card.\", \"proposed\": \"Scale deployment test-9a6e2be7/search to 2\", \"differences\": [{\"field\": \"replicas\", \"before\": \"1\", \"after\": \"2\"}], \"warnings\": []}"}}}],"role":"user"},"custom_metadata":{"request":"C0OPS-1798210165.130392"},"id":"22fc493f-4cd3-48ac-8f69-71621dc6c368","invocation_id":"e-1b454ffd-20e3-43bf-9d9a-7d1df66f126f","author":"ops_coordinator","actions":{"state_delta":{},"artifact_delta":{},"requested_auth_configs":{},"requested_tool_confirmations":{}},"node_info":{"path":"ops_coordinator@1"},"timestamp":1798210165.3040464},{"content":{"parts":[{"text":"{\"status\": \"Nothing has changed. This waits for a person to click Approve on its card.\", \"proposed\": \"Scale deployment test-9a6e2be7/search to 2\", \"differences\": [{\"field\": \"replicas\", \"before\": \"1\", \"after\": \"2\"}], \"warnings\": []}"}],"role":"model"},"custom_metadata":{"request":"C0OPS-1798210165.130392"},"id":"1844f06d-d2ac-4bb0-a26a-1046a5bf4308","invocation_id":"e-1b454ffd-20e3-43bf-9d9a-7d1df66f126f","author":"ops_coordinator","actions":{"state_delta":{},"artifact_delta":{},"requested_auth_configs":{},"requested_tool_confirmations":{}},"node_info":{"path":"ops_coordinator@1"},"timestamp":1798210165.3115323}]']
    seconds: 604798
  handrail:1:item:C0DATA-1798210158.126804: {type: string, value: '', seconds: 89997}
  handrail:1:item:C0DATA-1798210167.207611: {type: string, value: '{"id":"C0DATA-1798210167.207611","user":"U0VIEWER","channel":"C0DATA","received_at":"2026-12-25T14:49:27.216133Z","kind":"question","thread":"1798210158.126804","text":"SELECT 41 + 1 AS queued","orchestrator":null,"call":null,"clicked":false,"held":false,"goes_first":false}', seconds: 604800}
  handrail:1:item:C0OPS-1798210164.719678: {type: string, value: '', seconds: 89998}
  handrail:1:item:C0OPS-1798210165.130392: {type: string, value: '', seconds: 89998}
  handrail:1:item:click-U0ADMIN-1798210164.311890: {type: string, value: '', seconds: 89997}
  handrail:1:item:click-U0OPERATOR-1798210167.252576: {type: string, value: '{"id":"click-U0OPERATOR-1798210167.252576","user":"U0OPERATOR","channel":"C0OPS","received_at":"2026-12-25T14:49:27.268139Z","kind":"click","thread":"1798210165.130392","button":"approve","approval":"41fb03655fe5c3dbf39f","digest":"648bbad3ec94b5c6e2d89e2880fdf567701fdadbc2dc90ec76224a03ef117ae2","response_url":"https://slack.invalid/respond/b1CliJVLoy7PR2e4G-WYf2yd"}', seconds: 604800}
  handrail:1:item:click-U0VIEWER-1798210167.297101: {type: string, value: '{"id":"click-U0VIEWER-1798210167.297101","user":"U0VIEWER","channel":"C0DATA","received_at":"2026-12-25T14:49:27.318311Z","kind":"press","thread":"1798210158.126804","action":"show_sql","value":"C0DATA-1798210158.126804-1","response_url":"https://slack.invalid/respond/iQvPyj4IxF9-WozU0mK16tps"}', seconds: 604800}
  handrail:1:item:command-0592b9f95bc2d19f8faebc66: {type: string, value: '', seconds: 89998}
  handrail:1:item:command-09a673bca7dac477864e43b3: {type: string, value: '', seconds: 89997}
  handrail:1:item:command-0f579a3026c83100e0a5862f: {type: string, value: '', seconds: 89997}
  handrail:1:item:command-2664dba1a00c505bcbe72594: {type: string, value: '', seconds: 89991}
  handrail:1:item:command-8e2804b1e4e58797129a1139: {type: string, value: '{"id":"command-8e2804b1e4e58797129a1139","user":"U0VIEWER","channel":"C0DATA","received_at":"2026-12-25T14:49:27.243036Z","kind":"command","name":"/sql","text":"monthly churn","response_url":"https://slack.invalid/respond/T6N_MnMTj5IPmuA9f6AnR5aY"}', seconds: 604800}
  handrail:1:jobs:changes:runs:06b2e827-7484-75fa-8000-024fa8a2c721:
    type: hash
    value:
      generation: '1'
      state: queued
      when: '1798210167.282306'
      known: '1798210167.282306'
      stream_id: 1798210167295-0
      attempt: '1'
      function: drain
      args: !!binary |
        gAWVIwAAAAAAAACMHWFwcHJvdmFsOjQxZmIwMzY1NWZlNWMzZGJmMzlmlIWULg==
      kwargs: !!binary |
        gAV9lC4=
  handrail:1:jobs:changes:runs:sweep:approval:41fb03655fe5c3dbf39f:
    type: hash
    value:
      generation: '1'
      state: queued
      when: '1798210165.4090731'
      known: '1798210165.4090731'
      stream_id: 1798210165420-0
      attempt: '1'
      function: drain
      args: !!binary |
        gAWVIwAAAAAAAACMHWFwcHJvdmFsOjQxZmIwMzY1NWZlNWMzZGJmMzlmlIWULg==
      kwargs: !!binary |
        gAV9lC4=
  handrail:1:jobs:changes:runs:sweep:approval:ceb5fa8b25676056f074:
    type: hash
    value:
      generation: '1'
      state: queued
      when: '1798210165.422698'
      known: '1798210165.422698'
      stream_id: 1798210165425-0
      attempt: '1'
      function: drain
      args: !!binary |
        gAWVIwAAAAAAAACMHWFwcHJvdmFsOmNlYjVmYThiMjU2NzYwNTZmMDc0lIWULg==
      kwargs: !!binary |
        gAV9lC4=
  handrail:1:jobs:changes:stream:
    type: stream
    value:
      1798210165420-0:
        key: sweep:approval:41fb03655fe5c3dbf39f
        when: '2026-12-25T14:49:25.409073+00:00'
        function: drain
        args: !!binary |
          gAWVIwAAAAAAAACMHWFwcHJvdmFsOjQxZmIwMzY1NWZlNWMzZGJmMzlmlIWULg==
        kwargs: !!binary |
          gAV9lC4=
        attempt: '1'
        generation: '1'
      1798210165425-0:
        key: sweep:approval:ceb5fa8b25676056f074
        when: '2026-12-25T14:49:25.422698+00:00'
        function: drain
        args: !!binary |
          gAWVIwAAAAAAAACMHWFwcHJvdmFsOmNlYjVmYThiMjU2NzYwNTZmMDc0lIWULg==
        kwargs: !!binary |
          gAV9lC4=
        attempt: '1'
        generation: '1'
      1798210167295-0:
        key: 06b2e827-7484-75fa-8000-024fa8a2c721
        when: '2026-12-25T14:49:27.282306+00:00'
        function: drain
        args: !!binary |
          gAWVIwAAAAAAAACMHWFwcHJvdmFsOjQxZmIwMzY1NWZlNWMzZGJmMzlmlIWULg==
        kwargs: !!binary |
          gAV9lC4=
        attempt: '1'
        generation: '1'
  handrail:1:jobs:turns:runs:06b2e827-739c-7637-8000-bcfa153d50c5:
    type: hash
    value:
      generation: '1'
      state: queued
      when: '1798210167.2256689'
      known: '1798210167.2256689'
      stream_id: 1798210167232-0
      attempt: '1'
      function: drain
      args: !!binary |
        gAWVJQAAAAAAAACMH3RocmVhZDpDMERBVEEtMTc5ODIxMDE1OF8xMjY4MDSUhZQu
      kwargs: !!binary |
        gAV9lC4=
  handrail:1:jobs:turns:runs:06b2e827-73f1-7128-8000-42bc5ded1e7a:
    type: hash
    value:
      generation: '1'
      state: queued
      when: '1798210167.2463441'
      known: '1798210167.2463441'
      stream_id: 1798210167247-0
      attempt: '1'
      function: drain
      args: !!binary |
        gAWVFgAAAAAAAACMEGNvbW1hbmQ6VTBWSUVXRVKUhZQu
      kwargs: !!binary |
        gAV9lC4=
  handrail:1:jobs:turns:runs:06b2e827-7527-7af1-8000-3b1981536dc0:
    type: hash
    value:
      generation: '1'
      state: queued
      when: '1798210167.3221779'
      known: '1798210167.3221779'
      stream_id: 1798210167323-0
      attempt: '1'
      function: drain
      args: !!binary |
        gAWVFgAAAAAAAACMEGNvbW1hbmQ6VTBWSUVXRVKUhZQu
      kwargs: !!binary |
        gAV9lC4=
  handrail:1:jobs:turns:stream:
    type: stream
    value:
      1798210167232-0:
        key: 06b2e827-739c-7637-8000-bcfa153d50c5
        when: '2026-12-25T14:49:27.225669+00:00'
        function: drain
        args: !!binary |
          gAWVJQAAAAAAAACMH3RocmVhZDpDMERBVEEtMTc5ODIxMDE1OF8xMjY4MDSUhZQu
        kwargs: !!binary |
          gAV9lC4=
        attempt: '1'
        generation: '1'
      1798210167247-0:
        key: 06b2e827-73f1-7128-8000-42bc5ded1e7a
        when: '2026-12-25T14:49:27.246344+00:00'
        function: drain
        args: !!binary |
          gAWVFgAAAAAAAACMEGNvbW1hbmQ6VTBWSUVXRVKUhZQu
        kwargs: !!binary |
          gAV9lC4=
        attempt: '1'
        generation: '1'
      1798210167323-0:
        key: 06b2e827-7527-7af1-8000-3b1981536dc0
        when: '2026-12-25T14:49:27.322178+00:00'
        function: drain
        args: !!binary |
          gAWVFgAAAAAAAACMEGNvbW1hbmQ6VTBWSUVXRVKUhZQu
        kwargs: !!binary |
          gAV9lC4=
        attempt: '1'
        generation: '1'
  handrail:1:lane:approval:41fb03655fe5c3dbf39f:
    type: list
    value: [click-U0OPERATOR-1798210167.252576]
    seconds: 604800
  handrail:1:lane:command:U0VIEWER:
    type: list
    value: [command-8e2804b1e4e58797129a1139, click-U0VIEWER-1798210167.297101]
    seconds: 604800
  handrail:1:lane:thread:C0DATA-1798210158_126804:
    type: list
    value: [C0DATA-1798210167.207611]
    seconds: 604800
  handrail:1:posted:answer:C0DATA-1798210158.126804:0: {type: string, value: '1798210164.302629', seconds: 89997}
  handrail:1:posted:asked:command-0592b9f95bc2d19f8faebc66: {type: string, value: '1798210165.130392', seconds: 89998}
  handrail:1:posted:asked:command-0f579a3026c83100e0a5862f: {type: string, value: '1798210164.719678', seconds: 89997}
  handrail:1:posted:asked:command-2664dba1a00c505bcbe72594: {type: string, value: '1798210158.126804', seconds: 89991}
  handrail:1:posted:card:41fb03655fe5c3dbf39f: {type: string, value: '1798210165.386560', seconds: 89998}
  handrail:1:posted:card:ceb5fa8b25676056f074: {type: string, value: '1798210164.981349', seconds: 89997}
  handrail:1:posted:progress:C0DATA-1798210158.126804: {type: string, value: '1798210160.713605', seconds: 89993}
  handrail:1:posted:scheduled:command-09a673bca7dac477864e43b3: {type: string, value: '1798210164.552949', seconds: 89997}
  handrail:1:questions:
    type: hash
    value: {q2c1c79: '-- title: how many people live in Japan


        SELECT COUNT(*) AS people FROM family.users WHERE country = ''JP''

        '}
  handrail:1:result:C0DATA-1798210158.126804-1: {type: string, value: '{"id":"C0DATA-1798210158.126804-1","channel":"C0DATA","thread":"1798210158.126804","question":"how many people live in Japan","follows_up":false,"agent":null,"table":{"kind":"table","title":"","columns":["people"],"rows":[[1687]],"total_rows":1,"warning":"","sql":"SELECT COUNT(*) AS people FROM family.users WHERE country = ''JP''","parameters":{},"origin":"generated","bytes_scanned":null,"job":"","chart":null}}', seconds: 604797}
  handrail:1:schedules:
    type: hash
    value: {f4795fc86fc4dfdf: '{"id":"f4795fc86fc4dfdf","question":"top_smishing_senders","parameters":{"count":3},"title":"Top smishing senders, past month","cadence":{"cron":"0 9 * * *","zone":"Asia/Seoul","words":"every day at 09:00"},"channel":"C0DATA","owner":"U0VIEWER","next_at":"2026-12-26T00:00:00Z"}'}
  handrail:1:schedules:due:
    type: zset
    value: {f4795fc86fc4dfdf: 1798243200.0}
  handrail:1:state:C0DATA-1798210158_126804:
    type: hash
    value: {'#turn': C0DATA-1798210158.126804}
    seconds: 604797
  handrail:1:state:C0OPS-1798210164_719678:
    type: hash
    value: {'#turn': C0OPS-1798210164.719678}
    seconds: 604797
  handrail:1:state:C0OPS-1798210165_130392:
    type: hash
    value: {'#turn': C0OPS-1798210165.130392}
    seconds: 604798
  handrail:1:thread:C0DATA-1798210158_126804: {type: string, value: sql, seconds: 604791}
  handrail:1:thread:C0OPS-1798210164_719678: {type: string, value: ops, seconds: 604797}
  handrail:1:thread:C0OPS-1798210165_130392: {type: string, value: ops, seconds: 604798}
slack:
- channel: C0DATA
  ts: '1798210158.126804'
  user: U0BOT
  text: '<@U0VIEWER> asked /sql: how many people live in Japan'
  blocks:
  - type: rich_text
    elements:
    - type: rich_text_section
      elements:
      - {type: user, user_id: U0VIEWER}
      - {type: text, text: ' asked /sql: '}
      - {type: text, text: how many people live in Japan}
    block_id: handrail-63168c4531969fef96f0cb85
- channel: C0DATA
  ts: '1798210160.713605'
  user: U0BOT
  text: ✓ Query · 1 row · 0.01 s
  blocks:
  - type: context
    elements:
    - {type: plain_text, text: ✓ Query · 1 row · 0.01 s, emoji: false}
  thread_ts: '1798210158.126804'
  parent_user: U0BOT
- channel: C0DATA
  ts: '1798210164.302629'
  user: U0BOT
  text: That many live in Japan.
  blocks:
  - type: rich_text
    elements:
    - type: rich_text_section
      elements:
      - {type: text, text: That many live in Japan.}
    block_id: handrail-68efac494760c5d064ba9240
  - type: context
    elements:
    - {type: plain_text, text: Generated by a model, emoji: false}
  - type: table
    rows:
    - - {type: raw_text, text: people}
    - - {type: raw_text, text: '1687'}
    column_settings:
    - {align: right, is_wrapped: false}
  - type: context
    elements:
    - {type: plain_text, text: 'Generated query, not reviewed', emoji: false}
  - type: actions
    elements:
    - type: button
      text: {type: plain_text, text: Show SQL, emoji: false}
      action_id: show_sql
      value: C0DATA-1798210158.126804-1
    - type: button
      text: {type: plain_text, text: CSV, emoji: false}
      action_id: csv
      value: C0DATA-1798210158.126804-1
    - type: button
      text: {type: plain_text, text: Save question, emoji: false}
      action_id: save
      value: C0DATA-1798210158.126804-1
    - type: button
      text: {type: plain_text, text: Schedule, emoji: false}
      action_id: schedule
      value: C0DATA-1798210158.126804-1
    - type: button
      text: {type: plain_text, text: 👍, emoji: false}
      action_id: good
      value: C0DATA-1798210158.126804-1
    - type: button
      text: {type: plain_text, text: 👎, emoji: false}
      action_id: bad
      value: C0DATA-1798210158.126804-1
  thread_ts: '1798210158.126804'
  parent_user: U0BOT
- channel: C0DATA
  ts: '1798210164.552949'
  user: U0BOT
  text: <@U0VIEWER> scheduled Top smishing senders, past month (count 3), every day at 09:00 (Asia/Seoul).
  blocks:
  - type: section
    text: {type: mrkdwn, text: '<@U0VIEWER> scheduled Top smishing senders, past month (count 3), every day at 09:00 (Asia/Seoul).', verbatim: true}
    block_id: handrail-d108f0c8ef2035019cbd229d
  - type: context
    elements:
    - {type: plain_text, text: /handrail schedules lists and stops schedules., emoji: false}
- channel: C0OPS
  ts: '1798210164.719678'
  user: U0BOT
  text: '<@U0VIEWER> asked /ops: scale payments 2'
  blocks:
  - type: rich_text
    elements:
    - type: rich_text_section
      elements:
      - {type: user, user_id: U0VIEWER}
      - {type: text, text: ' asked /ops: '}
      - {type: text, text: scale payments 2}
    block_id: handrail-ffba685c67e551ae3d856118
- channel: C0OPS
  ts: '1798210164.981349'
  user: U0BOT
  text: Scale deployment test-9a6e2be7/payments to 2 on prod · Asked by <@U0VIEWER> · this needs an operator · expires at <!date^1798211064^{time}|15:04 UTC>
  blocks:
  - type: context
    elements:
    - {type: plain_text, text: '✓ Kubernetes specialist · shortcut

        ✓ Kubernetes · plan a resize · test-9a6e2be7/payments', emoji: false}
    block_id: handrail-26d5a6996f3e5497a3c793f4
  - type: rich_text
    elements:
    - type: rich_text_section
      elements:
      - type: text
        text: Scale deployment test-9a6e2be7/payments to 2
        style: {bold: true}
      - {type: text, text: ' on '}
      - type: text
        text: prod
        style: {bold: true}
    - type: rich_text_preformatted
      elements:
      - {type: text, text: replicas  1 → 2}
  - type: context
    elements:
    - {type: mrkdwn, text: 'Asked by <@U0VIEWER> · this needs an operator · expires at <!date^1798211064^{time}|15:04 UTC>', verbatim: true}
  - type: actions
    elements:
    - type: button
      text: {type: plain_text, text: Approve, emoji: false}
      action_id: approve
      value: ceb5fa8b25676056f074.ba4b9203960aa1966b86ac254843c3704c1e6979d409b7de2632e9f959e49c81
      style: primary
    - type: button
      text: {type: plain_text, text: Deny, emoji: false}
      action_id: deny
      value: ceb5fa8b25676056f074.ba4b9203960aa1966b86ac254843c3704c1e6979d409b7de2632e9f959e49c81
  thread_ts: '1798210164.719678'
  parent_user: U0BOT
- channel: C0OPS
  ts: '1798210165.130392'
  user: U0BOT
  text: '<@U0VIEWER> asked /ops: scale search 2'
  blocks:
  - type: rich_text
    elements:
    - type: rich_text_section
      elements:
      - {type: user, user_id: U0VIEWER}
      - {type: text, text: ' asked /ops: '}
      - {type: text, text: scale search 2}
    block_id: handrail-b00fa86de5538b0eebd55281
- channel: C0OPS
  ts: '1798210165.386560'
  user: U0BOT
  text: Scale deployment test-9a6e2be7/search to 2 on prod · Asked by <@U0VIEWER> · this needs an operator · expires at <!date^1798211065^{time}|15:04 UTC>
  blocks:
  - type: context
    elements:
    - {type: plain_text, text: '✓ Kubernetes specialist · shortcut

        ✓ Kubernetes · plan a resize · test-9a6e2be7/search', emoji: false}
    block_id: handrail-32f8fb2141dd483e0f9d594f
  - type: rich_text
    elements:
    - type: rich_text_section
      elements:
      - type: text
        text: Scale deployment test-9a6e2be7/search to 2
        style: {bold: true}
      - {type: text, text: ' on '}
      - type: text
        text: prod
        style: {bold: true}
    - type: rich_text_preformatted
      elements:
      - {type: text, text: replicas  1 → 2}
  - type: context
    elements:
    - {type: mrkdwn, text: 'Asked by <@U0VIEWER> · this needs an operator · expires at <!date^1798211065^{time}|15:04 UTC>', verbatim: true}
  - type: actions
    elements:
    - type: button
      text: {type: plain_text, text: Approve, emoji: false}
      action_id: approve
      value: 41fb03655fe5c3dbf39f.648bbad3ec94b5c6e2d89e2880fdf567701fdadbc2dc90ec76224a03ef117ae2
      style: primary
    - type: button
      text: {type: plain_text, text: Deny, emoji: false}
      action_id: deny
      value: 41fb03655fe5c3dbf39f.648bbad3ec94b5c6e2d89e2880fdf567701fdadbc2dc90ec76224a03ef117ae2
  thread_ts: '1798210165.130392'
  parent_user: U0BOT
- {channel: C0DATA, ts: '1798210167.207611', user: U0VIEWER, text: SELECT 41 + 1 AS queued, thread_ts: '1798210158.126804', parent_user: U0BOT}
response_urls:
  vo0I9SCoAvLEtzQsRREFy-Lf: [U0VIEWER, C0DATA, null]
  j4yRwitrX7S_W71coj84fJV8: [U0ADMIN, C0DATA, '1798210164.302629']
  oKOAQf__kemTVbhrLJkFesAi: [U0VIEWER, C0DATA, null]
  l8JXlfcePcFOSpHgBeosCgN2: [U0VIEWER, C0OPS, null]
  5ud8B0_xjLCoJZhbopI5OCAG: [U0VIEWER, C0OPS, null]
  T6N_MnMTj5IPmuA9f6AnR5aY: [U0VIEWER, C0DATA, null]
  b1CliJVLoy7PR2e4G-WYf2yd: [U0OPERATOR, C0OPS, '1798210165.386560']
  iQvPyj4IxF9-WozU0mK16tps: [U0VIEWER, C0DATA, '1798210164.302629']
cluster:
  namespaces:
  - metadata: {name: test-9a6e2be7, uid: 9d47f081-0788-420d-941f-d29552dcb84a, creationTimestamp: '2026-12-25T14:49:12Z', resourceVersion: '1'}
    apiVersion: v1
    kind: Namespace
  roles:
  - metadata: {name: handrail, uid: 5ed95ac2-d45f-4a38-a7c0-8f3d6cbe657e, creationTimestamp: '2026-12-25T14:49:12Z', namespace: test-9a6e2be7, resourceVersion: '2'}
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
    apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
  rolebindings:
  - metadata: {name: handrail, uid: fd8ae2d2-ae0b-471e-a04b-56acf20341fe, creationTimestamp: '2026-12-25T14:49:12Z', namespace: test-9a6e2be7, resourceVersion: '3'}
    subjects:
    - {kind: User, name: handrail}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: handrail}
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
  deployments:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: payments
      annotations: {deployment.kubernetes.io/revision: '1'}
      uid: 527bc0ec-aff0-4985-93df-61096cde0f3c
      creationTimestamp: '2026-12-25T14:49:24Z'
      namespace: test-9a6e2be7
      generation: 1
      resourceVersion: '13'
    spec:
      replicas: 1
      revisionHistoryLimit: 10
      progressDeadlineSeconds: 600
      strategy:
        type: RollingUpdate
        rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
      selector:
        matchLabels: {app: payments}
      template:
        metadata:
          labels: {app: payments}
        spec:
          containers:
          - {name: payments, image: 'payments:1'}
    status:
      replicas: 1
      readyReplicas: 1
      availableReplicas: 1
      updatedReplicas: 1
      observedGeneration: 1
      conditions:
      - {type: Progressing, status: 'True', reason: NewReplicaSetAvailable, message: ReplicaSet "payments-gpj74nrmsn" has successfully progressed., lastUpdateTime: '2026-12-25T14:49:24Z'}
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: search
      annotations: {deployment.kubernetes.io/revision: '1'}
      uid: 12c00da6-3636-403b-afcf-026b99fdad51
      creationTimestamp: '2026-12-25T14:49:25Z'
      namespace: test-9a6e2be7
      generation: 1
      resourceVersion: '23'
    spec:
      replicas: 1
      revisionHistoryLimit: 10
      progressDeadlineSeconds: 600
      strategy:
        type: RollingUpdate
        rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
      selector:
        matchLabels: {app: search}
      template:
        metadata:
          labels: {app: search}
        spec:
          containers:
          - {name: search, image: 'search:1'}
    status:
      replicas: 1
      readyReplicas: 1
      availableReplicas: 1
      updatedReplicas: 1
      observedGeneration: 1
      conditions:
      - {type: Progressing, status: 'True', reason: NewReplicaSetAvailable, message: ReplicaSet "search-lgltm8pvtv" has successfully progressed., lastUpdateTime: '2026-12-25T14:49:25Z'}
  replicasets:
  - metadata:
      name: payments-gpj74nrmsn
      labels: &id001 {app: payments, pod-template-hash: gpj74nrmsn}
      ownerReferences:
      - {apiVersion: apps/v1, kind: Deployment, name: payments, uid: 527bc0ec-aff0-4985-93df-61096cde0f3c, controller: true}
      uid: 510da9ea-913d-4cf8-9450-1e83c5d01716
      creationTimestamp: '2026-12-25T14:49:24Z'
      namespace: test-9a6e2be7
      resourceVersion: '12'
      annotations: {deployment.kubernetes.io/revision: '1'}
    spec:
      replicas: 1
      selector:
        matchLabels: *id001
      template:
        metadata:
          labels: *id001
        spec:
          containers:
          - {name: payments, image: 'payments:1'}
    status: {replicas: 1, readyReplicas: 1, availableReplicas: 1}
    apiVersion: apps/v1
    kind: ReplicaSet
  - metadata:
      name: search-lgltm8pvtv
      labels: &id002 {app: search, pod-template-hash: lgltm8pvtv}
      ownerReferences:
      - {apiVersion: apps/v1, kind: Deployment, name: search, uid: 12c00da6-3636-403b-afcf-026b99fdad51, controller: true}
      uid: cb6a60e3-627c-4ddf-8166-fa2c0a63a474
      creationTimestamp: '2026-12-25T14:49:25Z'
      namespace: test-9a6e2be7
      resourceVersion: '22'
      annotations: {deployment.kubernetes.io/revision: '1'}
    spec:
      replicas: 1
      selector:
        matchLabels: *id002
      template:
        metadata:
          labels: *id002
        spec:
          containers:
          - {name: search, image: 'search:1'}
    status: {replicas: 1, readyReplicas: 1, availableReplicas: 1}
    apiVersion: apps/v1
    kind: ReplicaSet
  pods:
  - metadata:
      labels: {app: payments, pod-template-hash: gpj74nrmsn}
      name: payments-gpj74nrmsn-tffwp
      ownerReferences:
      - {apiVersion: apps/v1, kind: ReplicaSet, name: payments-gpj74nrmsn, uid: 510da9ea-913d-4cf8-9450-1e83c5d01716, controller: true}
      uid: 104f3efa-a99c-49f5-9ca6-a47ccb942d99
      creationTimestamp: '2026-12-25T14:49:24Z'
      namespace: test-9a6e2be7
      resourceVersion: '10'
    spec:
      containers:
      - {name: payments, image: 'payments:1'}
    status:
      phase: Running
      conditions:
      - {type: Ready, status: 'True'}
      containerStatuses:
      - name: payments
        image: payments:1
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
    apiVersion: v1
    kind: Pod
  - metadata:
      labels: {app: search, pod-template-hash: lgltm8pvtv}
      name: search-lgltm8pvtv-txf24
      ownerReferences:
      - {apiVersion: apps/v1, kind: ReplicaSet, name: search-lgltm8pvtv, uid: cb6a60e3-627c-4ddf-8166-fa2c0a63a474, controller: true}
      uid: 65911144-b943-4a1d-9f86-e111976ef5f5
      creationTimestamp: '2026-12-25T14:49:25Z'
      namespace: test-9a6e2be7
      resourceVersion: '20'
    spec:
      containers:
      - {name: search, image: 'search:1'}
    status:
      phase: Running
      conditions:
      - {type: Ready, status: 'True'}
      containerStatuses:
      - name: search
        image: search:1
        imageID: ''
        ready: true
        restartCount: 0
        state:
          running: {}
    apiVersion: v1
    kind: Pod
