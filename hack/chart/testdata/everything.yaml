# Every value of the chart, with text that YAML or a template could mistake for something else.
image:
  repository: registry.example.com:5000/search/shardwright
  tag: "1.10"
  digest: sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
  pullPolicy: Always
imagePullSecrets: [{name: "007"}]
replicas: 3
resources:
  requests: {cpu: 0.5}
  limits: {memory: 2147483648}
nodeSelector: {dedicated: "true"}
tolerations: [{key: dedicated, value: "no", effect: NoExecute, tolerationSeconds: 0}]
affinity:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: In, values: ["1e3"]}]}]
topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}]
priorityClassName: "null"
podLabels: {team: "0x10"}
podAnnotations:
  note: "a: b # {{ .Release.Name }} in shardwright-system\n---\nkind: Secret"
namespaces: ["123", "on"]
extraArgs: ["--node-labels=*", "--refuse-external-ips"]
certManager: {enabled: true}
serviceMonitor: {enabled: true, labels: {release: "y"}}
alerts: {enabled: true, labels: {release: "n"}}
