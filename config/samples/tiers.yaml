# Dedicated masters, and hot and warm nodes with volumes of their own sizes.
apiVersion: shardwright.io/v1
kind: Elasticsearch
metadata:
  name: tiers
spec:
  version: 8.19.21
  volumeClaimDeletePolicy: Retain
  nodeSets:
  - name: master
    count: 3
    config: {node.roles: [master]}
  - name: hot
    count: 2
    config: {node.roles: [data_hot, data_content, ingest]}
    volumeClaimTemplates:
    - metadata: {name: elasticsearch-data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 50Gi}}
  - name: warm
    count: 2
    config: {node.roles: [data_warm]}
    volumeClaimTemplates:
    - metadata: {name: elasticsearch-data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 200Gi}}
