apiVersion: apps/v1
kind: Deployment
metadata:
  name: shardwright-controller-manager
  namespace: shardwright-system
spec:
  replicas: 2
  template:
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app.kubernetes.io/name: shardwright, control-plane: controller-manager}
