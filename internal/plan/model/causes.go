package model

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// ChangedFields names the fields of the spec by which one template differs from another.
func ChangedFields(from, to v1.NodeTemplate) (fields []string) {
	changed := func(field string, differs bool) {
		if differs {
			fields = append(fields, field)
		}
	}
	changed("spec.version", from.Version != to.Version)
	changed("spec.image", from.Image != to.Image && strings.TrimSuffix(from.Image, from.Version) != strings.TrimSuffix(to.Image, to.Version))
	fields = append(fields, jsonDifferences("config", from.Config, to.Config)...)
	fields = append(fields, jsonDifferences("podTemplate", from.PodTemplate, to.PodTemplate)...)
	changed("attributes", !reflect.DeepEqual(from.Attributes, to.Attributes) && len(from.Attributes)+len(to.Attributes) > 0)
	changed("spec.allocationAwareness", !slices.Equal(from.SpreadOver, to.SpreadOver))
	changed("spec.oneMasterPerHost", from.OneMasterPerHost != to.OneMasterPerHost)
	changed("spec.http.tls", from.HTTPS != to.HTTPS)
	changed("spec.secureSettings", from.SecureSettings != to.SecureSettings)
	changed("spec.snapshots.repositories", !slices.Equal(from.SnapshotClaims, to.SnapshotClaims))
	changed("the annotation "+v1.AnnotationRestart, from.ClusterRestart != to.ClusterRestart || from.SetRestart != to.SetRestart)
	changed("an earlier edit", len(fields) == 0)
	return fields
}

// jsonDifferences names where two of the user's free-form documents differ. It never quotes a value.
func jsonDifferences(field, from, to string) []string {
	if from == to {
		return nil
	}
	var a, b any
	_, _ = json.Unmarshal([]byte(from), &a), json.Unmarshal([]byte(to), &b) // an empty one stays nil
	const most = 4
	if paths := differences(field, a, b); len(paths) > 0 && len(paths) <= most {
		return paths
	}
	return []string{field}
}

func differences(path string, a, b any) (paths []string) {
	if reflect.DeepEqual(a, b) {
		return nil
	}
	left, isLeft := entries(a)
	right, isRight := entries(b)
	if !isLeft || !isRight {
		return []string{path}
	}
	both := maps.Clone(left)
	maps.Copy(both, right)
	for _, key := range slices.Sorted(maps.Keys(both)) {
		paths = append(paths, differences(path+key, left[key], right[key])...)
	}
	return paths
}

// entries opens an object, or a list of named objects, with the path that leads to each part.
func entries(value any) (parts map[string]any, ok bool) {
	parts = map[string]any{}
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for key, part := range value {
			parts["."+key] = part
		}
	case []any:
		for _, item := range value {
			object, _ := item.(map[string]any)
			name, named := object["name"].(string)
			if !named {
				return nil, false
			}
			delete(object, "name")
			parts["["+name+"]"] = object
		}
	default:
		return nil, false
	}
	return parts, true
}
