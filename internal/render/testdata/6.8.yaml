data:
  7928f8f748.sources: |
    node.name field metadata.name
    node.attr.k8s_node_name field spec.nodeName
    node.attr.k8s_pod_uid field metadata.uid
  7928f8f748.yml: |
    cluster.name: "logs"
    discovery.zen.ping.unicast.hosts: "logs-es-transport:9300"
    http.port: "9200"
    network.host: "0.0.0.0"
    network.publish_host: "${POD_IP}"
    node.data: "false"
    node.ingest: "false"
    transport.port: "9300"
    xpack.security.authc.realms.native1.order: "-99"
    xpack.security.authc.realms.native1.type: "native"
    xpack.security.authc.realms.shardwright.order: "-100"
    xpack.security.authc.realms.shardwright.type: "file"
    xpack.security.authc.reserved_realm.enabled: "false"
    xpack.security.enabled: "true"
    xpack.security.http.ssl.certificate: "node-files/http.crt"
    xpack.security.http.ssl.enabled: "true"
    xpack.security.http.ssl.key: "node-files/http.key"
    xpack.security.transport.ssl.certificate: "node-files/transport.crt"
    xpack.security.transport.ssl.certificate_authorities: "node-files/transport-ca.crt"
    xpack.security.transport.ssl.enabled: "true"
    xpack.security.transport.ssl.key: "node-files/transport.key"
    xpack.security.transport.ssl.verification_mode: "certificate"
  node-labels: ""
metadata:
  labels:
    shardwright.io/cluster: logs
    shardwright.io/node-set: master
  name: logs-es-master-es-config
  namespace: search
---
metadata:
  labels:
    shardwright.io/cluster: logs
    shardwright.io/node-set: master
  name: logs-es-master
  namespace: search
spec:
  clusterIP: None
  ports:
  - name: https
    port: 9200
    protocol: TCP
    targetPort: 9200
  - name: tcp-transport
    port: 9300
    protocol: TCP
    targetPort: 9300
  publishNotReadyAddresses: true
  selector:
    shardwright.io/cluster: logs
    shardwright.io/node-set: master
status:
  loadBalancer: {}
---
metadata:
  annotations:
    shardwright.io/revision: 7928f8f748
    shardwright.io/sequence: "7"
  labels:
    shardwright.io/cluster: logs
    shardwright.io/node-set: master
  name: logs-es-master
  namespace: search
spec:
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Retain
  podManagementPolicy: Parallel
  replicas: 3
  selector:
    matchLabels:
      shardwright.io/cluster: logs
      shardwright.io/node-set: master
  serviceName: logs-es-master
  template:
    metadata:
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: shardwright-config,shardwright-plugins,elasticsearch-logs,tmp-volume
        kubectl.kubernetes.io/default-container: elasticsearch
        shardwright.io/roles: master,ml
        shardwright.io/scheme: https
        shardwright.io/version: 6.8.23
      labels:
        shardwright.io/cluster: logs
        shardwright.io/dedicated-master: "true"
        shardwright.io/node-set: master
        shardwright.io/revision: 7928f8f748
        shardwright.io/role-data: "false"
        shardwright.io/role-data_cold: "false"
        shardwright.io/role-data_content: "false"
        shardwright.io/role-data_frozen: "false"
        shardwright.io/role-data_hot: "false"
        shardwright.io/role-data_warm: "false"
        shardwright.io/role-ingest: "false"
        shardwright.io/role-master: "true"
        shardwright.io/role-ml: "true"
        shardwright.io/role-remote_cluster_client: "false"
        shardwright.io/role-transform: "false"
        shardwright.io/role-voting_only: "false"
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels:
                  shardwright.io/cluster: logs
                  shardwright.io/role-master: "true"
              topologyKey: kubernetes.io/hostname
            weight: 100
          - podAffinityTerm:
              labelSelector:
                matchLabels:
                  shardwright.io/cluster: logs
              topologyKey: kubernetes.io/hostname
            weight: 10
      automountServiceAccountToken: false
      containers:
      - env:
        - name: POD_IP
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: status.podIP
        - name: POD_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.name
        - name: NODE_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: spec.nodeName
        - name: NAMESPACE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
        - name: ES_TMPDIR
          value: /tmp
        envFrom:
        - configMapRef:
            name: logs-es-discovery
        image: docker.elastic.co/elasticsearch/elasticsearch:6.8.23
        lifecycle:
          postStart:
            exec:
              command:
              - bash
              - -c
              - (relink.sh)
              - relink
              - /usr/share/elasticsearch/config
              - node-files
          preStop:
            exec:
              command:
              - sleep
              - "3"
        name: elasticsearch
        ports:
        - containerPort: 9200
          name: https
          protocol: TCP
        - containerPort: 9300
          name: tcp-transport
          protocol: TCP
        readinessProbe:
          failureThreshold: 5
          periodSeconds: 2
          tcpSocket:
            port: 9200
          timeoutSeconds: 2
        resources:
          limits:
            memory: 2Gi
          requests:
            memory: 2Gi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /usr/share/elasticsearch/data
          name: elasticsearch-data
        - mountPath: /usr/share/elasticsearch/config
          name: shardwright-config
          subPath: content
        - mountPath: /usr/share/elasticsearch/plugins
          name: shardwright-plugins
          subPath: content
        - mountPath: /usr/share/elasticsearch/logs
          name: elasticsearch-logs
        - mountPath: /tmp
          name: tmp-volume
        - mountPath: /usr/share/elasticsearch/config/node-files
          name: shardwright-node-files
          readOnly: true
      enableServiceLinks: false
      initContainers:
      - command:
        - bash
        - -c
        - (prepare.sh)
        - prepare
        - /usr/share/elasticsearch
        - /mnt/shardwright
        env:
        - name: POD_IP
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: status.podIP
        - name: POD_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.name
        - name: NODE_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: spec.nodeName
        - name: NAMESPACE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
        - name: ES_TMPDIR
          value: /tmp
        - name: SHARDWRIGHT_REVISION
          value: 7928f8f748
        - name: SHARDWRIGHT_POD
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.name
        - name: SHARDWRIGHT_HOST
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: spec.nodeName
        - name: SHARDWRIGHT_FIELD_0
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.name
        - name: SHARDWRIGHT_FIELD_1
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: spec.nodeName
        - name: SHARDWRIGHT_FIELD_2
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.uid
        - name: SHARDWRIGHT_HOSTS_FILE
          value: /etc/hosts
        - name: SHARDWRIGHT_HEAP
          value: 1024m
        - name: SHARDWRIGHT_MAP_COUNT_FILE
          value: /proc/sys/vm/max_map_count
        - name: SHARDWRIGHT_NODE_FILES
          value: node-files
        - name: SHARDWRIGHT_ZEN1
          value: "true"
        - name: SHARDWRIGHT_ONE_SECRET_AT_A_TIME
          value: "true"
        envFrom:
        - configMapRef:
            name: logs-es-discovery
        image: docker.elastic.co/elasticsearch/elasticsearch:6.8.23
        name: shardwright-prepare
        resources:
          limits:
            memory: 2Gi
          requests:
            memory: 2Gi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /mnt/shardwright/config
          name: shardwright-config
        - mountPath: /mnt/shardwright/plugins
          name: shardwright-plugins
        - mountPath: /mnt/shardwright/set
          name: shardwright-set-config
          readOnly: true
        - mountPath: /tmp
          name: tmp-volume
        - mountPath: /mnt/shardwright/keystore
          name: shardwright-keystore
          readOnly: true
      securityContext:
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        runAsNonRoot: true
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 180
      volumes:
      - emptyDir: {}
        name: shardwright-config
      - emptyDir: {}
        name: shardwright-plugins
      - emptyDir: {}
        name: elasticsearch-logs
      - emptyDir: {}
        name: tmp-volume
      - configMap:
          name: logs-es-master-es-config
        name: shardwright-set-config
      - name: shardwright-node-files
        secret:
          secretName: logs-es-node-files
      - name: shardwright-keystore
        secret:
          secretName: logs-es-keystore-digest
  updateStrategy:
    type: OnDelete
  volumeClaimTemplates:
  - metadata:
      labels:
        shardwright.io/cluster: logs
        shardwright.io/node-set: master
      name: elasticsearch-data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 1Gi
    status: {}
status:
  availableReplicas: 0
  replicas: 0
