# Three nodes small enough for a laptop. Leave out the podTemplate for real work.
apiVersion: shardwright.io/v1
kind: Elasticsearch
metadata:
  name: demo
  namespace: default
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
          - name: ES_JAVA_OPTS
            value: -Xms256m -Xmx256m -XX:TieredStopAtLevel=1
          resources:
            requests: {memory: 1Gi}
            limits: {memory: 1Gi}
