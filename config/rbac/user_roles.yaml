# Roles for others. The first two join Kubernetes' own view, edit and admin roles.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: viewer
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
- apiGroups: [shardwright.io]
  resources: [elasticsearches, elasticsearches/status, nodesets, nodesets/scale, nodesets/status]
  verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: editor
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
# Not the status: it holds the ledger of the operator's decisions.
- apiGroups: [shardwright.io]
  resources: [elasticsearches]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
- apiGroups: [shardwright.io]
  resources: [nodesets, nodesets/scale]
  verbs: [get, list, watch, update, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: metrics-reader
rules:
- nonResourceURLs: [/metrics]
  verbs: [get]
