# Three nodes that do everything, small enough for a laptop.
apiVersion: shardwright.io/v1
kind: Elasticsearch
metadata:
  name: quickstart
spec:
  version: 8.19.21
  nodeSets:
  - name: default
    count: 3
    podTemplate:
      spec:
        containers:
        - name: elasticsearch
          env:
          - {name: ES_JAVA_OPTS, value: -Xms256m -Xmx256m}
          resources:
            requests: {memory: 1Gi}
            limits: {memory: 1Gi}
