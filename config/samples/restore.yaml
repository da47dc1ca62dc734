# A new cluster, filled from the newest successful snapshot that the cluster of backups-fs.yaml has taken.
# The restore waits for the cluster to form, and runs once. See docs/tasks/backups.md for recovery from a disaster.
apiVersion: shardwright.io/v1
kind: Elasticsearch
metadata:
  name: restored
spec:
  version: 8.19.21
  nodeSets:
  - name: default
    count: 3
  snapshots:
    repositories:
    - name: vault
      type: fs
      claimName: backups
      settings: {location: backed-up}
      # Only one cluster may write to a repository.
      readOnly: true
---
apiVersion: shardwright.io/v1
kind: ElasticsearchRestore
metadata:
  name: first-fill
spec:
  clusterRef:
    name: restored
  repository: vault
  snapshot: latest
  # This also brings back templates, pipelines, lifecycle policies, persistent settings and system indices.
  includeGlobalState: true
