{{- /* Takes the top context and the objects, and grants the operator its role in each of the namespaces that it manages. */}}
{{- define "shardwright.addRoleBindings" }}
  {{- $top := index . 0 }}
  {{- $objects := index . 1 }}
  {{- range $top.Values.namespaces }}
    {{- $_ := set $objects (print "RoleBinding/shardwright-manager/" .) (dict
      "apiVersion" "rbac.authorization.k8s.io/v1"
      "kind" "RoleBinding"
      "metadata" (dict "name" "shardwright-manager" "namespace" .)
      "roleRef" (dict "apiGroup" "rbac.authorization.k8s.io" "kind" "ClusterRole" "name" "shardwright-manager-role")
      "subjects" (list (dict "kind" "ServiceAccount" "name" "shardwright-controller-manager" "namespace" $top.Release.Namespace))) }}
  {{- end }}
{{- end }}
