package plantest

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/spec/schedule"
)

// This file has the states of a template on trial.

// Try grants a set the template that the spec asks for, on trial. Its StatefulSet keeps the one that it had.
func (f *Fixture) Try(set string) *Fixture {
	g := f.grant(set)
	good := g.OnLastGood()
	f.Grant(set)
	g.LastGood, g.Trial = v1.NewLastGood(good.Revision, good.Template, g.Template), &v1.Trial{Attempt: f.Ledger.Sequence}
	f.sync(set)
	return f
}

// Choose enters a node in its set's trial. Replace, Pending and CannotPull then give it the template.
func (f *Fixture) Choose(node, wasDown string) *Fixture {
	trial := f.grant(setOf(node)).Trial
	trial.Nodes = append(trial.Nodes, v1.TrialNode{Name: Name(node), WasDown: wasDown})
	return f
}

// HandOver has a set's StatefulSet make pods from the template on trial.
func (f *Fixture) HandOver(set string) *Fixture {
	f.grant(set).LastGood.HandingOver = true
	f.sync(set)
	return f
}

// Soak makes a node the canary of its set, from now on.
func (f *Fixture) Soak(node string) *Fixture {
	f.Choose(node, "").Replace(node)
	f.grant(setOf(node)).Trial.Canary = &v1.CanaryPod{Node: Name(node), PodUID: f.pod(node).UID, Since: metav1.NewTime(f.Now)}
	return f
}

// FailTrial records that a set's canary has failed.
func (f *Fixture) FailTrial(set string) *Fixture {
	f.grant(set).Trial.Failure = &v1.TrialFailure{Reason: v1.ReasonTrialFailed, Message: "the canary failed"}
	return f
}

// Refuse has a set's NodeSet report that Kubernetes refuses its StatefulSet or its pods.
func (f *Fixture) Refuse(set string) *Fixture {
	nodeSet := f.NodeSets[set]
	nodeSet.Holds, nodeSet.HoldsAreCurrent = []model.Hold{*model.Wait(v1.ReasonPodRefused, "a quota is exceeded").Need(model.Person, "Raise it")}, true
	f.NodeSets[set] = nodeSet
	return f
}

// Evict gives a node a new pod of the template that it had, for which there is no host yet.
func (f *Fixture) Evict(node string) *Fixture {
	pod := f.Stop(node).pod(node)
	pod.UID, pod.Started, pod.Problem = pod.UID+"+", false, model.Wait(v1.ReasonUnschedulable, "there is no host yet")
	return f
}

// WantApproval has the spec ask for a canary that a person approves.
func (f *Fixture) WantApproval() *Fixture {
	f.Desired.Canary.Manual = true
	return f
}

// WindowClosed has the spec ask for a window that opens in some days.
func (f *Fixture) WindowClosed() *Fixture {
	saturday, _ := schedule.ParseCron("0 2 * * SAT", time.UTC) // It is a valid expression.
	f.Desired.Windows = schedule.Windows{{Start: saturday, Duration: time.Hour}}
	return f
}
