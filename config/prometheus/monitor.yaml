apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: shardwright
  namespace: shardwright-system
  labels: {app.kubernetes.io/name: shardwright}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: shardwright, app.kubernetes.io/component: metrics}
  endpoints:
  - port: https
    scheme: https
    authorization:
      credentials: {name: shardwright-metrics-reader, key: token}
    # The metrics are served with the webhooks' certificate.
    tlsConfig:
      serverName: shardwright-webhook-service.shardwright-system.svc
      ca:
        secret: {name: shardwright-webhook-server-cert, key: ca.crt}
---
# An identity that can read the metrics and nothing else, so that Prometheus need not send its own token.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: shardwright-metrics-reader
  namespace: shardwright-system
---
apiVersion: v1
kind: Secret
metadata:
  name: shardwright-metrics-reader
  namespace: shardwright-system
  annotations:
    kubernetes.io/service-account.name: shardwright-metrics-reader
type: kubernetes.io/service-account-token
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: shardwright-metrics-reader
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: shardwright-metrics-reader}
subjects:
- {kind: ServiceAccount, name: shardwright-metrics-reader, namespace: shardwright-system}
