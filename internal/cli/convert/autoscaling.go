package convert

import (
	"fmt"
	"slices"

	utiljson "k8s.io/apimachinery/pkg/util/json"
)

const (
	autoscalerKind    = "ElasticsearchAutoscaler.autoscaling.k8s.elastic.co"
	eckAutoscaling    = "elasticsearch.alpha.elastic.co/autoscaling-spec"
	autoscalingAdvice = "ECK's autoscaling stops. To resize a set with scaling by its load, add a HorizontalPodAutoscaler: see docs/tasks/resizing.md"
)

// setFields are the fields of a set in ECK.
var setFields = []string{"name", "config", "podTemplate", "volumeClaimTemplates", "resources", "zoneAwareness"}

// fillCount sizes a set without a count that no autoscaling policy covers, which ECK takes for 0.
func (c *conversion) fillCount(path string, set object) {
	for key := range set {
		// Besides count and scaling themselves, an unknown field may be a misspelt count.
		if !slices.Contains(setFields, key) {
			return
		}
	}
	set["count"] = int64(0)
	c.note(Warning, path+".count", "is missing, so it is now 0, as in ECK. If ECK's autoscaling sized this set, give it its present count, or scaling")
}

// applyAutoscaler writes the policies of an ElasticsearchAutoscaler into its cluster.
func (b *batch) applyAutoscaler(it *item) {
	cluster := b.cluster(it.es.GetNamespace(), text(child(it.spec(), "elasticsearchRef"), "name"))
	if cluster == nil || !cluster.isWholeCluster() {
		it.note(Warning, "", "its cluster is not in the input, and it has no effect on a converted one: convert the two together, so that the sets get scaling")
		return
	}
	it.absorbed, cluster.edited = true, true
	it.note(Warning, "", "%s", autoscalingAdvice)
	it.scaleSets("spec", it.spec(), &cluster.conversion)
	it.dropRest("spec", it.spec(), "elasticsearchRef", "policies")
	it.dropRest("spec.elasticsearchRef", child(it.spec(), "elasticsearchRef"), "name")
}

// applyAutoscalingAnnotation is applyAutoscaler for the annotation in which early releases of ECK keep the policies.
func (c *conversion) applyAutoscalingAnnotation() {
	var spec object
	// An annotation that cannot be read is reported as it is dropped.
	if utiljson.Unmarshal([]byte(text(child(c.es.Object, "metadata", "annotations"), eckAutoscaling)), &spec) == nil {
		c.scaleSets("metadata.annotations."+eckAutoscaling, spec, c)
	}
}

// scaleSets gives each policy's bounds to the sets that have exactly its roles.
func (c *conversion) scaleSets(path string, spec object, cluster *conversion) {
	for i, policy := range objects(spec, "policies") {
		at, roles := fmt.Sprintf("%s.policies[%d]", path, i), slices.Sorted(slices.Values(listItems(policy["roles"])))
		sets := slices.DeleteFunc(cluster.sets(), func(set object) bool { return !slices.Equal(cluster.rolesOf(set), roles) })
		resources := child(policy, "resources")
		least, _ := child(resources, "nodeCount")["min"].(int64)
		most, bounded := child(resources, "nodeCount")["max"].(int64)
		switch {
		case len(sets) == 0:
			c.note(Dropped, at, "no set has exactly its roles")
			continue
		case !bounded:
			c.note(Dropped, at, "it has no whole number in resources.nodeCount.max: give the sets scaling yourself")
			continue
		}
		// ECK's bounds are for all the sets together.
		for n, set := range sets {
			share := func(total int64) int64 { return (total + int64(len(sets)-1-n)) / int64(len(sets)) }
			c.scaleSet(at+".resources.nodeCount", set, cluster.rolesOf(set).Master(), share(least), share(most))
			if storage := child(resources, "storage"); storage != nil {
				c.growSet(at+".resources.storage", set, cluster.rolesOf(set), storage)
			}
		}
		if storage := takeObject(resources, "storage"); storage != nil {
			c.dropRest(at+".resources.storage", storage, "min", "max")
		}
		c.dropRest(at+".resources.nodeCount", child(resources, "nodeCount"), "min", "max")
		c.dropRest(at+".resources", resources, "nodeCount")
		c.dropRest(at, policy, "name", "roles", "resources")
	}
}

func (c *conversion) scaleSet(path string, set object, master bool, least, most int64) {
	count, _ := set["count"].(int64)
	if master {
		set["count"] = max(count, least)
		c.note(Dropped, path, "masters cannot have scaling, so the set %s has a count of %d", text(set, "name"), set["count"])
		return
	}
	// A set that has more than its share must not lose nodes by being converted.
	most = max(most, count)
	delete(set, "count")
	set["scaling"] = object{"min": least, "max": most}
	c.note(Rewritten, path, "the set %s now has scaling from %d to %d in place of a count", text(set, "name"), least, most)
}
