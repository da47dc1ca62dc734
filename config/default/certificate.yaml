# No data: the operator fills it in, and re-applying this must leave it alone.
apiVersion: v1
kind: Secret
metadata:
  name: shardwright-webhook-server-cert
  namespace: shardwright-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: shardwright-certificate
  namespace: shardwright-system
rules:
- apiGroups: [""]
  resources: [secrets]
  resourceNames: [shardwright-webhook-server-cert]
  verbs: [get, list, watch, create, update, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: shardwright-certificate
  namespace: shardwright-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: shardwright-certificate}
subjects:
- {kind: ServiceAccount, name: shardwright-controller-manager, namespace: shardwright-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shardwright-certificate
rules:
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  resourceNames: [elasticsearches.shardwright.io]
  verbs: [get, list, watch, patch]
- apiGroups: [admissionregistration.k8s.io]
  resources: [validatingwebhookconfigurations]
  resourceNames: [shardwright-validating-webhook-configuration]
  verbs: [get, list, watch, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: shardwright-certificate
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: shardwright-certificate}
subjects:
- {kind: ServiceAccount, name: shardwright-controller-manager, namespace: shardwright-system}
