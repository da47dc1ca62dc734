package preview

import (
	"fmt"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// passGate does what a plan at rest is waiting for: it approves a canary, or moves the clock to the end of a
// soak or to the next window. It reports whether there was any such thing. A failed trial is left as a stall.
func (w *idealWorld) passGate(next *plan.Plan) bool {
	c, rollout := model.Read(&w.Observation), next.Rollout
	var canaries []string
	for _, set := range c.Sets() {
		if canary := set.Trial().Canary; canary != nil && !set.Superseded() {
			canaries = append(canaries, canary.Node)
		}
	}
	switch {
	case rollout.SoakEnds != nil:
		soak := rollout.SoakEnds.Sub(w.Now).Round(time.Second)
		w.steps = append(w.steps, ForecastStep{Action: ActionSoak, Nodes: canaries, Detail: fmt.Sprint("for ", soak)})
		w.Now = rollout.SoakEnds.Time
	case rollout.Approve != "" && len(canaries) > 0 && rollout.Approve != w.Desired.Overrides.Approve:
		w.steps = append(w.steps, ForecastStep{Action: ActionAwaitApproval, Nodes: canaries, Detail: "with kubectl es approve " + w.es.Name})
		w.Desired.Overrides.Approve = rollout.Approve
	case rollout.NextWindow != nil:
		opening := "until " + rollout.NextWindow.UTC().Format(time.RFC3339)
		w.steps = append(w.steps, ForecastStep{Action: ActionAwaitWindow, Nodes: model.Names(c.Filter(stillToRestart)), Detail: opening})
		w.Now = rollout.NextWindow.Time
	default:
		return false
	}
	return true
}

// pause says that the steps are those of a cluster that has been resumed.
func (w *idealWorld) pause() []v1.Wait {
	if !w.es.Spec.Paused || len(w.steps) == 0 {
		return nil
	}
	return []v1.Wait{{Reason: v1.ReasonPaused, Message: "the cluster is paused, so none of this begins until spec.paused is false"}}
}

func stillToRestart(n *model.Node) bool {
	return n.Staying() && (!n.RunsDesiredTemplate() || n.VolumesOutdated())
}

// recallTrials gives the pods that are down on a template on trial, and the canaries, what the ledger knows of them.
func (w *idealWorld) recallTrials() {
	for _, n := range model.Read(&w.Observation).Nodes() {
		if n.Pod == nil {
			continue
		}
		down, canary := w.down[n.Pod.UID], n.Set.Trial().Canary
		if down && n.TrialEntry() != nil {
			n.Pod.Revision, n.Pod.Version = n.Set.Revision(), n.Set.Version()
		}
		if !n.Outdated() {
			n.Pod.Roles = n.Set.Roles()
		}
		if !down && canary != nil && canary.Node == n.Name {
			n.Pod.UID, n.Pod.Restarts = canary.PodUID, canary.Restarts
		}
	}
}
