package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// LastGood is the last template of a set that gave a joined, ready node. The StatefulSet keeps it while a
// new template is on trial, so that a pod that is lost comes back as it was.
type LastGood struct {
	// Revision is a digest of the whole template.
	Revision string `json:"revision"`
	// Template lacks the parts that are the same in the new template, because they can be large.
	Template NodeTemplate `json:"template"`
	// SameConfig is true if the config is that of the new template.
	SameConfig bool `json:"sameConfig,omitempty"`
	// SamePodTemplate is true if the pod template is that of the new template.
	SamePodTemplate bool `json:"samePodTemplate,omitempty"`
	// HandingOver is true for the moment in which the StatefulSet has the new template, to make the pods that try it.
	HandingOver bool `json:"handingOver,omitempty"`
}

// NewLastGood keeps a template for as long as next is on trial.
func NewLastGood(revision string, good, next NodeTemplate) *LastGood {
	kept := &LastGood{Revision: revision, Template: good, SameConfig: good.Config == next.Config, SamePodTemplate: good.PodTemplate == next.PodTemplate}
	if kept.SameConfig {
		kept.Template.Config = ""
	}
	if kept.SamePodTemplate {
		kept.Template.PodTemplate = ""
	}
	return kept
}

// OnLastGood is the grant with the last good template in place of the one on trial, if there is one.
func (g *Grant) OnLastGood() Grant {
	back := *g
	if kept := g.LastGood; kept != nil {
		back.Revision, back.Template, back.LastGood = kept.Revision, kept.Template, nil
		if kept.SameConfig {
			back.Template.Config = g.Template.Config
		}
		if kept.SamePodTemplate {
			back.Template.PodTemplate = g.Template.PodTemplate
		}
	}
	return back
}

// ForPods is the grant with the one template from which the StatefulSet is to make pods just now.
func (g *Grant) ForPods() Grant {
	if g.LastGood == nil || !g.LastGood.HandingOver {
		return g.OnLastGood()
	}
	handed := *g
	handed.LastGood = nil
	return handed
}

// Trial is the state of a set's template that has yet to give a joined, ready node, or whose canary is not over.
type Trial struct {
	// Attempt is the ledger's sequence when the trial began, failed or was begun again. An approval names it.
	Attempt int64 `json:"attempt"`
	// OfVolumes is true if the template has proved itself, and it is the set's new volumes that have a canary.
	OfVolumes bool `json:"ofVolumes,omitempty"`
	// Nodes have been given the template.
	Nodes []TrialNode `json:"nodes,omitempty"`
	// Canary is the first of them that was seen to be a ready member.
	Canary *CanaryPod `json:"canary,omitempty"`
	// Failure says why the trial has stopped, where the pods no longer show that.
	Failure *TrialFailure `json:"failure,omitempty"`
}

// TrialFailure is why a trial has stopped.
type TrialFailure struct {
	// Reason is that of the stall.
	Reason string `json:"reason"`
	// Message gives the cause.
	Message string `json:"message"`
}

// TrialNode is a node that has been given a template on trial. One that was stopped for the trial stays listed until it serves again.
type TrialNode struct {
	// Name is the name of the node and of its pod.
	Name string `json:"name"`
	// WasDown is the reason for which it was down on the last good template, if it was. Such a node cannot show
	// that the new template is bad by failing in the same way.
	WasDown string `json:"wasDown,omitempty"`
}

// CanaryPod is a pod that has joined and become ready on a template on trial.
type CanaryPod struct {
	// Node is the name of the node and of its pod.
	Node string `json:"node"`
	// PodUID is the pod.
	PodUID types.UID `json:"podUID"`
	// Since is when its soak began.
	Since metav1.Time `json:"since"`
	// Restarts is how often its containers had restarted by then.
	Restarts int32 `json:"restarts,omitempty"`
}

// UpgradeAttempt is a node that has started on a version on which no node had joined, and has not joined since.
type UpgradeAttempt struct {
	// Node is the name of the node and of its pod.
	Node string `json:"node"`
	// Version may have upgraded its disk.
	Version string `json:"version"`
	// Started is whether that version has been seen to run there, and has not merely been handed to the node.
	// +optional
	Started bool `json:"started,omitempty"`
}
