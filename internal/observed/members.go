package observed

import (
	"cmp"

	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// Member pairs a pod with the node that it runs.
type Member struct {
	Pod  *model.Pod
	Node *esstate.Member
}

// Version is the one that the node reports, or else its pod's.
func (m Member) Version() esversion.Version { return cmp.Or(m.Node.Version, m.Pod.Version) }

// Members lists the pods that are members, in an observation that has the elected master's answer.
func Members(o *model.Observation) (members []Member) {
	byName := make(map[string]*esstate.Member, len(o.ES.Members))
	for i := range o.ES.Members {
		byName[o.ES.Members[i].Name] = &o.ES.Members[i]
	}
	for i := range o.Pods {
		if node := byName[o.Pods[i].Name]; node != nil && node.PodUID == o.Pods[i].UID {
			members = append(members, Member{&o.Pods[i], node})
		}
	}
	return members
}

// LowestVersion is the version of the oldest member, or zero without one. It is the cluster's version in the status.
func LowestVersion(members []Member) (lowest esversion.Version) {
	for _, m := range members {
		if lowest.IsZero() || m.Version().Less(lowest) {
			lowest = m.Version()
		}
	}
	return lowest
}
