package storageversion

import (
	"bytes"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/api/v1beta1"
)

// managersInV1 restates v1beta1's field managers in v1, with the same fields.
//
// Server-side apply converts an object to the version of each of its managers, and fails if that
// version is gone. Dropping those managers instead would leave behind, owned by nobody, any field
// that their next manifest leaves out.
func managersInV1(entries []metav1.ManagedFieldsEntry) (result []metav1.ManagedFieldsEntry, changed bool, err error) {
	draft := func(entry metav1.ManagedFieldsEntry) bool { return entry.APIVersion == v1beta1.GroupVersion.String() }
	if !slices.ContainsFunc(entries, draft) {
		return entries, false, nil
	}
	for _, entry := range entries {
		fields, err := decodeFields(entry)
		if err != nil {
			return nil, false, err
		}
		if draft(entry) {
			entry.APIVersion, fields = v1.GroupVersion.String(), fieldsInV1(fields)
		}
		// A manager that updated through both versions has an entry for each, and may have only one for v1.
		if twin := slices.IndexFunc(result, func(other metav1.ManagedFieldsEntry) bool {
			return other.Manager == entry.Manager && other.Operation == entry.Operation &&
				other.Subresource == entry.Subresource && other.APIVersion == entry.APIVersion
		}); twin >= 0 {
			more, err := decodeFields(result[twin])
			if err != nil {
				return nil, false, err
			}
			fields, result = fields.Union(more), slices.Delete(result, twin, twin+1)
		}
		raw, err := fields.ToJSON()
		if err != nil {
			return nil, false, err
		}
		entry.FieldsV1 = metav1.NewFieldsV1(string(raw))
		result = append(result, entry)
	}
	return result, true, nil
}

func decodeFields(entry metav1.ManagedFieldsEntry) (*fieldpath.Set, error) {
	fields := fieldpath.NewSet()
	if entry.FieldsV1 == nil {
		return fields, nil
	}
	if err := fields.FromJSON(bytes.NewReader(entry.FieldsV1.GetRawBytes())); err != nil {
		return nil, fmt.Errorf("reading the fields of manager %q: %w", entry.Manager, err)
	}
	return fields, nil
}

var (
	awarenessPath = fieldpath.MakePathOrDie("spec", "allocationAwareness", "attributes")
	stashPaths    = fieldpath.NewSet(
		fieldpath.MakePathOrDie("metadata", "annotations", v1beta1.AnnotationV1Fields),
		fieldpath.MakePathOrDie("spec", "v1Fields"),
	)
)

// fieldsInV1 does to paths what v1beta1.ToV1 does to values.
func fieldsInV1(draft *fieldpath.Set) *fieldpath.Set {
	fields := fieldpath.NewSet()
	for path := range draft.Difference(stashPaths).All() {
		parent, last := path[:len(path)-1], path[len(path)-1]
		switch {
		case parent.Equals(awarenessPath) && last.Value != nil:
			item := append(parent.Copy(), fieldpath.PathElement{Key: &value.FieldList{{Name: "name", Value: *last.Value}}})
			fields.Insert(item)
			fields.Insert(field(item, "name"))
		case isNodeLabel(path):
			fields.Insert(field(path, "key"))
		default:
			fields.Insert(path.Copy())
		}
	}
	return fields
}

// isNodeLabel matches spec.nodeSets[*].attributes[*].valueFrom.nodeLabel.
func isNodeLabel(path fieldpath.Path) bool {
	is := func(i int, name string) bool { return path[i].FieldName != nil && *path[i].FieldName == name }
	return len(path) == 7 && is(0, "spec") && is(1, "nodeSets") && is(3, "attributes") && is(5, "valueFrom") && is(6, "nodeLabel")
}

func field(parent fieldpath.Path, name string) fieldpath.Path {
	return append(parent.Copy(), fieldpath.PathElement{FieldName: &name})
}
