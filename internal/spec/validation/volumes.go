package validation

import (
	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/spec/schedule"
)

// lowWatermarkPercent is where Elasticsearch stops giving a node shards, unless it is told otherwise.
const lowWatermarkPercent = 85

func (c *check) autoGrow(s *set, claims []v1.ClaimTemplate) {
	grow, path := s.AutoGrow, s.path.Child("autoGrow")
	if grow == nil {
		return
	}
	switch at := grow.AtPercent; {
	case at == nil:
	case *at < 1 || *at > 99:
		c.refuse(path.Child("atPercent"), "must be from 1 to 99: write how full a disk may get, such as 75")
	case *at >= lowWatermarkPercent:
		c.warn(path.Child("atPercent"), "by default Elasticsearch stops giving a node shards at %d%%, which is before its volume would grow: write a lower number, such as 75", lowWatermarkPercent)
	}
	if s.rolesKnown && !s.roles.HoldsShards() {
		c.refuse(path, "is only for nodes that hold shards, and this set has no data role, or only data_frozen, whose cache fills any disk: remove it")
	}
	i := indexOfClaim(claims, v1.DataVolume)
	if i < 0 {
		c.refuse(path, "grows the claim %s, and this set keeps its data in a volume of its podTemplate: remove one of the two", v1.DataVolume)
	} else if size := claims[i].Spec.Resources.Requests.Storage(); grow.MaxSize.Cmp(*size) < 0 {
		c.refuse(path.Child("maxSize"), "is below the data claim's size of %s: write at least that, with its unit", size)
	}
}

func (c *check) replaceLostNodes() {
	if policy := c.spec.ReplaceLostNodes; policy != nil {
		if _, err := schedule.ParseDuration(policy.After); err != nil {
			c.refuse(specPath.Child("replaceLostNodes", "after"), "%v", err)
		}
	}
}
