package v1beta1

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// Conversion edits the object's JSON and touches only the fields in which the versions differ.
// A trip through the Go types would respell the rest (1024Mi as 1Gi, an added "targetPort: 0"),
// which GitOps tools report as drift, and would fail on a stored value that does not decode.

// object is a JSON object.
type object = map[string]any

// ToV1 converts a v1beta1 Elasticsearch in place.
func ToV1(es *unstructured.Unstructured) {
	es.SetAPIVersion(v1.GroupVersion.String())
	spec := child(es.Object, "spec")
	for _, source := range attributeSources(spec) {
		if key, ok := source["nodeLabel"].(string); ok {
			source["nodeLabel"] = object{"key": key}
		}
	}
	attributes := awareness(spec)
	for i, name := range attributes {
		attributes[i] = object{"name": name}
	}
	restore(spec, takeStash(es))
}

// FromV1 converts a v1 Elasticsearch in place.
func FromV1(es *unstructured.Unstructured) {
	es.SetAPIVersion(GroupVersion.String())
	spec := child(es.Object, "spec")
	putStash(es, extract(spec))
	for _, source := range attributeSources(spec) {
		if label := child(source, "nodeLabel"); label != nil {
			source["nodeLabel"] = label["key"]
		}
	}
	attributes := awareness(spec)
	for i, attribute := range attributes {
		attributes[i] = nameOf(attribute)
	}
}

// ConvertTo sets dst to the same cluster in v1.
func (es *Elasticsearch) ConvertTo(dst *v1.Elasticsearch) error {
	return convert(es, dst, ToV1)
}

// ConvertFrom sets es to the same cluster as src.
func (es *Elasticsearch) ConvertFrom(src *v1.Elasticsearch) error {
	return convert(src, es, FromV1)
}

func convert(src, dst runtime.Object, edit func(*unstructured.Unstructured)) error {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(src)
	if err != nil {
		return err
	}
	edit(&unstructured.Unstructured{Object: content})
	return runtime.DefaultUnstructuredConverter.FromUnstructured(content, dst)
}

func awareness(spec object) []any {
	return items(child(spec, "allocationAwareness"), "attributes")
}

// attributeSources is the valueFrom of every set's attributes.
func attributeSources(spec object) []object {
	var sources []object
	for _, set := range items(spec, "nodeSets") {
		for _, attribute := range items(set, "attributes") {
			if source := child(attribute, "valueFrom"); source != nil {
				sources = append(sources, source)
			}
		}
	}
	return sources
}

// The accessors answer with nothing for a value of another shape, so that conversion cannot fail.

func child(parent any, key string) object {
	o, _ := parent.(object)
	value, _ := o[key].(object)
	return value
}

func items(parent any, key string) []any {
	o, _ := parent.(object)
	value, _ := o[key].([]any)
	return value
}

func nameOf(item any) string {
	o, _ := item.(object)
	name, _ := o["name"].(string)
	return name
}

func named(list []any, name string) object {
	for _, item := range list {
		if o, ok := item.(object); ok && nameOf(o) == name {
			return o
		}
	}
	return nil
}
