package elasticsearch

import (
	"slices"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// patience is how long a wait may stay exactly as it is before a person is told to look. That only
// changes the status: the planner goes on waiting.
const patience = 10 * time.Minute

const (
	seeNodeLog = "Read the node's log, and check that it resolves the masters' Service and reaches them on port 9300"
	seeExplain = "Ask GET /_cluster/allocation/explain what keeps a shard unassigned"
)

// overdueRemedies has the waits that can be a cause of their own, as opposed to following from another.
var overdueRemedies = map[string]string{
	v1.ReasonNodeStarting:  seeNodeLog,
	v1.ReasonMasterJoining: seeNodeLog,
	v1.ReasonBootstrapping: "Read the masters' logs, and check that they reach each other on port 9300 and that the operator reaches them on port 9200. " +
		"To start over with fewer masters, lower their count and set the annotation " + v1.AnnotationNewCluster + "=unknown",
	v1.ReasonNoMaster:       "Get a majority of the masters running, and check that they reach each other on port 9300",
	v1.ReasonUnreachable:    "Check the nodes' logs, and that no network policy keeps the operator from port 9200 on the pods",
	v1.ReasonHealthRed:      seeExplain,
	v1.ReasonRoleChange:     seeExplain,
	v1.ReasonMasterLeaving:  "Read the elected master's log for what keeps the voting configuration from changing",
	v1.ReasonNodeLeaving:    "Describe the pod and its claims, to see what holds them",
	v1.ReasonVolumeResizing: "Describe the claim, to see what its storage driver reports",
	v1.ReasonWriteFailed:    "Read the operator's log",
}

// losePatience turns the waits that have lasted too long into stalls. One that was reported as a stall
// stays one, so that a new operator process does not start counting again.
func (s *session) losePatience(waits, reported []v1.Wait, now time.Time) []v1.Wait {
	last := s.since
	s.since = nil
	for i, w := range waits {
		remedy := overdueRemedies[w.Reason]
		if w.Stalls() || remedy == "" {
			continue
		}
		since, seen := last[w]
		if !seen {
			since = now
		}
		if s.since == nil {
			s.since = map[v1.Wait]time.Time{}
		}
		s.since[w] = since
		if w.Remedy = remedy; now.Sub(since) >= patience || slices.Contains(reported, w) {
			waits[i] = w
		}
	}
	return waits
}
