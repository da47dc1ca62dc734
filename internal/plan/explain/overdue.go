package explain

import (
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// StallTimeout is how long a wait that should end by itself may last before a person is told to look. That
// only changes the status: the planner goes on waiting.
const StallTimeout = 10 * time.Minute

const seeExplain = "Ask GET /_cluster/allocation/explain what keeps a shard unassigned"

// overdueRemedies has the waits that can be a cause of their own, as opposed to following from another.
var overdueRemedies = map[string]string{
	v1.ReasonNodeStarting:  model.SeeNodeLog,
	v1.ReasonMasterJoining: model.SeeNodeLog,
	v1.ReasonBootstrapping: "Read the masters' logs, and check that they reach each other on port 9300 and that the operator reaches them on port 9200. " +
		"To start over with fewer masters, lower their count and set the annotation " + v1.AnnotationNewCluster + "=unknown",
	v1.ReasonNoMaster:       "Get a majority of the masters running, and check that they reach each other on port 9300",
	v1.ReasonUnreachable:    "Check the nodes' logs, and that no network policy keeps the operator from port 9200 on the pods",
	v1.ReasonShardsUnknown:  "Read the elected master's log. If it is only slow, raise the operator's flag --elasticsearch-timeout. If the cluster has too many shards, delete or shrink indices",
	v1.ReasonHealthRed:      seeExplain,
	v1.ReasonMasterLeaving:  "Read the elected master's log for what keeps the voting configuration from changing",
	v1.ReasonNodeLeaving:    "Describe the pod and its claims, to see what keeps them from being deleted",
	v1.ReasonReplacing:      "Describe the pod and its claims, to see what they are waiting for, and read the node's log",
	v1.ReasonVolumeResizing: "Describe the claim, to see what its storage driver reports",
	v1.ReasonWriteFailed:    "Read the operator's log",
}

type timerKey struct{ reason, subject string }

// stallOverdue makes stalls of the waits that have lasted too long. On their first use the timers take over
// those that are stored, so that a new operator process does not start counting again.
func (t *Timers) stallOverdue(waits []Wait, stored []v1.Wait, now time.Time) (judged []Wait) {
	last := t.waiting
	t.waiting = map[timerKey]time.Time{}
	for _, w := range waits {
		if remedy := overdueRemedies[w.Reason]; remedy != "" && !w.Stalls() && !w.Untimed {
			key := timerKey{w.Reason, w.Subject}
			since, running := last[key]
			// The wait for a master changes its subject during a repair, which does not take back a stall that is shown.
			if (last == nil || w.Reason == v1.ReasonNoMaster) && allStalled(w.Reason, waits, stored) {
				since = now.Add(-StallTimeout)
			} else if !running {
				since = now
			}
			if t.waiting[key] = since; now.Sub(since) >= StallTimeout {
				w.Remedy = remedy
			}
		}
		judged = append(judged, w)
	}
	return judged
}

// allStalled reports whether the status has as many stalls of a reason as there are waits of it now. The
// status does not say what each is about, so with fewer it is not known which ones were overdue.
func allStalled(reason string, waits []Wait, stored []v1.Wait) bool {
	unmatched := 0
	for _, w := range waits {
		if w.Reason == reason {
			unmatched++
		}
	}
	for _, w := range stored {
		if w.Reason == reason && w.Stalls() {
			unmatched--
		}
	}
	return unmatched <= 0
}
