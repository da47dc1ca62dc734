# Volumes that follow their pod to any node, like network disks, and cannot grow.
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: standard
  annotations: {storageclass.kubernetes.io/is-default-class: "true"}
provisioner: sandbox.shardwright.io/directory
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: expandable}
provisioner: sandbox.shardwright.io/directory
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
---
# Volumes that hold their pod to the zone where it first ran. Each zone has one node.
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: zonal}
provisioner: sandbox.shardwright.io/directory
volumeBindingMode: WaitForFirstConsumer
parameters: {topologyKey: topology.kubernetes.io/zone}
---
# Volumes on a disk of the node where their pod first ran. They are lost with that node.
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: local}
provisioner: sandbox.shardwright.io/directory
volumeBindingMode: WaitForFirstConsumer
parameters: {topologyKey: kubernetes.io/hostname}
---
# Volumes that really have the size of their claim, so that they can fill. They grow while they are mounted.
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: limited}
provisioner: sandbox.shardwright.io/directory
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
parameters: {enforceSize: "true"}
