package desired

import (
	"fmt"

	"k8s.io/utils/ptr"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/spec/schedule"
)

// DefaultGrowthPercent is well below Elasticsearch's low watermark of 85%, so that a volume has time to grow.
const DefaultGrowthPercent = 75

// AutoGrow says when a set's data volumes grow, and how far.
type AutoGrow struct {
	AtPercent, MaxBytes int64
	// MaxNodes is scaling.max, or zero for a set with a count.
	MaxNodes int32
}

// readVolumePolicies takes in autoGrow and replaceLostNodes, for a cluster whose sets have been resolved.
func (c *Cluster) readVolumePolicies(spec *v1.ElasticsearchSpec) error {
	for i := range spec.NodeSets {
		if set := &spec.NodeSets[i]; set.AutoGrow != nil {
			c.Sets[i].AutoGrow = &AutoGrow{
				AtPercent: int64(ptr.Deref(set.AutoGrow.AtPercent, DefaultGrowthPercent)),
				MaxBytes:  set.AutoGrow.MaxSize.Value(),
				MaxNodes:  ptr.Deref(set.Scaling, v1.Scaling{}).Max,
			}
		}
	}
	if spec.ReplaceLostNodes == nil {
		return nil
	}
	after, err := schedule.ParseDuration(spec.ReplaceLostNodes.After)
	if err != nil {
		return fmt.Errorf("spec.replaceLostNodes.after: %w", err)
	}
	c.ReplaceLostAfter = &after
	return nil
}
