# A plugin, more memory and a label. Containers are merged with the operator's by name.
apiVersion: shardwright.io/v1
kind: Elasticsearch
metadata:
  name: custom
spec:
  version: 8.19.21
  nodeSets:
  - name: default
    count: 3
    podTemplate:
      metadata:
        labels: {team: search}
      spec:
        initContainers:
        - name: install-plugins
          command: [bin/elasticsearch-plugin, install, --batch, analysis-icu]
        containers:
        - name: elasticsearch
          resources:
            requests: {cpu: "1", memory: 4Gi}
            limits: {memory: 4Gi}
