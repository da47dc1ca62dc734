package v1beta1

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// AnnotationV1Fields holds the stash: what v1beta1 has no field for, as a partial v1 spec in JSON.
// It is an annotation because clients built on the first draft keep those, and drop unknown fields.
const AnnotationV1Fields = "shardwright.io/v1-fields"

// overflowField holds the stash when the annotations have no room for it.
const overflowField = "v1Fields"

var onlyInV1 = []string{"config", "auth", "volumeClaimDeletePolicy", "paused", "transport", "snapshots", "replaceLostNodes", "oneMasterPerHost"}

// strategyOnlyInV1 is the same for updateStrategy, but for restartBy, which goes with its attribute.
var strategyOnlyInV1 = []string{"canary", "windows"}

// extract moves what only v1 has out of a spec. Entries of lists are stashed by name, never by position.
func extract(spec object) object {
	stash := object{}
	for _, key := range onlyInV1 {
		move(spec, stash, key)
	}

	strategy := object{}
	restartsBy := move(child(spec, "updateStrategy"), strategy, "restartBy")
	for _, key := range strategyOnlyInV1 {
		move(child(spec, "updateStrategy"), strategy, key)
	}
	if len(strategy) > 0 {
		stash["updateStrategy"] = strategy
	}

	moreThanName := func(attribute any) bool { o, _ := attribute.(object); return len(o) > 1 }
	if attributes := awareness(spec); len(attributes) > 0 && (restartsBy || slices.ContainsFunc(attributes, moreThanName)) {
		stash["allocationAwareness"] = object{"attributes": slices.Clone(attributes)}
	}

	for _, item := range items(spec, "nodeSets") {
		set, _ := item.(object)
		entry := object{"name": nameOf(set)}
		// Having both is invalid, but may be stored. This tells it from a count that a client adds.
		if count, counted := set["count"]; move(set, entry, "scaling") && counted {
			entry["count"] = count
		}
		if move(set, entry, "autoGrow"); len(entry) > 1 {
			stash["nodeSets"] = append(items(stash, "nodeSets"), entry)
		}
	}
	return stash
}

// restore is the inverse of extract, except where the client has edited what an entry belongs to.
func restore(spec, stash object) {
	if spec == nil {
		return
	}
	for _, key := range onlyInV1 {
		move(stash, spec, key)
	}

	attributes := awareness(spec)
	for i, attribute := range attributes {
		if entry := named(awareness(stash), nameOf(attribute)); entry != nil {
			attributes[i] = entry
		}
	}

	strategy := object{}
	for _, key := range strategyOnlyInV1 {
		move(child(stash, "updateStrategy"), strategy, key)
	}
	if by, ok := child(stash, "updateStrategy")["restartBy"].(string); ok {
		// It goes with its attribute: otherwise the removal is refused over a field that the client cannot see.
		if removed := named(awareness(stash), by) != nil && named(attributes, by) == nil; !removed {
			strategy["restartBy"] = by
		}
	}
	if len(strategy) > 0 {
		maps.Copy(strategy, child(spec, "updateStrategy"))
		spec["updateStrategy"] = strategy
	}

	for _, item := range items(spec, "nodeSets") {
		set, ok := item.(object)
		if !ok {
			continue
		}
		entry := named(items(stash, "nodeSets"), nameOf(set))
		move(entry, set, "autoGrow")
		if equality.Semantic.DeepEqual(set["count"], entry["count"]) {
			move(entry, set, "scaling")
		}
	}
}

func move(from, to object, key string) bool {
	value, ok := from[key]
	if ok {
		to[key] = value
		delete(from, key)
	}
	return ok
}

func putStash(es *unstructured.Unstructured, stash object) {
	// One that was copied onto a v1 object must not take effect on the way back.
	removeAnnotation(es)
	if len(stash) == 0 {
		return
	}
	text, _ := json.Marshal(stash) // It came from JSON.
	annotations := map[string]string{AnnotationV1Fields: string(text)}
	maps.Copy(annotations, es.GetAnnotations())
	if validation.ValidateAnnotationsSize(annotations) != nil {
		child(es.Object, "spec")[overflowField] = string(text)
		return
	}
	es.SetAnnotations(annotations)
}

// takeStash removes the stash from es. One that does not parse stays behind as the annotation, where
// admission sees it and refuses the write: conversion itself must take whatever is stored.
func takeStash(es *unstructured.Unstructured) object {
	spec := child(es.Object, "spec")
	text, found := es.GetAnnotations()[AnnotationV1Fields]
	if overflow, ok := spec[overflowField].(string); ok {
		text, found = overflow, true
		delete(spec, overflowField)
	}
	if !found {
		return nil
	}

	// No schema has checked the stash, so the Go type does.
	var stash object
	if json.Unmarshal([]byte(text), &v1.ElasticsearchSpec{}) == nil && json.Unmarshal([]byte(text), &stash) == nil {
		removeAnnotation(es)
		return stash
	}
	annotations := map[string]string{AnnotationV1Fields: "unreadable"}
	maps.Copy(annotations, es.GetAnnotations())
	if validation.ValidateAnnotationsSize(annotations) == nil {
		es.SetAnnotations(annotations)
	}
	return nil
}

// UnreadStash is the error for a v1 object that still has the annotation: the fields in it would be lost.
func UnreadStash() *field.Error {
	return field.Forbidden(field.NewPath("metadata", "annotations").Key(AnnotationV1Fields),
		"is damaged, or was copied to a v1 manifest: read the object again, or edit it as shardwright.io/v1 without this annotation")
}

func removeAnnotation(es *unstructured.Unstructured) {
	metadata := child(es.Object, "metadata")
	annotations := child(metadata, "annotations")
	delete(annotations, AnnotationV1Fields)
	if len(annotations) == 0 {
		delete(metadata, "annotations")
	}
}
