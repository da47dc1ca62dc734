# Manages the namespace "default" only. For others, list them in --namespaces and give each a RoleBinding.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../../default
- role_bindings.yaml
components:
- ../../components/namespaces
patches:
- target: {kind: Deployment, name: shardwright-controller-manager}
  patch: |
    - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--namespaces=default"}
