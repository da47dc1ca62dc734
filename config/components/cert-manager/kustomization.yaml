# cert-manager issues the webhook certificate, and the operator loses the rights to do so.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
- certificate.yaml
patches:
- path: mount.yaml
- target: {name: shardwright-certificate|shardwright-webhook-server-cert}
  patch: |
    $patch: delete
    apiVersion: v1
    kind: Any
    metadata: {name: any}
- target: {name: elasticsearches.shardwright.io|shardwright-validating-webhook-configuration}
  patch: |
    apiVersion: v1
    kind: Any
    metadata:
      name: any
      annotations:
        cert-manager.io/inject-ca-from: shardwright-system/shardwright-webhook
- target: {kind: Deployment, name: shardwright-controller-manager}
  patch: |
    - {op: add, path: /spec/template/spec/containers/0/args/-, value: --webhook-cert-dir=/certificate}
