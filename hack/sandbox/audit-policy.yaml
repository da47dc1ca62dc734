apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
- level: None
  users: [sandbox-system, system:apiserver]
  verbs: [get, list, watch]
- level: None
  users: [sandbox-system, system:apiserver]
  resources: [{group: coordination.k8s.io, resources: [leases]}]
- level: Metadata
