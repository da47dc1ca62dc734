# Takes away the operator's rights in all namespaces. config/overlays/namespaces shows how to grant them in some.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
- cluster_scoped.yaml
patches:
- patch: |
    $patch: delete
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: shardwright-manager-rolebinding}
