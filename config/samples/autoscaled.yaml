# An autoscaler owns the size of the data set, within bounds. So does:
#
#   kubectl scale nodeset autoscaled-es-data --replicas 4
apiVersion: shardwright.io/v1
kind: Elasticsearch
metadata:
  name: autoscaled
spec:
  version: 8.19.21
  nodeSets:
  - name: master
    count: 3
    config: {node.roles: [master]}
  - name: data
    scaling: {min: 2, max: 6}
    config: {node.roles: [data, ingest]}
    podTemplate:
      spec:
        containers:
        - name: elasticsearch
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 2Gi}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: autoscaled-es-data
spec:
  scaleTargetRef: {apiVersion: shardwright.io/v1, kind: NodeSet, name: autoscaled-es-data}
  minReplicas: 2
  maxReplicas: 6
  metrics:
  - type: Resource
    resource:
      name: cpu
      target: {type: Utilization, averageUtilization: 70}
  # Every removal moves shards, so wait for the lull to last.
  behavior:
    scaleDown: {stabilizationWindowSeconds: 1800}
