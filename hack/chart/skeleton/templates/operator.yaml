{{- /*
Every object of the release. They come from the chart's folder config, and are changed as data and printed by
toYaml, so that nothing in a value is ever read as YAML or as a template.
*/}}
{{- include "shardwright.checkValues" . }}
{{- include "shardwright.checkNoOtherOperator" . }}

{{- $objects := dict }}
{{- $layers := list "default" }}
{{- if .Values.certManager.enabled }}{{ $layers = append $layers "cert-manager" }}{{ end }}
{{- if .Values.namespaces }}{{ $layers = append $layers "namespaces" }}{{ end }}
{{- if gt (int .Values.replicas) 1 }}{{ $layers = append $layers "two-replicas" }}{{ end }}
{{- range $layers }}
  {{- include "shardwright.patch" (list $objects (include "shardwright.config" (list $ .) | mustFromJson)) }}
{{- end }}
{{- include "shardwright.addMonitoring" (list . $objects) }}
{{- include "shardwright.addRoleBindings" (list . $objects) }}
{{- include "shardwright.configureDeployment" (list . (get $objects "Deployment/shardwright-controller-manager")) }}

{{- /* The namespace is the user's. Uninstalling must not delete it, because clusters may be running in it. */}}
{{- $_ := unset $objects (print "Namespace/" .Release.Namespace) }}
{{- /*
The operator creates its certificate's Secret, and creates it again if it is deleted. Helm would not recognize that
one as its own. Left outside the release, the Secret also outlasts an uninstall together with the CRD that trusts it.
*/}}
{{- $_ = unset $objects "Secret/shardwright-webhook-server-cert" }}

{{- range $objects }}
  {{- /* The CRDs are templates, because Helm never upgrades those in a folder crds. Deleting one would delete every cluster. */}}
  {{- if eq .kind "CustomResourceDefinition" }}
    {{- include "shardwright.patch" (list .metadata (dict "annotations" (dict "helm.sh/resource-policy" "keep"))) }}
  {{- end }}
---
{{ toYaml . }}
{{- end }}
