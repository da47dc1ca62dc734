package desired

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
)

// Granted is a cluster that wants what the ledger has already granted. It stands in for a spec that
// cannot be used, so that the running nodes can be observed without being touched.
func Granted(es *v1.Elasticsearch) *Cluster {
	c := policies(es)
	c.Unusable = true
	c.RestartBy = ""
	_ = c.readRollout(&es.Spec.UpdateStrategy) // Validation reports what cannot be read.
	for _, seen := range es.Status.Awareness {
		if seen.Attribute != v1.AttributeHost && !steers(c.Awareness, seen.Attribute) {
			c.Awareness = append(c.Awareness, Awareness{Name: seen.Attribute})
		}
	}
	if es.Status.Orchestration == nil {
		return c
	}
	for _, grant := range es.Status.Orchestration.DeepCopy().Sets {
		if version := esversion.Of(grant.Template.Version); c.Version.Less(version) {
			c.Version = version
		}
		c.Sets = append(c.Sets, Set{
			Name: grant.Name,
			Size: grant.Size,
			Scaled: slices.ContainsFunc(es.Spec.NodeSets, func(s v1.NodeSetSpecification) bool {
				return s.Name == grant.Name && s.Scaling != nil
			}),
			Revision: grant.Revision,
			Template: grant.Template,
			Claims:   grant.Claims,
		})
	}
	return c
}
