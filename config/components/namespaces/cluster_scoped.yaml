# The part of shardwright-manager-role that a RoleBinding cannot grant, less the right to trim storedVersions.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shardwright-cluster-scoped
rules:
- apiGroups: [""]
  resources: [nodes]
  verbs: [list, watch]
- apiGroups: [""]
  resources: [persistentvolumes]
  verbs: [get]
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  resourceNames: [elasticsearches.shardwright.io]
  verbs: [get, list, watch]
- apiGroups: [authentication.k8s.io]
  resources: [tokenreviews]
  verbs: [create]
- apiGroups: [authorization.k8s.io]
  resources: [subjectaccessreviews]
  verbs: [create]
- apiGroups: [storage.k8s.io]
  resources: [storageclasses]
  verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: shardwright-cluster-scoped
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: shardwright-cluster-scoped}
subjects:
- {kind: ServiceAccount, name: shardwright-controller-manager, namespace: shardwright-system}
