apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: shardwright
  namespace: shardwright-system
  labels: {app.kubernetes.io/name: shardwright}
spec:
  groups:
  - name: shardwright
    # Each rule aggregates the scraped pod's labels away, so that a new leader does not restart its clock.
    rules:
    - alert: ElasticsearchRed
      expr: max by (es_namespace, es_name) (shardwright_cluster_health{health="red"}) == 1
      for: 5m
      labels: {severity: critical}
      annotations:
        summary: "{{ $labels.es_namespace }}/{{ $labels.es_name }} has a shard without an active primary."
    - alert: ElasticsearchUnreachable
      expr: max by (es_namespace, es_name) (shardwright_cluster_health{health="unknown"}) == 1
      for: 10m
      labels: {severity: critical}
      annotations:
        summary: "No elected master of {{ $labels.es_namespace }}/{{ $labels.es_name }} answers the operator."
    - alert: ElasticsearchYellow
      # Yellow is normal while nodes restart. A roll in which none has done so for six hours may be waiting for a window.
      expr: |
        max by (es_namespace, es_name) (shardwright_cluster_health{health="yellow"}) == 1
        unless (
          max by (es_namespace, es_name) (shardwright_cluster_phase{phase="ApplyingChanges"}) == 1
          unless max by (es_namespace, es_name) (changes(shardwright_cluster_nodes_available[6h])) == 0
        )
      for: 1h
      labels: {severity: warning}
      annotations:
        summary: "{{ $labels.es_namespace }}/{{ $labels.es_name }} has replicas that are not assigned."
    - alert: ElasticsearchDiskFull
      expr: max by (es_namespace, es_name, es_node) (shardwright_cluster_disk_watermark) == 3
      for: 1m
      labels: {severity: critical}
      annotations:
        summary: "The disk of {{ $labels.es_namespace }}/{{ $labels.es_node }} is past the flood stage, so its indices refuse writes."
        description: "kubectl es status -n {{ $labels.es_namespace }} {{ $labels.es_name }} gives the remedy."
    - alert: ElasticsearchDiskHigh
      expr: max by (es_namespace, es_name, es_node) (shardwright_cluster_disk_watermark) >= 2
      for: 10m
      labels: {severity: warning}
      annotations:
        summary: "The disk of {{ $labels.es_namespace }}/{{ $labels.es_node }} stays past the high watermark."
    - alert: ElasticsearchDiskLow
      expr: max by (es_namespace, es_name, es_node) (shardwright_cluster_disk_watermark) >= 1
      for: 1h
      labels: {severity: info}
      annotations:
        summary: "The disk of {{ $labels.es_namespace }}/{{ $labels.es_node }} stays past the low watermark, so the node gets no more replicas."
    - alert: ElasticsearchWritesBlocked
      # Before 7.4 the block outlasts the full disk that caused it.
      expr: |
        max by (es_namespace, es_name) (shardwright_cluster_indices_write_blocked) > 0
        unless max by (es_namespace, es_name) (shardwright_cluster_disk_watermark) == 3
      for: 5m
      labels: {severity: warning}
      annotations:
        summary: "{{ $value }} indices of {{ $labels.es_namespace }}/{{ $labels.es_name }} still have the write block of the flood stage."
    - alert: ElasticsearchMastersConcentrated
      expr: max by (es_namespace, es_name, attribute) (shardwright_cluster_masters_concentrated) == 1
      for: 30m
      labels: {severity: warning}
      annotations:
        summary: "Most masters of {{ $labels.es_namespace }}/{{ $labels.es_name }} share one value of {{ $labels.attribute }}, so losing it would stop the cluster."
        description: "The condition MastersSpread says how to move one."
    - alert: ElasticsearchNodesMissing
      expr: |
        max by (es_namespace, es_name) (shardwright_cluster_nodes_granted - shardwright_cluster_nodes_available) > 0
        unless on (es_namespace, es_name) changes(shardwright_cluster_nodes_available[15m]) > 0
      for: 5m
      labels: {severity: warning}
      annotations:
        summary: "{{ $labels.es_namespace }}/{{ $labels.es_name }} lacks {{ $value }} of its nodes."
    - alert: ElasticsearchStalled
      expr: max by (es_namespace, es_name, reason) (shardwright_cluster_stalled_seconds) > 600
      labels: {severity: warning}
      annotations:
        summary: "{{ $labels.es_namespace }}/{{ $labels.es_name }} needs a person: {{ $labels.reason }}."
        description: "kubectl es status -n {{ $labels.es_namespace }} {{ $labels.es_name }} gives the remedy."
    - alert: ElasticsearchDrainNotMoving
      expr: |
        max by (es_namespace, es_name) (shardwright_cluster_drain_shards) > 0
        unless on (es_namespace, es_name) changes(shardwright_cluster_drain_shards[1h]) > 0
      for: 1h
      labels: {severity: warning}
      annotations:
        summary: "The drain of {{ $labels.es_namespace }}/{{ $labels.es_name }} has stood at {{ $value }} shards for over an hour."
    - alert: ElasticsearchCertificateExpiring
      expr: min by (es_namespace, es_name, certificate) (shardwright_cluster_certificate_expiry_timestamp_seconds) - time() < 7 * 86400
      for: 15m
      labels: {severity: warning}
      annotations:
        summary: "The {{ $labels.certificate }} certificate of {{ $labels.es_namespace }}/{{ $labels.es_name }} has less than a week left."
    - alert: ElasticsearchBackupFailing
      expr: max by (es_namespace, es_name, reason) (shardwright_cluster_snapshot_problems) > 0
      for: 5m
      labels: {severity: warning}
      annotations:
        summary: "The backups of {{ $labels.es_namespace }}/{{ $labels.es_name }} need a person: {{ $labels.reason }}."
        description: "kubectl get elasticsearch -n {{ $labels.es_namespace }} {{ $labels.es_name }} -o jsonpath={.status.snapshots.problems} gives the remedy."
    - alert: ElasticsearchSnapshotOverdue
      # Raise the two hours if a snapshot takes longer than that.
      expr: time() - max by (es_namespace, es_name, schedule) (shardwright_cluster_snapshot_next_success_due_timestamp_seconds) > 2 * 3600
      labels: {severity: warning}
      annotations:
        summary: "The schedule {{ $labels.schedule }} of {{ $labels.es_namespace }}/{{ $labels.es_name }} is more than two hours late with a successful snapshot."
    - alert: ShardwrightFailing
      expr: max by (es_namespace, es_name) (shardwright_cluster_failing_seconds) > 600
      labels: {severity: warning}
      annotations:
        summary: "The operator cannot work on {{ $labels.es_namespace }}/{{ $labels.es_name }}, whose status is out of date. Its log says why."
    - alert: ShardwrightSilent
      expr: absent(shardwright_cluster_info) and on () count(last_over_time(shardwright_cluster_info[1h])) > 0
      for: 10m
      labels: {severity: warning}
      annotations:
        summary: "The operator has stopped reporting clusters, so no other alert of this group can fire."
    - alert: ShardwrightDown
      expr: absent(shardwright_clusters)
      for: 10m
      labels: {severity: warning}
      annotations:
        summary: "No replica of the operator is being scraped."
