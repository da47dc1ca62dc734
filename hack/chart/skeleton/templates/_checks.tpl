{{- /* Refuses the mistakes for which values.schema.json could not say what to do instead. */}}
{{- define "shardwright.checkValues" }}
  {{- if contains ":" (base .Values.image.repository) }}
    {{- fail (printf "image.repository is %q, which has a tag. Put the tag in image.tag." .Values.image.repository) }}
  {{- end }}
  {{- $reserved := dict
    "namespaces" "Use the value namespaces, which also grants the operator its rights there."
    "webhook-cert-dir" "Use the value certManager.enabled, which also mounts the certificate."
    "operator-namespace" "Choose the operator's namespace with Helm's --namespace."
    "leader-elect" "Without the election, two pods would change the same cluster during every upgrade."
    "webhooks" "The chart registers the webhooks, so no cluster could be edited without them."
    "webhook-bind-address" "The chart's Service expects the webhooks at their usual port."
    "health-probe-bind-address" "The pod's probes expect the usual port." }}
  {{- range .Values.extraArgs }}
    {{- if not (regexMatch "^--[a-z][a-z0-9-]*(=|$)" .) }}
      {{- fail (printf "extraArgs has %q, which is not a flag. Write each flag with its value as one item, such as --workers=16." .) }}
    {{- end }}
    {{- $flag := splitList "=" . | first | trimPrefix "--" }}
    {{- with get $reserved $flag }}
      {{- fail (printf "extraArgs cannot set --%s. %s" $flag .) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /*
Operators in two namespaces would each hold a lease of their own, and both would change the same clusters.
Helm's own check of ownership does not prevent that once --take-ownership is given.
*/}}
{{- define "shardwright.checkNoOtherOperator" }}
  {{- $installed := lookup "admissionregistration.k8s.io/v1" "ValidatingWebhookConfiguration" "" "shardwright-validating-webhook-configuration" }}
  {{- range $installed.webhooks }}
    {{- $namespace := dig "clientConfig" "service" "namespace" $.Release.Namespace . }}
    {{- if ne $namespace $.Release.Namespace }}
      {{- fail (printf "Shardwright is already installed in the namespace %s, and a Kubernetes cluster can have only one. Install into that namespace, or first remove that operator with helm uninstall or make undeploy. Both keep your Elasticsearch clusters." $namespace) }}
    {{- end }}
  {{- end }}
{{- end }}
