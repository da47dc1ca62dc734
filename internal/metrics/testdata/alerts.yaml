# promtool's unit tests for config/prometheus/rules.yaml. TestAlertRules puts the rules beside this file.
rule_files: [rules.yaml]
evaluation_interval: 1m
tests:
- name: red fires across a change of leader, and a blip does not
  interval: 1m
  input_series:
  - {series: 'shardwright_cluster_health{es_namespace="a",es_name="logs",health="red",pod="old"}', values: 1x3 stale}
  - {series: 'shardwright_cluster_health{es_namespace="a",es_name="logs",health="red",pod="new"}', values: _x4 1x9}
  - {series: 'shardwright_cluster_health{es_namespace="a",es_name="blip",health="red"}', values: 0x3 1x3 0x9}
  alert_rule_test:
  - eval_time: 6m
    alertname: ElasticsearchRed
    exp_alerts:
    - exp_labels: {es_namespace: a, es_name: logs, severity: critical}
      exp_annotations: {summary: a/logs has a shard without an active primary.}
- name: passes that keep failing
  interval: 1m
  input_series:
  - {series: 'shardwright_cluster_failing_seconds{es_namespace="a",es_name="logs"}', values: 0+60x15}
  - {series: 'shardwright_cluster_failing_seconds{es_namespace="a",es_name="blip"}', values: 0+60x3 0x12}
  alert_rule_test:
  - eval_time: 12m
    alertname: ShardwrightFailing
    exp_alerts:
    - exp_labels: {es_namespace: a, es_name: logs, severity: warning}
      exp_annotations: {summary: "The operator cannot work on a/logs, whose status is out of date. Its log says why."}
- name: unreachable
  interval: 1m
  input_series:
  - {series: 'shardwright_cluster_health{es_namespace="a",es_name="logs",health="unknown"}', values: 1x15}
  - {series: 'shardwright_cluster_health{es_namespace="a",es_name="new",health="unknown"}', values: 1x4 0x10}
  alert_rule_test:
  - eval_time: 11m
    alertname: ElasticsearchUnreachable
    exp_alerts:
    - exp_labels: {es_namespace: a, es_name: logs, severity: critical}
      exp_annotations: {summary: No elected master of a/logs answers the operator.}
- name: yellow is excused during a change
  interval: 1m
  input_series:
  - {series: 'shardwright_cluster_health{es_namespace="a",es_name="logs",health="yellow"}', values: 1x70}
  - {series: 'shardwright_cluster_phase{es_namespace="a",es_name="logs",phase="ApplyingChanges"}', values: 0x70}
  - {series: 'shardwright_cluster_health{es_namespace="a",es_name="rolling",health="yellow"}', values: 1x70}
  - {series: 'shardwright_cluster_phase{es_namespace="a",es_name="rolling",phase="ApplyingChanges"}', values: 1x70}
  alert_rule_test:
  - eval_time: 65m
    alertname: ElasticsearchYellow
    exp_alerts:
    - exp_labels: {es_namespace: a, es_name: logs, severity: warning}
      exp_annotations: {summary: a/logs has replicas that are not assigned.}
- name: a roll that waits for a window fires nothing, and does not hide unassigned replicas for long
  interval: 1m
  input_series:
  - {series: 'shardwright_cluster_health{es_namespace="a",es_name="logs",health="yellow"}', values: 1x450}
  - {series: 'shardwright_cluster_phase{es_namespace="a",es_name="logs",phase="ApplyingChanges"}', values: 1x450}
  - {series: 'shardwright_cluster_nodes_available{es_namespace="a",es_name="logs"}', values: 2 3x450}
  - {series: 'shardwright_cluster_health{es_namespace="a",es_name="green",health="yellow"}', values: 0x450}
  - {series: 'shardwright_cluster_phase{es_namespace="a",es_name="green",phase="ApplyingChanges"}', values: 1x450}
  - {series: 'shardwright_cluster_nodes_available{es_namespace="a",es_name="green"}', values: 3x450}
  alert_rule_test:
  - {eval_time: 6h, alertname: ElasticsearchYellow}
  - eval_time: 430m
    alertname: ElasticsearchYellow
    exp_alerts:
    - exp_labels: {es_namespace: a, es_name: logs, severity: warning}
      exp_annotations: {summary: a/logs has replicas that are not assigned.}
- name: a node that stays away fires, and a rolling restart does not
  interval: 1m
  input_series:
  - {series: 'shardwright_cluster_nodes_granted{es_namespace="a",es_name="logs"}', values: 6x30}
  - {series: 'shardwright_cluster_nodes_available{es_namespace="a",es_name="logs"}', values: 6 5x30}
  - {series: 'shardwright_cluster_nodes_granted{es_namespace="a",es_name="rolling"}', values: 6x30}
  - {series: 'shardwright_cluster_nodes_available{es_namespace="a",es_name="rolling"}', values: 6 5x8 6 5x8 6 5x8}
  alert_rule_test:
  - eval_time: 28m
    alertname: ElasticsearchNodesMissing
    exp_alerts:
    - exp_labels: {es_namespace: a, es_name: logs, severity: warning}
      exp_annotations: {summary: a/logs lacks 1 of its nodes.}
- name: stalled
  interval: 1m
  input_series:
  - {series: 'shardwright_cluster_stalled_seconds{es_namespace="a",es_name="logs",reason="DrainBlocked"}', values: 0+60x15}
  alert_rule_test:
  - {eval_time: 9m, alertname: ElasticsearchStalled}
  - eval_time: 11m
    alertname: ElasticsearchStalled
    exp_alerts:
    - exp_labels: {es_namespace: a, es_name: logs, reason: DrainBlocked, severity: warning}
      exp_annotations:
        summary: "a/logs needs a person: DrainBlocked."
        description: kubectl es status -n a logs gives the remedy.
- name: a drain that stands still fires, and a slow one does not
  interval: 1m
  input_series:
  - {series: 'shardwright_cluster_drain_shards{es_namespace="a",es_name="logs"}', values: 9 7x130}
  - {series: 'shardwright_cluster_drain_shards{es_namespace="a",es_name="slow"}', values: 9x50 8x50 7x50}
  alert_rule_test:
  - eval_time: 125m
    alertname: ElasticsearchDrainNotMoving
    exp_alerts:
    - exp_labels: {es_namespace: a, es_name: logs, severity: warning}
      exp_annotations: {summary: The drain of a/logs has stood at 7 shards for over an hour.}
- name: certificates
  interval: 1m
  input_series:
  - {series: 'shardwright_cluster_certificate_expiry_timestamp_seconds{es_namespace="a",es_name="logs",certificate="http"}', values: 500000x20}
  - {series: 'shardwright_cluster_certificate_expiry_timestamp_seconds{es_namespace="a",es_name="logs",certificate="transport"}', values: 700000x20}
  alert_rule_test:
  - eval_time: 16m
    alertname: ElasticsearchCertificateExpiring
    exp_alerts:
    - exp_labels: {es_namespace: a, es_name: logs, certificate: http, severity: warning}
      exp_annotations: {summary: The http certificate of a/logs has less than a week left.}
- name: a failed snapshot fires across a change of leader, a failed repository fires, and a blip does not
  interval: 1m
  input_series:
  - {series: 'shardwright_cluster_snapshot_problems{es_namespace="a",es_name="logs",reason="SnapshotFailed",pod="old"}', values: 1x3 stale}
  - {series: 'shardwright_cluster_snapshot_problems{es_namespace="a",es_name="logs",reason="SnapshotFailed",pod="new"}', values: _x4 1x5 stale}
  - {series: 'shardwright_cluster_snapshot_problems{es_namespace="a",es_name="copy",reason="RepositoryFailed"}', values: 2x9 stale}
  - {series: 'shardwright_cluster_snapshot_problems{es_namespace="a",es_name="blip",reason="RepositoryFailed"}', values: _x3 1x4 stale}
  alert_rule_test:
  - eval_time: 6m
    alertname: ElasticsearchBackupFailing
    exp_alerts:
    - exp_labels: {es_namespace: a, es_name: logs, reason: SnapshotFailed, severity: warning}
      exp_annotations:
        summary: "The backups of a/logs need a person: SnapshotFailed."
        description: kubectl get elasticsearch -n a logs -o jsonpath={.status.snapshots.problems} gives the remedy.
    - exp_labels: {es_namespace: a, es_name: copy, reason: RepositoryFailed, severity: warning}
      exp_annotations:
        summary: "The backups of a/copy need a person: RepositoryFailed."
        description: kubectl get elasticsearch -n a copy -o jsonpath={.status.snapshots.problems} gives the remedy.
  - {eval_time: 12m, alertname: ElasticsearchBackupFailing}
- name: a schedule fires two hours after it was due, until it succeeds, and a slow snapshot does not
  interval: 1m
  input_series:
  - {series: 'shardwright_cluster_snapshot_next_success_due_timestamp_seconds{es_namespace="a",es_name="logs",schedule="nightly"}', values: 600x140 87000x20}
  - {series: 'shardwright_cluster_snapshot_next_success_due_timestamp_seconds{es_namespace="a",es_name="logs",schedule="slow"}', values: 600x100 87000x60}
  alert_rule_test:
  - {eval_time: 129m, alertname: ElasticsearchSnapshotOverdue}
  - eval_time: 131m
    alertname: ElasticsearchSnapshotOverdue
    exp_alerts:
    - exp_labels: {es_namespace: a, es_name: logs, schedule: nightly, severity: warning}
      exp_annotations: {summary: The schedule nightly of a/logs is more than two hours late with a successful snapshot.}
  - {eval_time: 145m, alertname: ElasticsearchSnapshotOverdue}
- name: the operator goes silent
  interval: 1m
  input_series:
  - {series: 'shardwright_cluster_info{es_namespace="a",es_name="logs"}', values: _x20 1x20 stale}
  alert_rule_test:
  - {eval_time: 15m, alertname: ShardwrightSilent}
  - {eval_time: 40m, alertname: ShardwrightSilent}
  - eval_time: 55m
    alertname: ShardwrightSilent
    exp_alerts:
    - exp_labels: {severity: warning}
      exp_annotations: {summary: "The operator has stopped reporting clusters, so no other alert of this group can fire."}
- name: the operator stays down
  interval: 1m
  input_series:
  - {series: shardwright_clusters, values: 0x20 stale}
  alert_rule_test:
  - {eval_time: 20m, alertname: ShardwrightDown}
  - eval_time: 3h
    alertname: ShardwrightDown
    exp_alerts:
    - exp_labels: {severity: warning}
      exp_annotations: {summary: No replica of the operator is being scraped.}
- name: a disk that fills raises one alert after another, and one that Elasticsearch relieves raises none
  interval: 1m
  input_series:
  - {series: 'shardwright_cluster_disk_watermark{es_namespace="a",es_name="logs",es_node="logs-es-hot-0"}', values: 1x55 2x14 3x10}
  - {series: 'shardwright_cluster_disk_watermark{es_namespace="a",es_name="logs",es_node="logs-es-hot-1"}', values: 0x60 2x7 0x15}
  alert_rule_test:
  - {eval_time: 58m, alertname: ElasticsearchDiskLow}
  - eval_time: 62m
    alertname: ElasticsearchDiskLow
    exp_alerts:
    - exp_labels: {es_namespace: a, es_name: logs, es_node: logs-es-hot-0, severity: info}
      exp_annotations: {summary: "The disk of a/logs-es-hot-0 stays past the low watermark, so the node gets no more replicas."}
  - eval_time: 68m
    alertname: ElasticsearchDiskHigh
    exp_alerts:
    - exp_labels: {es_namespace: a, es_name: logs, es_node: logs-es-hot-0, severity: warning}
      exp_annotations: {summary: The disk of a/logs-es-hot-0 stays past the high watermark.}
  - {eval_time: 68m, alertname: ElasticsearchDiskFull}
  - eval_time: 73m
    alertname: ElasticsearchDiskFull
    exp_alerts:
    - exp_labels: {es_namespace: a, es_name: logs, es_node: logs-es-hot-0, severity: critical}
      exp_annotations:
        summary: "The disk of a/logs-es-hot-0 is past the flood stage, so its indices refuse writes."
        description: kubectl es status -n a logs gives the remedy.
- name: a write block fires once it has outlasted the full disk
  interval: 1m
  input_series:
  - {series: 'shardwright_cluster_disk_watermark{es_namespace="a",es_name="logs",es_node="logs-es-hot-0"}', values: 3x9 0x10}
  - {series: 'shardwright_cluster_indices_write_blocked{es_namespace="a",es_name="logs"}', values: 4x20}
  alert_rule_test:
  - {eval_time: 12m, alertname: ElasticsearchWritesBlocked}
  - eval_time: 16m
    alertname: ElasticsearchWritesBlocked
    exp_alerts:
    - exp_labels: {es_namespace: a, es_name: logs, severity: warning}
      exp_annotations: {summary: 4 indices of a/logs still have the write block of the flood stage.}
- name: masters on one host
  interval: 1m
  input_series:
  - {series: 'shardwright_cluster_masters_concentrated{es_namespace="a",es_name="logs",attribute="k8s_node_name"}', values: 1x35}
  - {series: 'shardwright_cluster_masters_concentrated{es_namespace="a",es_name="logs",attribute="zone"}', values: 1x10 0x25}
  alert_rule_test:
  - eval_time: 32m
    alertname: ElasticsearchMastersConcentrated
    exp_alerts:
    - exp_labels: {es_namespace: a, es_name: logs, attribute: k8s_node_name, severity: warning}
      exp_annotations:
        summary: "Most masters of a/logs share one value of k8s_node_name, so losing it would stop the cluster."
        description: The condition MastersSpread says how to move one.
