package elasticsearch

import (
	"cmp"
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/observed"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// describeMembers reports the elected master's view. Without one, the version stays as it was last seen.
func describeMembers(status *v1.ElasticsearchStatus, o *model.Observation) {
	status.Health, status.ElectedMaster, status.Nodes, status.AvailableNodes = v1.HealthUnknown, "", nil, 0
	if o.ES == nil {
		return
	}
	status.Health, status.ElectedMaster = o.ES.Health, o.ES.Master
	members := observed.Members(o)
	if lowest := observed.LowestVersion(members); !lowest.IsZero() {
		status.Version = lowest.String()
	}
	for _, m := range members {
		node := v1.NodeStatus{Name: m.Pod.Name, Version: m.Version().String(), Revision: m.Pod.Revision}
		for _, a := range o.Desired.Awareness {
			if value := m.Node.Attributes[a.Name]; value != "" {
				if node.Attributes == nil {
					node.Attributes = map[string]string{}
				}
				node.Attributes[a.Name] = value
			}
		}
		status.Nodes = append(status.Nodes, node)
	}
	status.AvailableNodes = int32(len(status.Nodes))
}

// describeAwareness counts the members per value of each awareness attribute.
func describeAwareness(es *v1.Elasticsearch, o *model.Observation) {
	if o.ES == nil {
		return
	}
	var counts []v1.AwarenessStatus
	members := observed.Members(o)
	for _, a := range o.Desired.Awareness {
		first := len(counts)
		of := func(value string) *v1.AwarenessStatus {
			i := slices.IndexFunc(counts[first:], func(c v1.AwarenessStatus) bool { return c.Value == value })
			if i < 0 {
				i, counts = len(counts)-first, append(counts, v1.AwarenessStatus{Attribute: a.Name, Value: value})
			}
			return &counts[first+i]
		}
		for _, value := range a.Forced {
			of(value)
		}
		for _, m := range members {
			if value := m.Node.Attributes[a.Name]; value != "" {
				count := of(value)
				count.Nodes++
				if m.Pod.Roles.Master() {
					count.Masters++
				}
			}
		}
		slices.SortFunc(counts[first:], func(a, b v1.AwarenessStatus) int { return cmp.Compare(a.Value, b.Value) })
	}
	es.Status.Awareness = counts
}
