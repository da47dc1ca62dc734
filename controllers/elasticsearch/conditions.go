package elasticsearch

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/kube/conditions"
	"github.com/shardwright/shardwright/internal/orchestrate"
)

// Status keeps the first few waits, cut to a length that a terminal can show.
const (
	maxWaits   = 12
	maxMessage = 1500
)

// setPhaseAndConditions translates the waits into the phase and the conditions.
func setPhaseAndConditions(es *v1.Elasticsearch, waits []v1.Wait, outcome *orchestrate.Outcome) {
	slices.SortStableFunc(waits, func(a, b v1.Wait) int { return stallsFirst(a) - stallsFirst(b) })
	waits = conditions.Limit(slices.Compact(waits), maxWaits, maxMessage)

	status, next := &es.Status, &outcome.Plan
	status.ObservedGeneration, status.Waits, status.Progress = es.Generation, waits, nil
	status.Rollout = next.Rollout
	status.Phase = phaseOf(es, waits, outcome)
	if len(waits) == 0 {
		conditions.Ready(fmt.Sprintf("all %d nodes have joined the cluster and match the spec%s", status.AvailableNodes, shardsNote(status, ""))).Write(&status.Conditions, es.Generation)
		return
	}
	if next.Progress.TotalNodes > 0 {
		status.Progress = new(next.Progress)
	}
	summarize(waits, shardsNote(status, waits[0].Reason), es.Spec.Paused).Write(&status.Conditions, es.Generation)
}

// shardsNote is what the message of Ready adds about unassigned shards, unless Ready has their reason already.
func shardsNote(status *v1.ElasticsearchStatus, readyReason string) string {
	reason := falseReason(status, v1.ConditionShardsAssigned)
	if reason == "" || reason == readyReason || (reason == v1.ReasonRecovering && readyReason != "") {
		return ""
	}
	message := meta.FindStatusCondition(status.Conditions, v1.ConditionShardsAssigned).Message
	return ". " + strings.ToUpper(message[:1]) + message[1:]
}

// summarize adds to the usual conditions what only a cluster has: a count of its other waits, a note on its shards, and a pause.
func summarize(waits []v1.Wait, note string, paused bool) conditions.Summary {
	s := conditions.FromWaits(waits)
	if len(waits) > 1 {
		s.Ready.Message += fmt.Sprintf(" (and %d more in status.waits)", len(waits)-1)
	}
	s.Reconciling.True, s.Reconciling.Message = s.Reconciling.True && !paused, s.Ready.Message
	if s.Stalled.True {
		s.Stalled.Message = s.Ready.Message
	} else {
		s.Stalled.Reason = v1.ReasonApplying
	}
	s.Ready.Message += note
	return s
}

func stallsFirst(w v1.Wait) int {
	if w.Stalls() {
		return 0
	}
	return 1
}

func phaseOf(es *v1.Elasticsearch, waits []v1.Wait, outcome *orchestrate.Outcome) v1.Phase {
	switch {
	case len(waits) > 0 && waits[0].Reason == v1.ReasonInvalid:
		return v1.PhaseInvalid
	case es.Spec.Paused:
		return v1.PhasePaused
	case len(waits) == 0:
		return v1.PhaseReady
	case waits[0].Stalls():
		return v1.PhaseStalled
	case es.Status.Health == v1.HealthRed && !rolling(outcome):
		return v1.PhaseDegraded
	case outcome.Plan.Progress.ShardsLeft > 0:
		return v1.PhaseMigratingData
	}
	return v1.PhaseApplyingChanges
}
