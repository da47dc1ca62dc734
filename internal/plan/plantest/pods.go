package plantest

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// This file has what happens to pods and claims. None of it moves a shard: Shard says where they are.

func (f *Fixture) pod(node string) *model.Pod {
	return find(f.Pods, "pod "+node, func(p model.Pod) bool { return p.Name == Name(node) })
}

func (f *Fixture) claim(node string) *model.Claim {
	return find(f.Claims, "claim of "+node, func(c model.Claim) bool { return c.Node == Name(node) })
}

func (f *Fixture) addNode(node string) {
	f.Pods = append(f.Pods, model.Pod{Name: Name(node), UID: types.UID(node)})
	f.AddClaim(node).Replace(node)
}

// makePod puts a pod that has not started yet, and has the granted template, in the place of a node's pod.
func (f *Fixture) makePod(node string) *model.Pod {
	pod, g := f.dropMember(node).pod(node), f.grant(setOf(node))
	*pod = model.Pod{
		Name: pod.Name, UID: pod.UID + "+", Ephemeral: pod.Ephemeral, OutOfServiceSince: f.Now,
		Revision: g.Revision, Version: esversion.Of(g.Template.Version), Roles: g.Template.Roles,
	}
	return pod
}

// Replace gives a node a new pod from the granted template, which joins and becomes ready.
func (f *Fixture) Replace(node string) *Fixture {
	pod := f.makePod(node)
	pod.Started, pod.Running, pod.Ready = true, true, true
	member := esstate.Member{Name: pod.Name, ID: idOf(pod.Name), PodUID: pod.UID, Version: pod.Version, Attributes: map[string]string{v1.AttributeHost: node}}
	for _, attribute := range f.grant(setOf(node)).Template.Attributes {
		member.Attributes[attribute.Name] = "a"
	}
	f.ES.Members = append(f.ES.Members, member)
	f.noteStarted(pod.Version)
	return f
}

// Pending gives a node a new pod from the granted template, which has yet to start.
func (f *Fixture) Pending(node string) *Fixture {
	f.makePod(node)
	return f
}

// CannotPull gives nodes new pods from the granted template, whose image does not exist.
func (f *Fixture) CannotPull(nodes ...string) *Fixture {
	for _, node := range nodes {
		f.makePod(node).Problem = model.Wait(v1.ReasonImagePullFailed, "the image of %s cannot be pulled", node).Need(model.Person, "Correct the image")
	}
	return f
}

// Stop ends the servers of some nodes, which leave the cluster. Kubernetes reports no problem, so they are expected back.
func (f *Fixture) Stop(nodes ...string) *Fixture {
	for _, node := range nodes {
		f.StopUnnoticed(node).dropMember(node)
	}
	return f
}

// StopUnnoticed ends a node's server, while the elected master still lists it as a member.
func (f *Fixture) StopUnnoticed(node string) *Fixture {
	pod := f.pod(node)
	pod.Running, pod.Ready, pod.OutOfServiceSince = false, false, f.Now
	return f
}

// Crash stops some nodes, and has Kubernetes report that they keep failing.
func (f *Fixture) Crash(nodes ...string) *Fixture {
	for _, node := range nodes {
		f.Stop(node).pod(node).Problem = model.Wait(v1.ReasonContainerFailing, "%s keeps failing", node).Need(model.Person, "Read its log")
	}
	return f
}

// Retry has the server of a node that keeps failing be started once more.
func (f *Fixture) Retry(node string) *Fixture {
	pod := f.Crash(node).pod(node)
	pod.Running, pod.Relaunched = true, true
	return f
}

// SidecarFails has Kubernetes report that another container of a node's pod keeps failing, while its server works.
func (f *Fixture) SidecarFails(node string) *Fixture {
	f.Unready(node).pod(node).Problem = model.Wait(v1.ReasonContainerFailing, "a sidecar of %s keeps failing", node).Need(model.Person, "Read its log")
	return f
}

// Disconnect takes nodes out of the cluster while their pods go on running. The ledger notes since when.
func (f *Fixture) Disconnect(nodes ...string) *Fixture {
	for _, node := range nodes {
		pod := f.dropMember(node).pod(node)
		f.Ledger.Absences = append(f.Ledger.Absences, v1.Absence{Node: pod.Name, PodUID: pod.UID, Since: metav1.NewTime(f.Now)})
	}
	return f
}

// Unready has a member's pod fail its readiness probe.
func (f *Fixture) Unready(node string) *Fixture {
	pod := f.pod(node)
	pod.Ready, pod.NotReadySince, pod.OutOfServiceSince = false, f.Now, f.Now
	return f
}

// RemovePod has a node's pod gone, and the node out of the cluster.
func (f *Fixture) RemovePod(node string) *Fixture {
	name := f.dropMember(node).pod(node).Name
	f.Pods = slices.DeleteFunc(f.Pods, func(p model.Pod) bool { return p.Name == name })
	return f
}

// Ephemeral has a set keep its data in its pods, and not in claims.
func (f *Fixture) Ephemeral(set string) *Fixture {
	inSet := func(name string) bool {
		of, _, _ := names.ParseNode(clusterName, name)
		return of == set
	}
	f.grant(set).Claims, f.desiredSet(set).Claims = nil, nil
	f.Claims = slices.DeleteFunc(f.Claims, func(c model.Claim) bool { return inSet(c.Node) })
	for i := range f.Pods {
		f.Pods[i].Ephemeral = f.Pods[i].Ephemeral || inSet(f.Pods[i].Name)
	}
	f.sync(set)
	return f
}

// AddClaim adds a bound data claim with this cluster's stamp, such as one that was kept when its node left.
func (f *Fixture) AddClaim(node string) *Fixture {
	name, g := names.Claim(v1.DataVolume, Name(node)), f.grant(setOf(node))
	size := g.Claims[0].Spec.Resources.Requests.Storage().Value()
	f.Claims = append(f.Claims, model.Claim{
		Name: name, UID: types.UID(name), Node: Name(node), Template: v1.DataVolume, Labelled: true, Bound: true, Request: size, Capacity: size,
		Stamp: model.Stamp{ClusterUUID: UUID, Roles: g.Template.Roles, Version: esversion.Of(g.Template.Version)},
	})
	return f
}

// EditClaim changes a node's data claim.
func (f *Fixture) EditClaim(node string, edit func(*model.Claim)) *Fixture {
	edit(f.claim(node))
	return f
}

// Unstamped takes the stamp off the data claims of some nodes.
func (f *Fixture) Unstamped(nodes ...string) *Fixture {
	for _, node := range nodes {
		f.claim(node).Stamp = model.Stamp{}
	}
	return f
}

// NeverBound makes a node one whose claim has never got a volume, so that its pod cannot be scheduled.
func (f *Fixture) NeverBound(node string) *Fixture {
	f.Unstamped(node).claim(node).Bound = false
	f.makePod(node).Problem = model.Wait(v1.ReasonUnschedulable, "the claim of %s is not bound", node).Need(model.Person, "Correct the storage class")
	return f
}

// NoNodeSets leaves only the claims and pods to describe the sets, as after the Elasticsearch was deleted and applied again.
func (f *Fixture) NoNodeSets() *Fixture {
	clear(f.NodeSets)
	return f
}
