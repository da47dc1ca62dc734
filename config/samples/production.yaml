# A cluster for production, over three zones. Before you apply it:
#
# - Put the certificate for clients in the Secret search-tls, with cert-manager or with
#   kubectl create secret tls search-tls --cert=tls.crt --key=tls.key
# - Give the claim search-backups a storage class that offers ReadWriteMany, or use a bucket as in backups-s3.yaml.
# - Give the data nodes a storage class that allows volume expansion, if the default one does not.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: search-backups
spec:
  accessModes: [ReadWriteMany]
  resources: {requests: {storage: 1Ti}}
---
apiVersion: shardwright.io/v1
kind: Elasticsearch
metadata:
  name: search
spec:
  version: 8.19.21
  http:
    tls:
      certificate: {secretName: search-tls}
  # Losing one host never costs more than one master.
  oneMasterPerHost: true
  # The copies of a shard go to different zones.
  allocationAwareness:
    attributes:
    - name: zone
      valueFrom: {nodeLabel: {key: topology.kubernetes.io/zone}}
  updateStrategy:
    # A change has to run on one node for ten minutes. The other nodes then get it, a zone at a time.
    canary: {soak: 10m}
    restartBy: zone
  snapshots:
    repositories:
    - name: vault
      type: fs
      claimName: search-backups
      settings: {location: search}
    schedules:
    - name: nightly
      repository: vault
      schedule: "30 1 * * *"
      retention: {maxAge: 30d, minCount: 5, maxCount: 50}
    beforeUpgrade: {repository: vault}
  nodeSets:
  - name: master
    count: 3
    config: {node.roles: [master]}
    podTemplate:
      spec:
        containers:
        - name: elasticsearch
          resources:
            requests: {cpu: 1, memory: 4Gi}
            limits: {memory: 4Gi}
    volumeClaimTemplates:
    - metadata: {name: elasticsearch-data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 10Gi}}
  - name: data
    count: 3
    config: {node.roles: [data, ingest, remote_cluster_client]}
    podTemplate:
      spec:
        containers:
        - name: elasticsearch
          resources:
            requests: {cpu: 4, memory: 16Gi}
            limits: {memory: 16Gi}
    volumeClaimTemplates:
    - metadata: {name: elasticsearch-data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 200Gi}}
    # The volumes grow by half whenever one of them is three quarters full.
    autoGrow: {maxSize: 1Ti}
---
# The application mounts the Secret of the same name, which holds the address and the password.
apiVersion: shardwright.io/v1
kind: ElasticsearchUser
metadata:
  name: shop
spec:
  clusterRef: {name: search}
  privileges:
    indices:
    - names: ["products-*"]
      privileges: [read, write, create_index]
