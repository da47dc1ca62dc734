# Copies of a shard go to different zones, and a restart takes one zone at a time.
apiVersion: shardwright.io/v1
kind: Elasticsearch
metadata:
  name: zones
spec:
  version: 8.19.21
  allocationAwareness:
    attributes:
    - name: zone
      valueFrom: {nodeLabel: {key: topology.kubernetes.io/zone}}
  updateStrategy:
    restartBy: zone
  nodeSets:
  - name: master
    count: 3
    config: {node.roles: [master]}
  - name: data
    count: 6
    config: {node.roles: [data, ingest]}
