package phase

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
)

// bootstrap records the list of initial masters, and grants every set its size at once.
func bootstrap(tx *model.Tx) *model.Hold {
	c := tx.Cluster()
	if hold := check.MayBootstrap(c); hold != nil {
		return hold
	}
	addNewSets(tx)
	for _, set := range c.DesiredSets() {
		tx.ApplyTemplate(set)
		tx.ApplyClaimTemplates(set)
		tx.SetSize(set, max(set.Size(), set.Desired.Size))
	}
	quorum.ChooseForNewCluster(tx)
	tx.SetDiscovery(v1.Discovery{InitialMasters: c.GrantedMasters()})
	tx.Announce(v1.ReasonBootstrapping, "bootstrapping a new cluster with the masters %s", model.Brief(c.Discovery().InitialMasters))
	return nil
}

// resumeBootstrap goes on with the bootstrap list that there is, because a cluster has formed from it or may
// have. The masters on it come back, and every other kind of node that could hold data. The claim of any other master
// is from an earlier attempt, and on 6.8 that master would not be counted in the quorum of those that run.
func resumeBootstrap(tx *model.Tx) {
	c := tx.Cluster()
	tx.SetStartingOver(false)
	running := runningSizes(c)
	for _, set := range c.Sets() {
		if set.Roles().Master() {
			tx.SetSize(set, running[set.Name])
		}
	}
	grant := func(node string, mayBeMaster bool) {
		name, ordinal := c.ParseNodeName(node)
		if set := c.Set(name); set != nil && (mayBeMaster || !set.Roles().Master()) {
			tx.SetSize(set, max(set.Size(), ordinal+1))
		}
	}
	for _, node := range c.Discovery().InitialMasters {
		grant(node, true)
	}
	for _, claim := range c.Claims {
		if claim.Labelled && claim.MayHoldData() && !claim.Stamp.Retired {
			grant(claim.Node, !c.Bootstrapping()) // The list is withdrawn once the cluster is seen to have formed.
		}
	}
}

// StartOver corrects a first spec whose pods could not start. The bootstrap list cannot change while any
// pod might act on it, so all pods are stopped first. It reports whether that is under way.
func StartOver(tx *model.Tx) bool {
	c := tx.Cluster()
	if !c.StartingOver() {
		if !check.NeverFormed(c, true) || !c.Any(func(n *model.Node) bool { return cannotStart(c, n.Set) }) || !c.Any(needsFormedCluster) {
			return false
		}
		tx.SetStartingOver(true)
		tx.Warn(v1.ReasonBootstrapping, "the cluster never formed and its spec has changed: stopping all pods to start over")
		for _, set := range c.Sets() {
			tx.SetSize(set, 0)
		}
	}
	if len(c.Pods) > 0 || slices.ContainsFunc(c.Sets(), func(set *model.Set) bool { return !c.InSync(set) }) {
		tx.Hold(model.Wait(v1.ReasonBootstrapping, "waiting for all pods to stop, to start over").About("all pods"))
		return true
	}
	// A claim that was never bound may be what kept its pod from starting.
	if i := slices.IndexFunc(c.Claims, model.Claim.NeverUsed); i >= 0 {
		tx.DeleteClaim(&c.Claims[i])
		return true
	}
	if check.NeverFormed(c, false) {
		tx.SetStartingOver(tx.Held(bootstrap(tx)))
	} else {
		resumeBootstrap(tx)
	}
	tx.ResetNodes()
	return true
}

// needsFormedCluster reports whether the spec asks of a node what only a formed cluster could do: to leave, or to change roles.
func needsFormedCluster(n *model.Node) bool {
	if !n.Staying() {
		return true
	}
	has, wants := n.Set.Roles(), n.Set.Desired.Template.Roles
	return has.Master() != wants.Master() || has.HoldsShards() != wants.HoldsShards()
}

// RecoverMasters restarts, with a bootstrap list, masters that cannot elect one of them without it. Nodes
// whose disks already hold a voting configuration ignore the list.
func RecoverMasters(tx *model.Tx) {
	c := tx.Cluster()
	switch {
	case !quorum.Masterless(c) || c.Bootstrapping():
		return
	case quorum.Of(c).NeedsBootstrapList():
		tx.Warn(v1.ReasonBootstrapping, "all masters stopped during the upgrade from 6.8: restarting them with a bootstrap list")
	case c.GivenUp():
		tx.Warn(v1.ReasonBootstrapping, "bootstrapping a new cluster, as the annotation %s asks", v1.AnnotationNewCluster)
		tx.SetUUID("")
	default:
		return
	}
	tx.SetInitialMasters(c.GrantedMasters())
	for _, n := range c.Nodes() {
		if n.Master() && n.Granted() && n.Pod != nil {
			tx.OpenRestart(n)
		}
	}
}
