package check

import (
	"github.com/shardwright/shardwright/internal/plan/model"
)

// MayApplyTemplate lists all that keeps a set from the template that the spec asks for. Once its trial is over,
// an evicted pod gets it at once, so it has to be safe for every pod of the set.
func MayApplyTemplate(c *model.Cluster, set *model.Set) (holds []*model.Hold) {
	var version *model.Hold
	if set.Version() != c.Desired.Version || c.Desired.Version.Less(c.HighestVersion()) {
		version = MayRunVersion(c, set)
	}
	for _, hold := range [...]*model.Hold{version, mayChangeRoles(c, set), awarenessOff(c, set)} {
		if hold != nil {
			hold.HeldTemplate = set.Name
			holds = append(holds, hold)
		}
	}
	return holds
}
