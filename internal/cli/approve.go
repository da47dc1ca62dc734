package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	v1 "github.com/shardwright/shardwright/api/v1"
)

func newApprove(k *kube) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "approve NAME",
		Short:   "Let a change go on after its canary, or have one that has failed tried again",
		Example: "  kubectl es status logs\n  kubectl es approve logs",
	}
	return steering(k, cmd, func(es *v1.Elasticsearch) (edit, error) {
		rollout := es.Status.Rollout
		switch {
		case es.Status.ObservedGeneration < es.Generation:
			return edit{}, fmt.Errorf("the operator has not seen the latest spec of %s, so the status may be about an earlier change: "+
				"try again in a moment. If this lasts, check that the operator is running", es.Name)
		case rollout.Approve == "":
			return edit{}, fmt.Errorf("no change of %s awaits approval%s", es.Name, insteadOfApproval(rollout))
		}
		patch := map[string]any{"metadata": map[string]any{"annotations": map[string]string{v1.AnnotationApprove: rollout.Approve}}}
		return edit{clustersResource, es.Name, patch, describeApproval(es)}, nil
	})
}

// insteadOfApproval ends the sentence that says that there is nothing to approve.
func insteadOfApproval(rollout v1.RolloutStatus) string {
	switch {
	case rollout.SoakEnds != nil:
		return ": its canary soaks until " + upcoming(rollout.SoakEnds.Time)
	case rollout.NextWindow != nil:
		return ": it waits for the window that opens on " + upcoming(rollout.NextWindow.Time)
	}
	return ": kubectl es status shows what the cluster is doing"
}

func describeApproval(es *v1.Elasticsearch) string {
	waits := es.Status.Waits
	text := fmt.Sprintf("change %s of %s is approved", es.Status.Rollout.Approve, es.Name)
	wait, found := failedTrial(waits)
	if found {
		text += " for another try"
	} else {
		wait, found = waitFor(waits, v1.ReasonAwaitingApproval)
	}
	if es.Spec.Paused {
		text += ", and goes on once the cluster is resumed"
	}
	if found {
		text += ". The status said: " + wait.Message
	}
	return text
}

func failedTrial(waits []v1.Wait) (v1.Wait, bool) { return waitFor(waits, v1.ReasonTrialFailed) }

func waitFor(waits []v1.Wait, reason string) (v1.Wait, bool) {
	if i := slices.IndexFunc(waits, func(w v1.Wait) bool { return w.Reason == reason }); i >= 0 {
		return waits[i], true
	}
	return v1.Wait{}, false
}
