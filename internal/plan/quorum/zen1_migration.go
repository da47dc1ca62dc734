package quorum

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// A cluster migrates from 6.8 to 7 as its masters restart. Three or more do so one by one, and the last to
// restart hands over to a voting configuration. One or two restart together, with a bootstrap list. In
// between, the masters run two protocols, so their number has to stay as it is.

// isZen1Master reports whether a node is a master that runs 6.8, or would if its pod were replaced.
func isZen1Master(n *model.Node) bool {
	return n.Master() && ((n.Pod != nil && n.Pod.Version.Zen1()) || (n.Granted() && n.Set.VersionForLostPods().Zen1()))
}

// migrating reports whether some master has been granted a version after 6.8.
func (p zen1) migrating() bool {
	return p.c.Any(func(n *model.Node) bool { return n.Granted() && n.Master() && !n.Set.Version().Zen1() })
}

// hasVoters reports whether the cluster is seen to elect as 7.0 and later do, whatever its templates say.
func (p zen1) hasVoters() bool { return p.c.ES != nil && len(p.c.ES.Voters) > 0 }

// NoteAnswer ends the migration, and keeps a bootstrap list only for masters that have yet to restart with it.
func (p zen1) NoteAnswer(tx *model.Tx) {
	if !p.c.Any(isZen1Master) && p.hasVoters() {
		tx.SetOnZen1(false)
	}
	if !p.migrating() || p.hasVoters() {
		tx.SetInitialMasters(nil)
	}
}

func (p zen1) AcceptsNewMaster(name string, set *model.Set) *model.Hold {
	if !p.c.Desired.Version.Zen1() && set.LosesShards() {
		return model.Wait(v1.ReasonUpgradeOrder, "adding master %s waits for its set's new roles, which come with the upgrade from 6.8", name)
	}
	if p.migrating() || p.hasVoters() || !set.Version().Zen1() {
		return p.untilMigrated("adding master " + name)
	}
	return nil
}

func (p zen1) AcceptsRemoval(what string, n *model.Node) *model.Hold {
	if (p.migrating() || p.hasVoters()) && !p.holdsUpMigration(n) {
		return p.untilMigrated(what)
	}
	return nil
}

// untilMigrated is the hold on a change to the number of masters. The migration cannot end if the spec
// has dropped the masters that would have to restart for it.
func (p zen1) untilMigrated(what string) *model.Hold {
	hold := model.Wait(v1.ReasonUpgradeOrder, "%s waits until the masters have been upgraded from 6.8", what)
	someStay := p.c.Any(func(n *model.Node) bool { return n.Master() && n.Staying() })
	stranded := p.migrating() && p.c.Any(func(n *model.Node) bool { return isZen1Master(n) && n.Surplus() })
	if !someStay || stranded {
		hold.Reason = v1.ReasonUpgradeBlocked
		return hold.Need(model.OtherWork, "Keep the old masters in the spec until the upgrade is over, and remove them in a later edit")
	}
	return hold
}

// holdsUpMigration reports whether a leaving master has never run, and only swells the quorum that the others
// need to restart. While all of them are members, and any bootstrap list would still elect, its leave is an
// ordinary one. See the history a-master-that-never-ran-holds-up-the-way-from-6.8.
func (p zen1) holdsUpMigration(n *model.Node) bool {
	absent := func(m *model.Node) bool { return m != n && m.Master() && !m.Joined() }
	list := p.c.Discovery().InitialMasters
	listed := p.c.Count(func(m *model.Node) bool { return m != n && m.Granted() && slices.Contains(list, m.Name) })
	return n.HasPodProblem() && n.NeverHadDisk() && p.masters() > 2 && !p.c.Any(absent) &&
		(len(list) == 0 || listed >= majority(int32(len(list))))
}

// MayUpgradeMasters lets the migration begin once the masters are those that the spec wants. A set that
// then stayed behind on 6.8 might be left without a quorum, so all go together.
func (p zen1) MayUpgradeMasters(set *model.Set) (together []*model.Set, hold *model.Hold) {
	c := p.c
	if c.Desired.Version.Zen1() || p.migrating() || p.hasVoters() || set.Size() == 0 {
		return nil, nil
	}
	// A master that never had a disk can leave as it is. On a bootstrap list, it could keep the others from electing.
	needsRepair := func(n *model.Node) bool {
		return n.Set == set && n.HasPodProblem() && !n.Pod.Terminating && (n.Staying() || !n.NeverHadDisk() || MastersNeedRepair(c))
	}
	// Once other nodes run the new version, a repair can only come with it, and resizing needs that repair first.
	if c.UpgradeBegun() && (c.Any(needsRepair) || Masterless(c)) {
		return nil, nil
	}
	// A master whose disk starts only on the new version cannot join, and until it does no set gets another master. Nor does any while none is elected.
	mayGrow := !Masterless(c) && !c.Any(func(n *model.Node) bool { return n.Master() && c.FailsAfterAttempt(n) })
	resizing := c.Find(func(n *model.Node) bool {
		// A join, and the first and the last stage of a replacement, may be waiting for such a disk.
		toJoin := n.Has(v1.ChangeJoin) || n.ReplacingAt(v1.StageRejoining)
		awaitsUpgrade := (n.ReplacingAt(v1.StageDraining) && !mayGrow) || (toJoin && c.FailsAfterAttempt(n))
		// A master whose claim has been deleted cannot restart before it is replaced, and cannot be replaced half-way from 6.8.
		changing := ((n.Has(v1.ChangeJoin) || n.Has(v1.ChangeReplace)) && !awaitsUpgrade) || n.VolumeGoesWithPod()
		return n.Master() && (!n.Staying() || changing || (mayGrow && n.Set.Size() < n.Set.Desired.Size && !n.Set.LosesShards()))
	})
	if resizing != nil {
		return nil, model.Wait(v1.ReasonUpgradeOrder, "the masters leave 6.8 after node set %q has its size and its volumes", resizing.Set.Name)
	}
	for _, n := range c.Filter(isZen1Master) {
		if n.Set != set && !slices.Contains(together, n.Set) {
			together = append(together, n.Set)
		}
	}
	return together, nil
}

// BeforeTemplate records a bootstrap list for one or two masters, which will all stop together to leave 6.8.
// If all have started on the new version already, no pod would read it, so they are left to phase.RecoverMasters.
func (p zen1) BeforeTemplate(tx *model.Tx, set *model.Set) {
	c := p.c
	toStart := c.Any(func(n *model.Node) bool { return n.Master() && (!n.Running() || n.Pod.Version.Zen1()) })
	if toStart && !p.hasVoters() && c.Formed() && set.Roles().Master() && FewMasters(c) && !c.Desired.Version.Zen1() {
		tx.SetInitialMasters(c.GrantedMasters())
	}
}

func (zen1) MustRestartWithOthers(n *model.Node) bool { return !n.Running() }

// VersionCounts waits for a master to join, because the stamps of masters also tell whether the cluster has
// left 6.8, which starting alone does not do.
func (zen1) VersionCounts(n *model.Node) bool { return n.Listed() || !n.Master() }

// stuckInMigration reports whether the masters lost their quorum half-way from 6.8, so that none will be
// elected until the rest have been upgraded. It goes by the masters, because a rebuilt ledger may not know of 6.8.
func stuckInMigration(c *model.Cluster) bool {
	migrated := func(n *model.Node) bool { return n.Master() && n.Pod != nil && !n.Pod.Version.Zen1() }
	return Masterless(c) && c.Any(isZen1Master) && ((c.OnZen1() && zen1{c}.migrating()) || c.Any(migrated))
}

// NeedsBootstrapList is for masters that all stopped at once, and came back on 7 with no master of 6.8 to take over from.
// One whose volume is lost starts on no version, so the others have to be a majority of the list.
func (p zen1) NeedsBootstrapList() bool {
	mayStart := p.c.Filter(func(n *model.Node) bool { return n.Master() && (n.Running() || !n.VolumeLost()) })
	return !slices.ContainsFunc(mayStart, isZen1Master) && int32(len(mayStart)) >= majority(p.masters())
}
