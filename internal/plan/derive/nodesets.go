package derive

import (
	"maps"
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// nodeSets copies each grant to its NodeSet.
func (r *Result) nodeSets(c *model.Cluster) {
	for _, set := range c.Sets() {
		grant := set.Grant()
		replicas, scaled := nodeSetReplicas(c, set)
		switch have, exists := c.NodeSets[set.Name]; {
		case have.Terminating:
			r.hold(model.Wait(v1.ReasonApplying, "the NodeSet of %q is being deleted, and will be made again", set.Name))
		case !exists || have.Stale || have.Replicas != replicas || have.Scaled != scaled || !have.Grant.Equal(&grant.Grant):
			r.do(model.WriteNodeSet{Grant: grant, Replicas: replicas, Scaled: scaled})
		}
	}
}

// nodeSetReplicas is a NodeSet's spec.replicas, and whether that belongs to the user or an autoscaler.
func nodeSetReplicas(c *model.Cluster, set *model.Set) (replicas int32, scaled bool) {
	if set.Desired != nil {
		replicas, scaled = set.SpecSize(), set.Desired.Scaled
	}
	switch have, exists := c.NodeSets[set.Name]; {
	case exists && (!c.Desired.AllowsChanges() || (scaled && have.Scaled)):
		return have.Replicas, have.Scaled
	case c.Rebuilt() && scaled && set.Size() > replicas:
		// The desired size was worked out before the ledger was rebuilt, and is the set's minimum. The next
		// plan hands the set over to its autoscaler at the size that its claims have shown.
		return set.Size(), false
	}
	return replicas, scaled
}

// removedSets deletes what is left of the sets that are no longer in the ledger.
func (r *Result) removedSets(c *model.Cluster) {
	var left []string
	for _, observed := range [...]func(func(string) bool){maps.Keys(c.NodeSets), maps.Keys(c.StatefulSets)} {
		for set := range observed {
			if c.Set(set) == nil && !slices.Contains(left, set) && !c.HasPods(set) && c.StatefulSets[set].Replicas == 0 {
				left = append(left, set)
			}
		}
	}
	slices.Sort(left)
	for _, set := range left {
		r.do(model.RemoveSet{Set: set})
	}
}
