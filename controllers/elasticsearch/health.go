package elasticsearch

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/kube/clip"
	"github.com/shardwright/shardwright/internal/kube/conditions"
	"github.com/shardwright/shardwright/internal/orchestrate"
	"github.com/shardwright/shardwright/internal/plan/explain"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// This file sets the conditions about shards and disks. They hold no decision, so the planner never sees them,
// and a cluster that is yellow or short of space is still polled as one at rest.

// describeShards sets the condition ShardsAssigned.
func describeShards(es *v1.Elasticsearch, outcome *orchestrate.Outcome) {
	switch o := outcome.Observation; {
	case o.ES == nil:
		if meta.FindStatusCondition(es.Status.Conditions, v1.ConditionShardsAssigned) != nil {
			meta.SetStatusCondition(&es.Status.Conditions, metav1.Condition{
				Type: v1.ConditionShardsAssigned, Status: metav1.ConditionUnknown, ObservedGeneration: es.Generation,
				Reason: v1.ReasonUnreachable, Message: "the state of the shards is not known, because no elected master answers",
			})
		}
	case o.ES.Health == v1.HealthGreen:
		setHealthy(es, v1.ConditionShardsAssigned, "every shard copy is active")
	default:
		setUnhealthy(es, v1.ConditionShardsAssigned, explain.Shards(model.Read(o), rolling(outcome)))
	}
}

// rolling reports whether the operator is stopping or starting nodes itself, or is between two restarts of a roll.
func rolling(outcome *orchestrate.Outcome) bool {
	next, o := &outcome.Plan, outcome.Observation
	if next.Ledger != nil && slices.ContainsFunc(next.Ledger.Changes, func(c v1.Change) bool { return c.Stage != v1.StageDraining }) {
		return true
	}
	if next.AtRest() || !o.Desired.AllowsChanges() || slices.ContainsFunc(next.Waits, explain.Wait.Stalls) {
		return false
	}
	c := model.Read(o)
	return c.Any(func(n *model.Node) bool { return n.Staying() && n.Pod != nil && !n.RunsDesiredTemplate() })
}

// describeDisks sets the condition DisksHealthy, which stays as it was while the disks cannot be read.
// It returns the wait that keeps a cluster from being ready while it refuses writes, if there is one.
func describeDisks(es *v1.Elasticsearch, outcome *orchestrate.Outcome) []v1.Wait {
	cluster := outcome.Observation.ES
	if cluster == nil {
		return nil
	}
	wasFull := falseReason(&es.Status, v1.ConditionDisksHealthy) == v1.ReasonDiskFull
	found := explain.Watermarks(cluster, wasFull)
	switch {
	case found.Reason != "":
		setUnhealthy(es, v1.ConditionDisksHealthy, found)
	case len(cluster.Disks) > 0:
		setHealthy(es, v1.ConditionDisksHealthy, "no disk is past a watermark")
	case wasFull:
		meta.RemoveStatusCondition(&es.Status.Conditions, v1.ConditionDisksHealthy) // No index is blocked any more, and nothing else is known.
	}
	if found.Reason != v1.ReasonDiskFull {
		return nil
	}
	if slices.ContainsFunc(outcome.Plan.Waits, func(w explain.Wait) bool { return w.Reason == v1.ReasonVolumeResizing }) {
		found.Remedy = "" // A volume is growing, which may be all that it takes.
	}
	return []v1.Wait{found}
}

func setHealthy(es *v1.Elasticsearch, kind, message string) {
	conditions.Set(&es.Status.Conditions, es.Generation, kind, conditions.Condition{True: true, Reason: v1.ReasonReady, Message: message})
}

func setUnhealthy(es *v1.Elasticsearch, kind string, found v1.Wait) {
	found.Message = clip.To(maxMessage, found.Message)
	conditions.Set(&es.Status.Conditions, es.Generation, kind, conditions.Condition{Reason: found.Reason, Message: found.String()})
}

// falseReason is the reason of a condition that is false. It is empty for any other.
func falseReason(status *v1.ElasticsearchStatus, kind string) string {
	if c := meta.FindStatusCondition(status.Conditions, kind); c != nil && c.Status == metav1.ConditionFalse {
		return c.Reason
	}
	return ""
}

// alarms has, for each condition, the reasons that are worth a warning, the least serious first.
var alarms = []struct {
	condition string
	reasons   []string
}{
	{v1.ConditionShardsAssigned, []string{v1.ReasonHealthYellow, v1.ReasonHealthRed}},
	{v1.ConditionDisksHealthy, []string{v1.ReasonDiskLowWatermark, v1.ReasonDiskHighWatermark, v1.ReasonDiskFull}},
	{v1.ConditionMastersSpread, []string{v1.ReasonMastersConcentrated}},
}

// newAlarms warns of each of those conditions that has become worse.
func newAlarms(before, now *v1.ElasticsearchStatus) (notices []model.Notice) {
	for _, alarm := range alarms {
		if slices.Index(alarm.reasons, falseReason(now, alarm.condition)) > slices.Index(alarm.reasons, falseReason(before, alarm.condition)) {
			c := meta.FindStatusCondition(now.Conditions, alarm.condition)
			notices = append(notices, model.Notice{Warning: true, Reason: c.Reason, Message: c.Message})
		}
	}
	return notices
}
