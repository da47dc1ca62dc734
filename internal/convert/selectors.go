package convert

import (
	"maps"
	"slices"
	"strings"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/esconfig"
	"github.com/shardwright/shardwright/internal/names"
)

const (
	eckLabelCluster = eckGroup + "/cluster-name"
	eckLabelSet     = eckGroup + "/statefulset-name"
	eckLabelRole    = eckGroup + "/node-"
	eckLabelType    = "common.k8s.elastic.co/type"
)

// sameLabel returns our name for a label of ECK's that has the same values.
func sameLabel(key string) (string, bool) {
	if role, ok := strings.CutPrefix(key, eckLabelRole); ok && slices.Contains(esconfig.AllRoles, role) {
		return v1.LabelRolePrefix + role, true
	}
	return v1.LabelCluster, key == eckLabelCluster
}

// rewriteSelectors makes Services, budgets, affinities and spread constraints select our pods.
// Left alone they would select nothing, and say nothing of it.
func (c *conversion) rewriteSelectors() {
	walk("spec", c.spec(), func(path string, value any) {
		o, _ := value.(object)
		switch {
		case path == "spec.http.service.spec.selector", strings.HasSuffix(path, ".matchLabels"):
			c.rewriteLabels(path, o)
		case strings.HasSuffix(path, ".fieldRef"):
			if ours, ok := sameLabel(subscript(text(o, "fieldPath"), "metadata.labels")); ok {
				o["fieldPath"] = "metadata.labels['" + ours + "']"
				c.note(Rewritten, path, "now reads %s", ours)
			}
		case strings.HasSuffix(path, ".selector"), strings.HasSuffix(path, ".labelSelector"):
			c.rewriteExpressions(path+".matchExpressions", o)
		}
	})
}

func (c *conversion) rewriteLabels(path string, labels object) {
	before := maps.Clone(labels)
	for key, value := range before {
		if ours, ok := sameLabel(key); ok {
			delete(labels, key)
			labels[ours] = value
		}
	}
	if set, ok := c.setOf(labels[eckLabelSet]); ok {
		delete(labels, eckLabelSet)
		labels[v1.LabelCluster], labels[v1.LabelNodeSet] = c.es.GetName(), set
	}
	// Only Elasticsearch pods have the cluster label.
	if labels[v1.LabelCluster] != nil && labels[eckLabelType] == "elasticsearch" {
		delete(labels, eckLabelType)
	}
	if keys := slices.Sorted(maps.Keys(labels)); !slices.Equal(keys, slices.Sorted(maps.Keys(before))) {
		c.note(Rewritten, path, "now selects by %s", strings.Join(keys, ", "))
	}
}

func (c *conversion) rewriteExpressions(path string, selector object) {
	for _, expression := range objects(selector, "matchExpressions") {
		key := text(expression, "key")
		ours, ok := sameLabel(key)
		if sets := c.setsOf(expression); key == eckLabelSet && sets != nil {
			ours, ok, expression["values"] = v1.LabelNodeSet, true, sets
			push(selector, "matchExpressions", object{"key": v1.LabelCluster, "operator": "In", "values": []any{c.es.GetName()}})
		}
		if ok {
			expression["key"] = ours
			c.note(Rewritten, path, "now selects by %s in place of %s", ours, key)
		}
	}
}

// setsOf returns the sets that an expression picks, or nil unless it picks only StatefulSets of this cluster.
func (c *conversion) setsOf(expression object) (sets []any) {
	values, _ := expression["values"].([]any)
	for _, value := range values {
		set, ok := c.setOf(value)
		if !ok || text(expression, "operator") != "In" {
			return nil
		}
		sets = append(sets, set)
	}
	return sets
}

func (c *conversion) setOf(statefulSet any) (string, bool) {
	name, _ := statefulSet.(string)
	return strings.CutPrefix(name, names.Set(c.es.GetName(), ""))
}

// subscript returns the key in a field path such as metadata.labels['key'], or "" if it is not of that map.
func subscript(fieldPath, of string) string {
	if key, ok := strings.CutPrefix(fieldPath, of+"['"); ok {
		return strings.TrimSuffix(key, "']")
	}
	return ""
}
