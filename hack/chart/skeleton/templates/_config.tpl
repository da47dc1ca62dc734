{{- /* Takes the top context and a name, and prints that file of the folder config for the release's namespace. */}}
{{- define "shardwright.config" }}
  {{- $top := index . 0 }}
  {{- $top.Files.Get (printf "config/%s.json" (index . 1)) | replace "shardwright-system" $top.Release.Namespace }}
{{- end }}

{{- /* Takes a dict and a JSON merge patch, and changes the dict: maps are merged, null deletes, and all else replaces. */}}
{{- define "shardwright.patch" }}
  {{- $target := index . 0 }}
  {{- range $key, $value := index . 1 }}
    {{- if kindIs "invalid" $value }}
      {{- $_ := unset $target $key }}
    {{- else if and (kindIs "map" $value) (kindIs "map" (get $target $key)) }}
      {{- include "shardwright.patch" (list (get $target $key) $value) }}
    {{- else }}
      {{- $_ := set $target $key $value }}
    {{- end }}
  {{- end }}
{{- end }}
