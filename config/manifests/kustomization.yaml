# What hack/bundle turns into the OLM bundle. It is not for kubectl.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../base
- ../samples
- clusterserviceversion.yaml
patches:
# OLM issues the webhook certificate and mounts it here.
- target: {kind: Deployment, name: shardwright-controller-manager}
  patch: |
    - {op: add, path: /spec/template/spec/containers/0/args/-, value: --webhook-cert-dir=/tmp/k8s-webhook-server/serving-certs}
