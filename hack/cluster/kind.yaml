# The same nodes and labels as the sandbox has.
apiVersion: kind.x-k8s.io/v1alpha4
kind: Cluster
nodes:
- role: control-plane
- role: worker
  labels: {topology.kubernetes.io/region: region-1, topology.kubernetes.io/zone: zone-1, example.test/rack: rack-1}
- role: worker
  labels: {topology.kubernetes.io/region: region-1, topology.kubernetes.io/zone: zone-2, example.test/rack: rack-2}
- role: worker
  labels: {topology.kubernetes.io/region: region-1, topology.kubernetes.io/zone: zone-3, example.test/rack: rack-3}
