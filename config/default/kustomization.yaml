# The whole operator. It issues its own webhook certificate, and needs nothing else in the cluster.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
- pairs: {app.kubernetes.io/name: shardwright}
resources:
- ../base
- certificate.yaml
