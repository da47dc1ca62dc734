package plantest

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// This file has the decisions that the operator has already recorded.

func (f *Fixture) grant(set string) *v1.SetGrant {
	return find(f.Ledger.Sets, "granted set "+set, func(g v1.SetGrant) bool { return g.Name == set })
}

// sync has a set's NodeSet and StatefulSet follow its grant.
func (f *Fixture) sync(set string) {
	g := f.grant(set)
	f.NodeSets[set] = model.NodeSet{Grant: g.Grant, Replicas: g.Size}
	f.StatefulSets[set] = model.StatefulSet{Sequence: g.Sequence, Replicas: g.Size, Revision: g.ForPods().Revision, Observed: true}
}

// Grant gives a set the template that the spec asks for. Its pods stay as they are, and so become outdated.
func (f *Fixture) Grant(set string) *Fixture {
	g, want := f.grant(set), f.desiredSet(set)
	g.Revision, g.Template = want.Revision, want.Template
	f.sync(set)
	return f
}

// Outdate grants a set a new template, so that all its pods are due for a restart.
func (f *Fixture) Outdate(set string) *Fixture { return f.WantRestart(set).Grant(set) }

// RollOut grants a set the template that the spec asks for, and replaces all its pods.
func (f *Fixture) RollOut(set string) *Fixture {
	for ordinal := range f.Grant(set).grant(set).Size {
		f.Replace(fmt.Sprintf("%s-%d", set, ordinal))
	}
	return f
}

// StatefulSetLags has a set's StatefulSet not yet follow its grant.
func (f *Fixture) StatefulSetLags(set string) *Fixture {
	f.grant(set).Sequence++
	return f
}

// Open opens a join, a restart or a demotion. Leave opens a leave.
func (f *Fixture) Open(kind v1.ChangeKind, node string) *Fixture {
	change := v1.Change{Kind: kind, Node: Name(node), Since: metav1.NewTime(f.Now), Master: Node(f.Cluster(), node).Master()}
	if kind == v1.ChangeRestart {
		change.PodUID = f.pod(node).UID
	}
	f.Ledger.Changes = append(f.Ledger.Changes, change)
	return f
}

// Leave has the spec drop a node and those above it, and takes that node's leave to a stage. From the stage
// Committed on, the node is no longer granted.
func (f *Fixture) Leave(node string, stage v1.Stage) *Fixture {
	set, ordinal := setOf(node), ordinalOf(node)
	f.WantSize(set, min(ordinal, f.desiredSet(set).Size)).Open(v1.ChangeLeave, node)
	f.Ledger.Changes[len(f.Ledger.Changes)-1].Stage = stage
	if stage == v1.StageCommitted || stage == v1.StageReleasing {
		f.grant(set).Size = ordinal
		f.sync(set)
	}
	return f
}

// Tell changes what starting nodes are told, both in the ledger and in the ConfigMap.
func (f *Fixture) Tell(edit func(*v1.Discovery)) *Fixture {
	edit(&f.Ledger.Discovery)
	f.Discovery = f.Ledger.Discovery.DeepCopy()
	return f
}

// DiscoveryLags has the discovery ConfigMap not yet follow the ledger.
func (f *Fixture) DiscoveryLags() *Fixture {
	f.Discovery = nil
	return f
}

// Bootstrapping makes the cluster one that has a bootstrap list, and has not been seen to form.
func (f *Fixture) Bootstrapping() *Fixture {
	f.ClusterUUID = ""
	for i := range f.Claims {
		f.Claims[i].Stamp = model.Stamp{}
	}
	return f.NoMaster().Tell(func(d *v1.Discovery) { d.InitialMasters = model.GrantedMasters(clusterName, f.Ledger) })
}

// NothingStarted has the ledger know of no version on which a node has started.
func (f *Fixture) NothingStarted() *Fixture {
	f.Ledger.HighestVersion = ""
	return f
}

func (f *Fixture) noteStarted(version esversion.Version) {
	if esversion.Of(f.Ledger.HighestVersion).Less(version) {
		f.Ledger.HighestVersion = version.String()
	}
}
