{{- /* Takes the top context and the operator's Deployment, and puts the values into the Deployment. */}}
{{- define "shardwright.configureDeployment" }}
  {{- $values := (index . 0).Values }}
  {{- $deployment := index . 1 }}
  {{- $template := $deployment.spec.template }}
  {{- $manager := first $template.spec.containers }}
  {{- $_ := set $deployment.spec "replicas" (int $values.replicas) }}

  {{- $image := $values.image.repository }}
  {{- with $values.image.tag }}{{ $image = print $image ":" . }}{{ end }}
  {{- with $values.image.digest }}{{ $image = print $image "@" . }}{{ end }}
  {{- $_ = set $manager "image" $image }}
  {{- $_ = set $manager "imagePullPolicy" $values.image.pullPolicy }}
  {{- $_ = set $manager "resources" ($values.resources | default dict) }}

  {{- $args := $manager.args }}
  {{- with $values.namespaces }}{{ $args = append $args (print "--namespaces=" (join "," .)) }}{{ end }}
  {{- $_ = set $manager "args" (concat $args ($values.extraArgs | default list)) }}

  {{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints" "priorityClassName" }}
    {{- with get $values $field }}{{ include "shardwright.patch" (list $template.spec (dict $field .)) }}{{ end }}
  {{- end }}

  {{- range $label, $_ := $values.podLabels }}
    {{- if hasKey $deployment.spec.selector.matchLabels $label }}
      {{- fail (printf "podLabels cannot set %s, because the Deployment and the Services find the operator's pods by that label." $label) }}
    {{- end }}
  {{- end }}
  {{- with $values.podLabels }}{{ include "shardwright.patch" (list $template.metadata (dict "labels" .)) }}{{ end }}
  {{- with $values.podAnnotations }}{{ include "shardwright.patch" (list $template.metadata (dict "annotations" .)) }}{{ end }}
{{- end }}
