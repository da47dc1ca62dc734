package model

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
)

// A granted template is on trial until a node has joined on it and is ready, and any canary is over. Meanwhile
// the StatefulSet keeps the last good template, so that a pod that is lost comes back as it was. It has the
// new one only during a handover, which lasts from just before a chosen pod is deleted until its successor exists.

// OnTrial reports whether the granted template has yet to prove itself.
func (s *Set) OnTrial() bool { return s.grant.Trial != nil }

// Trial is a copy of the state of the trial, or the zero value without one.
func (s *Set) Trial() (trial v1.Trial) {
	if s.OnTrial() {
		trial = *s.grant.Trial
	}
	return trial
}

// HasLastGood reports whether lost pods come back on an earlier template than the granted one.
func (s *Set) HasLastGood() bool { return s.grant.LastGood != nil }

// HandingOver reports whether the StatefulSet is to have the template on trial just now.
func (s *Set) HandingOver() bool { return s.HasLastGood() && s.grant.LastGood.HandingOver }

// TemplateForLostPods is the template that a pod comes back on if it is lost.
func (s *Set) TemplateForLostPods() v1.NodeTemplate { return s.grant.OnLastGood().Template }

// RolesForLostPods are that template's roles.
func (s *Set) RolesForLostPods() v1.Roles {
	if s.HasLastGood() {
		return s.grant.LastGood.Template.Roles
	}
	return s.Roles()
}

// VersionForLostPods is that template's version.
func (s *Set) VersionForLostPods() esversion.Version {
	if s.HasLastGood() {
		return esversion.Of(s.grant.LastGood.Template.Version)
	}
	return s.version
}

// revisionForNewPods is the revision that the StatefulSet is to have just now.
func (s *Set) revisionForNewPods() string {
	if s.HasLastGood() && !s.HandingOver() {
		return s.grant.LastGood.Revision
	}
	return s.grant.Revision
}

// Superseded reports whether the spec asks for another template than the granted one, for nodes that stay.
func (s *Set) Superseded() bool {
	return s.Staying() && s.Desired.Revision != s.grant.Revision
}

// OnLastGood reports whether the pod was made from the template that its set keeps during a trial.
func (n *Node) OnLastGood() bool {
	return n.Pod != nil && n.Set.HasLastGood() && n.Pod.Revision == n.Set.grant.LastGood.Revision
}

// HasGrantedTemplate reports whether the node has a pod of the granted template that is not on its way out.
func (n *Node) HasGrantedTemplate() bool {
	return n.HasLivePod() && !n.Outdated()
}

// Serves reports whether the node is a member whose pod is ready.
func (n *Node) Serves() bool { return n.Joined() && n.Pod.Ready }

// outageTime is longer than a sound pod needs to come back from an eviction or a lost host, with a new host to
// wait for, an image to pull and a volume to detach.
const outageTime = 10 * time.Minute

// DownForLong reports whether a node has served nobody for so long that it is not expected back as it is.
func (c *Cluster) DownForLong(n *Node) bool {
	switch {
	case n.Pod == nil || n.Pod.Terminating || n.Serves():
		return false
	case !n.Pod.Ready:
		return c.Now.Sub(n.Pod.OutOfServiceSince) >= outageTime
	}
	return max(c.AbsentFor(n), c.MasterlessFor()) >= outageTime
}

// AwaitsPod reports whether the StatefulSet is about to make a pod for the node. One that does not stop, as
// on a host that is gone, is not about to be replaced.
func (n *Node) AwaitsPod() bool {
	return n.Granted() && (n.Pod == nil || n.deleted || (n.Pod.Terminating && !n.HasLastingPodProblem()))
}

// TrialEntry is the node's entry in its set's trial, or nil.
func (n *Node) TrialEntry() *v1.TrialNode {
	entries := n.Set.Trial().Nodes
	if i := slices.IndexFunc(entries, func(t v1.TrialNode) bool { return t.Name == n.Name }); i >= 0 {
		return &entries[i]
	}
	return nil
}

// AwaitsHandover reports whether this plan has chosen the node to get the template on trial.
func (n *Node) AwaitsHandover() bool { return n.chosen }

// TriesTemplate reports whether the node was chosen for the template on trial, and has it or is about to.
func (n *Node) TriesTemplate() bool {
	return n.TrialEntry() != nil && (n.chosen || n.HasGrantedTemplate() || (n.AwaitsPod() && (n.Set.HandingOver() || !n.Set.HasLastGood())))
}

// Stray reports whether the pod has the template on trial by accident, because it was made during a handover.
func (n *Node) Stray() bool {
	return n.Set.HasLastGood() && n.HasGrantedTemplate() && n.TrialEntry() == nil
}

// Refusal is why Kubernetes refuses a set's StatefulSet or pods, or nil.
func (c *Cluster) Refusal(s *Set) *Hold {
	holds := c.NodeSets[s.Name].Holds
	if i := slices.IndexFunc(holds, func(h Hold) bool { return h.Reason == v1.ReasonPodRefused }); i >= 0 {
		return &holds[i]
	}
	return nil
}

// PodIsRefused reports whether a node has no pod, and the StatefulSet is refused one from the template that it has now.
func (c *Cluster) PodIsRefused(n *Node) bool {
	observed := c.NodeSets[n.Set.Name]
	return n.Granted() && n.Pod == nil && c.Refusal(n.Set) != nil && observed.HoldsAreCurrent && observed.Grant.Sequence == n.Set.grant.Sequence && c.InSync(n.Set)
}

// DesiredChange names all the templates and volumes that the spec asks for, which is what a person approves.
func (c *Cluster) DesiredChange() string {
	revisions := make([]string, len(c.Desired.Sets))
	for i := range c.Desired.Sets {
		revisions[i] = c.Desired.Sets[i].Name + "=" + c.Desired.Sets[i].Revision
		for _, claim := range c.Desired.Sets[i].Claims {
			revisions[i] += fmt.Sprintf(" %s:%d", ptr.Deref(claim.Spec.StorageClassName, ""), claim.Spec.Resources.Requests.Storage().Value())
		}
	}
	slices.Sort(revisions)
	return fmt.Sprintf("%.4x", sha256.Sum256(fmt.Append(nil, revisions)))
}

// Approved reports whether a person has approved the change that the spec asks for.
func (c *Cluster) Approved() bool {
	return c.ledger.Approved != "" && c.ledger.Approved == c.DesiredChange()
}

// ApprovalValue is what the approve annotation has to hold for a set's trial. It names the attempt too, so
// that a value that stays on the object never approves the same templates a second time.
func (c *Cluster) ApprovalValue(s *Set) string {
	return fmt.Sprintf("%s-%d", c.DesiredChange(), s.Trial().Attempt)
}

// HowToApprove gives both ways to set that annotation, for a message.
func (c *Cluster) HowToApprove(s *Set) string {
	return fmt.Sprintf("run kubectl es approve %s, or set the annotation %s=%s", c.Desired.Name, v1.AnnotationApprove, c.ApprovalValue(s))
}
