package simulation

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
)

// The obstacles that come from asking for two things in one edit.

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
		wanted := s.version
		for _, g := range w.grants() {
			version := g.Template.Version
			if esversion.Of(version).Patch == mistyped {
				version = s.version
			} else if flawOf(&g.Template) == sound {
				continue
			}
			if g.Size > 0 {
				changed = s.restore(g.Name, g.Template.Roles, g.Size, len(g.Claims) == 0) || changed
				if s.version == wanted && wanted != version && !esversion.Of(version).Less(esversion.Of(w.kube.object().ledger.HighestVersion)) {
					s.version, changed = version, true
				}
			}
		}
		return changed
	})
}

// spareMoreNodes is for a pod that cannot start, uses up the budget, and is repaired late in an upgrade.
func spareMoreNodes(w *world) bool {
	return slices.ContainsFunc(w.kube.pods.live(), func(p *pod) bool {
		return (p.Problem != nil || p.flaw() == badProbe) && p.Version.Less(w.highestStarted())
	}) &&
		w.editIf(func(s *spec) bool {
			bounded := s.maxUnavailable == nil || *s.maxUnavailable >= 0
			s.maxUnavailable = new(int32(-1))
			return bounded
		})
}

// finishUpgradeFirst splits an edit that changes the version and also removes nodes or roles, where each holds up the other.
func finishUpgradeFirst(w *world) bool {
	want := w.kube.object().desiredWith(w.kube.nodeSets.live())
	reshaped := func(g v1.SetGrant) bool {
		set := want.Set(g.Name)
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

// addDataNode is for two sets that swap their roles: the shards have no place until the swap is over.
func addDataNode(w *world) bool {
	return w.editIf(func(s *spec) bool {
		keepsShards := func(g v1.SetGrant) bool {
			set := s.set(g.Name)
			return set != nil && set.count > 0 && set.roles.Data() && g.Template.Roles.Data()
		}
		return slices.ContainsFunc(w.es.shards, w.es.misfit) && !slices.ContainsFunc(w.grants(), keepsShards) && s.restore("room", dataRoles, 1, false)
	})
}
