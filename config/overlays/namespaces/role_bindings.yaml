apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: shardwright-manager
  namespace: default
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: shardwright-manager-role}
subjects:
- {kind: ServiceAccount, name: shardwright-controller-manager, namespace: shardwright-system}
