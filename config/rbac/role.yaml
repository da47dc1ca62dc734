---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: manager-role
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  - secrets
  - services
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - list
- apiGroups:
  - ""
  resources:
  - nodes
  verbs:
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - persistentvolumeclaims
  - pods
  verbs:
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ""
  resources:
  - persistentvolumes
  verbs:
  - get
- apiGroups:
  - apiextensions.k8s.io
  resourceNames:
  - elasticsearches.shardwright.io
  resources:
  - customresourcedefinitions
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - apiextensions.k8s.io
  resourceNames:
  - elasticsearches.shardwright.io
  resources:
  - customresourcedefinitions/status
  verbs:
  - update
- apiGroups:
  - apps
  resources:
  - statefulsets
  verbs:
  - create
  - delete
  - get
  - list
  - update
  - watch
- apiGroups:
  - authentication.k8s.io
  resources:
  - tokenreviews
  verbs:
  - create
- apiGroups:
  - authorization.k8s.io
  resources:
  - subjectaccessreviews
  verbs:
  - create
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - policy
  resources:
  - poddisruptionbudgets
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - shardwright.io
  resources:
  - elasticsearchconfigs
  - elasticsearches
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - shardwright.io
  resources:
  - elasticsearchconfigs/status
  - elasticsearches/finalizers
  - elasticsearchrestores/status
  - elasticsearchsnapshots/status
  - elasticsearchusers/status
  - nodesets/finalizers
  - nodesets/status
  verbs:
  - update
- apiGroups:
  - shardwright.io
  resources:
  - elasticsearches/status
  verbs:
  - patch
  - update
- apiGroups:
  - shardwright.io
  resources:
  - elasticsearchrestores
  - elasticsearchusers
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - shardwright.io
  resources:
  - elasticsearchsnapshots
  verbs:
  - create
  - delete
  - get
  - list
  - watch
- apiGroups:
  - shardwright.io
  resources:
  - nodesets
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - storage.k8s.io
  resources:
  - storageclasses
  verbs:
  - list
