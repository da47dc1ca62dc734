# The operator without a source for its webhook certificate. Install config/default or an overlay, not this.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: shardwright-system
namePrefix: shardwright-
labels:
- pairs: {app.kubernetes.io/name: shardwright}
resources:
- ../crd
- ../rbac
- ../manager
- ../webhook
