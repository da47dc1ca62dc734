package simulation

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/desired"
	"github.com/shardwright/shardwright/internal/esversion"
)

// obstacles is all that may keep a cluster from its spec. Each reports whether it is there, judging by the
// model and not by what the operator says, and if so removes it as a person would. Nobody deletes a pod.
var obstacles = []func(*world) bool{
	resume, correctTemplates, correctVersion, makeRoom, reopenIndices, allowExpansion, allowDisruption,
	fixDeprecations, readmitNodes, readmitVoters, giveUpScratchData, lowerReplicas, dropAwareness, allowSurge, keepZen1Masters, repairAlone,
	spareMoreNodes, finishUpgradeFirst, vouchForVolumes, describeClaims, bringBackLastCopies, deleteKeptClaims,
}

// editIf makes a change to the spec, if it reports that there was something to change.
func (w *world) editIf(change func(*spec) bool) bool {
	next := w.kube.object().spec.clone()
	return change(&next) && w.edit(func(s *spec) { *s = next })
}

func resume(w *world) bool {
	return w.editIf(func(s *spec) (was bool) {
		was, s.paused = s.paused, false
		return was
	})
}

func correctTemplates(w *world) bool {
	return w.editIf(func(s *spec) (flawed bool) {
		for i := range s.sets {
			set := &s.sets[i]
			flawed, set.flaw, set.missingClass = flawed || set.flaw != sound || set.missingClass, sound, false
		}
		return flawed
	})
}

// correctVersion replaces a version that does not exist, that some disk cannot go to, or that would be a third.
func correctVersion(w *world) bool {
	return w.editIf(func(s *spec) bool {
		highest, wanted := w.kube.highestStamped(), esversion.Of(s.version)
		tooOld := func(c *claim) bool {
			v := c.Stamp.Version
			return !v.IsZero() && !c.Stamp.Retired && (esversion.CheckUpgrade(v, wanted) != nil || v.Less(highest))
		}
		if ledger := w.kube.object().ledger; ledger != nil && highest.Less(esversion.Of(ledger.HighestVersion)) {
			highest = esversion.Of(ledger.HighestVersion)
		}
		switch {
		case highest.IsZero() && wanted.Patch == mistyped:
			s.version = v8
			return true
		case highest.IsZero() || wanted == highest:
			return false
		}
		third := func(g v1.SetGrant) bool {
			return g.Size > 0 && highest.Less(esversion.Of(g.Template.Version)) && g.Template.Version != wanted.String()
		}
		s.version = highest.String()
		return slices.ContainsFunc(w.grants(), third) ||
			wanted.Patch == mistyped || esversion.CheckUpgrade(highest, wanted) != nil || slices.ContainsFunc(w.kube.claims.live(), tooOld)
	})
}

func makeRoom(w *world) bool {
	if !w.kube.full() {
		return false
	}
	w.kube.capacity = 0
	w.happen("ADMIN", "adds hosts")
	return true
}

func reopenIndices(w *world) (closed bool) {
	for _, s := range w.es.shards {
		if s.unrouted {
			closed, s.unrouted = true, false
			w.happen("ADMIN", "opens", s.index)
		}
	}
	return closed
}

func allowExpansion(w *world) bool {
	if !w.kube.fixedVolumes || len(w.outcome.Failures) == 0 {
		return false
	}
	w.kube.fixedVolumes = false
	w.happen("ADMIN", "lets the storage class expand")
	return true
}

func allowDisruption(w *world) bool {
	return w.editIf(func(s *spec) bool {
		forbidden := s.maxUnavailable != nil && *s.maxUnavailable == 0
		s.maxUnavailable = nil
		return forbidden
	})
}

func fixDeprecations(w *world) bool {
	major := w.kube.object().desired.Version.Major
	if !w.es.deprecated || !slices.ContainsFunc(w.es.members, func(p *process) bool { return p.version.Major < major }) {
		return false
	}
	w.es.deprecated = false
	w.happen("ADMIN", "fixes the deprecations")
	return true
}

func readmitNodes(w *world) bool {
	if !w.es.hasMaster() || !slices.ContainsFunc(w.monitor.adminExcluded, func(name string) bool { return w.es.member(name) != nil }) {
		return false
	}
	w.adminReadmits()
	return true
}

func readmitVoters(w *world) bool {
	if len(w.monitor.adminSilenced) == 0 || !w.es.hasMaster() {
		return false
	}
	w.es.votingExclusions, w.monitor.adminSilenced = nil, nil
	w.happen("ADMIN", "clears the voting exclusions")
	return true
}

// giveUpScratchData is for an outdated pod that has the only copy of a shard on its own volume,
// or may have, for all that a cluster without a master can tell.
func giveUpScratchData(w *world) bool {
	return w.editIf(func(s *spec) (added bool) {
		for _, p := range w.kube.pods.live() {
			set := w.kube.object().ledger.Set(p.set)
			atRisk := w.irreplaceable(p) || (p.Ephemeral && w.es.master == nil)
			if atRisk && set != nil && p.Revision != set.Revision && !slices.Contains(s.overrides.AcceptDataLoss, p.Name) {
				s.overrides.AcceptDataLoss, added = append(slices.Clip(s.overrides.AcceptDataLoss), p.Name), true
			}
		}
		return added
	})
}

// misfit reports whether a shard has a copy that is unassigned, or on an excluded node, for good.
func (e *elastic) misfit(s *shard) bool {
	for i := range s.copies {
		if _, stuck := e.stuck(s, &s.copies[i]); stuck || (i > 0 && s.copies[i].node == nil && s.copies[0].active) {
			return true
		}
	}
	return false
}

// lowerReplicas fits the indices to the data nodes that the spec leaves.
func lowerReplicas(w *world) (lowered bool) {
	var room int
	for _, set := range w.kube.object().wish(w.kube.nodeSets.live()).Sets {
		if set.Template.Roles.Data() {
			room += int(set.Size)
		}
	}
	for _, s := range w.es.shards {
		if len(s.copies) > room && w.es.misfit(s) {
			s.copies, lowered = s.copies[:room], true
			w.happen("ADMIN", "lowers the replicas of", s.index)
		}
	}
	return lowered
}

func dropAwareness(w *world) bool {
	return w.es.aware() && slices.ContainsFunc(w.es.shards, w.es.misfit) && w.editIf(func(s *spec) (was bool) {
		was, s.aware, s.zoned = s.aware, false, true
		return was
	})
}

// allowSurge is for new nodes that old ones cannot make room for.
func allowSurge(w *world) bool {
	return w.editIf(func(s *spec) bool {
		bounded := s.maxSurge != nil
		s.maxSurge = nil
		o := w.kube.object()
		return bounded && slices.ContainsFunc(o.wish(w.kube.nodeSets.live()).Sets, func(set desired.Set) bool {
			granted := o.ledger.Set(set.Name)
			return granted != nil && granted.Size < set.Size
		})
	})
}

// grants is empty without a ledger.
func (w *world) grants() []v1.SetGrant {
	if ledger := w.kube.object().ledger; ledger != nil {
		return ledger.Sets
	}
	return nil
}

// restore makes a spec ask for the roles that a set has, and for no fewer nodes.
func (s *spec) restore(name string, roles v1.Roles, size int32, ephemeral bool) (changed bool) {
	if s.set(name) == nil {
		s.sets = append(s.sets, setSpec{name: name, ephemeral: ephemeral})
	}
	set := s.set(name)
	changed = set.count < size || !slices.Equal(set.roles, roles)
	set.roles, set.count, set.scaled = roles, max(set.count, size), false
	if s.count(v1.Roles.Master) == 0 || s.count(v1.Roles.Data) == 0 {
		s.restore("spare", mixedRoles, 1, false)
	}
	return changed
}

// keepZen1Masters takes back changes to the master role on 6.8, and the removal of masters on the way to 7.
func keepZen1Masters(w *world) bool {
	return len(w.grants()) > 0 && w.kube.object().ledger.Zen1 && w.editIf(func(s *spec) (changed bool) {
		for _, g := range w.grants() {
			set, roles := s.set(g.Name), g.Template.Roles
			if g.Size > 0 && ((set != nil && set.roles.Master() != roles.Master()) || (roles.Master() && (s.version != v6 || g.Template.Version != v6))) {
				changed = s.restore(g.Name, roles, g.Size, false) || changed
			}
		}
		return changed
	})
}

// repairAlone is for a set whose pods cannot start, and that was dropped, or whose repair comes together
// with another version or other roles.
func repairAlone(w *world) bool {
	return w.editIf(func(s *spec) (changed bool) {
		for _, g := range w.grants() {
			version := g.Template.Version
			if esversion.Of(version).Patch == mistyped {
				version = s.version
			} else if flaw(g.Template.Image) == sound {
				continue
			}
			if g.Size > 0 {
				changed = s.restore(g.Name, g.Template.Roles, g.Size, len(g.Claims) == 0) || changed
				if s.version != version && !esversion.Of(version).Less(esversion.Of(w.kube.object().ledger.HighestVersion)) {
					s.version, changed = version, true
				}
			}
		}
		return changed
	})
}

// spareMoreNodes is for a pod that cannot start, uses up the budget, and is repaired late in an upgrade.
func spareMoreNodes(w *world) bool {
	return slices.ContainsFunc(w.kube.pods.live(), func(p *pod) bool { return p.Problem != nil && p.Version.Less(w.kube.highestStamped()) }) &&
		w.editIf(func(s *spec) bool {
			bounded := s.maxUnavailable == nil || *s.maxUnavailable >= 0
			s.maxUnavailable = new(int32(-1))
			return bounded
		})
}

// finishUpgradeFirst splits an edit that changes the version and also removes nodes or roles, where each holds up the other.
func finishUpgradeFirst(w *world) bool {
	wish := w.kube.object().wish(w.kube.nodeSets.live())
	reshaped := func(g v1.SetGrant) bool {
		set := wish.Set(g.Name)
		return g.Size > 0 && (set == nil || set.Size < g.Size || !slices.Equal(set.Template.Roles, g.Template.Roles))
	}
	return slices.ContainsFunc(w.grants(), reshaped) && w.editIf(func(s *spec) (changed bool) {
		highest := w.kube.object().ledger.HighestVersion
		if s.version != highest {
			s.version = highest
			return highest != ""
		}
		if slices.ContainsFunc(w.kube.pods.live(), func(p *pod) bool { return p.template.Version != highest }) {
			for _, g := range w.grants() {
				changed = (g.Size > 0 && s.restore(g.Name, g.Template.Roles, g.Size, len(g.Claims) == 0)) || changed
			}
		}
		return changed
	})
}

// vouchForVolumes answers an operator that has lost its ledger and finds claims without its stamp.
func vouchForVolumes(w *world) bool {
	unstamped := slices.ContainsFunc(w.kube.claims.live(), func(c *claim) bool { return c.Bound && c.Stamp.ClusterUUID == "" })
	return unstamped && w.kube.object().ledger == nil && w.editIf(func(s *spec) (missing bool) {
		if w.es.uuid == "" {
			missing, s.overrides.NewCluster = s.overrides.NewCluster == "", "unknown"
			return missing
		}
		missing, s.overrides.AdoptVolumes = !s.overrides.AdoptVolumes, true
		return missing
	})
}

// describeClaims puts back into the spec the sets, and the roles, of which nothing but claims is left.
func describeClaims(w *world) bool {
	return w.kube.object().ledger == nil && w.editIf(func(s *spec) (changed bool) {
		for _, c := range w.kube.claims.live() {
			set, had := s.set(c.set), c.Stamp.Roles
			if had == nil {
				had = c.disk.roles
			}
			switch {
			case c.Stamp.Retired:
			case set == nil || set.ephemeral:
				s.remove(c.set)
				changed = s.restore(c.set, joinRoles(had, nil), 1, false)
			case (had.Master() && !set.roles.Master()) || (had.Data() && !set.roles.Data()):
				changed = s.restore(c.set, joinRoles(had, set.roles), 1, false)
			case c.Stamp.Version.Zen1() && set.roles.Master() && !had.Master():
				changed = s.restore(c.set, had, 1, false)
			}
		}
		return changed
	})
}

func joinRoles(a, b v1.Roles) v1.Roles {
	master, data := a.Master() || b.Master(), a.Data() || b.Data()
	switch {
	case master && data:
		return mixedRoles
	case master:
		return masterRoles
	}
	return dataRoles
}

// bringBackLastCopies is for a node that left while it was down, and whose claim was therefore kept.
func bringBackLastCopies(w *world) bool {
	return w.editIf(func(s *spec) bool {
		for _, c := range w.kube.claims.live() {
			needed := slices.ContainsFunc(w.es.shards, func(s *shard) bool { return !s.copies[0].active && slices.Contains(s.inSync, c.disk) })
			if needed && w.kube.pod(c.Node) == nil {
				if s.set(c.set) == nil {
					s.sets = append(s.sets, setSpec{name: c.set, roles: dataRoles})
				}
				set := s.set(c.set)
				set.count = max(set.count, c.ordinal+1)
				return true
			}
		}
		return false
	})
}

// deleteKeptClaims is for claims of data nodes that have left, in the way of nodes without the data role.
func deleteKeptClaims(w *world) (deleted bool) {
	for _, c := range w.kube.claims.live() {
		if set := w.kube.object().spec.set(c.set); set != nil && !set.roles.Data() && c.Stamp.Roles.Data() && w.kube.pod(c.Node) == nil {
			deleted = true
			w.kube.claims.delete(c)
			w.happen("ADMIN", "deletes the claim of", c.Node)
			w.destroy(c.disk)
		}
	}
	return deleted
}
