{{- /* Takes the top context and the objects, and adds the parts of config/prometheus that the values ask for. */}}
{{- define "shardwright.addMonitoring" }}
  {{- $top := index . 0 }}
  {{- $objects := index . 1 }}
  {{- range $key, $object := include "shardwright.config" (list $top "prometheus") | mustFromJson }}
    {{- $option := eq $object.kind "PrometheusRule" | ternary $top.Values.alerts $top.Values.serviceMonitor }}
    {{- if $option.enabled }}
      {{- if and $option.labels (hasPrefix "monitoring.coreos.com/" $object.apiVersion) }}
        {{- include "shardwright.patch" (list $object.metadata (dict "labels" $option.labels)) }}
      {{- end }}
      {{- $_ := set $objects $key $object }}
    {{- end }}
  {{- end }}
{{- end }}
