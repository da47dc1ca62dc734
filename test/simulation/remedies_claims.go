package simulation

import (
	"slices"
	"strconv"
	"strings"

	v1 "github.com/shardwright/shardwright/api/v1"
)

const restoreOrGiveUp = "Read the masters' logs for what keeps them from electing one, and restore their volumes if those were lost. " +
	"To give that cluster up and bootstrap an empty one, set the annotation " + v1.AnnotationNewCluster + "="

// claimRemedies are for claims that cannot grow, or that have outlived their nodes or their ledger.
var claimRemedies = []remedy{
	{v1.ReasonVolumeNotExpandable, "Set allowVolumeExpansion on the class; or revert the size or remove autoGrow; or name another storage class along with the size, to move the data to larger volumes", allowExpansion},
	{v1.ReasonVolumeResizing, "Describe the claim, to see what its storage driver reports", nothingToDo},
	{v1.ReasonVolumesDisagree, "Put the claim templates back, or give the node set a new name to move its data to new volumes", replaceSet},
	{v1.ReasonVolumesDisagree, "Delete the claim, or give the node set another name", deleteClaimOrRename},
	{v1.ReasonVolumesDisagree, "Change spec.version, or delete the claim", matchVersionOfClaim},
	{v1.ReasonVolumesDisagree, "Put the set back, with any count, and remove it once the cluster runs; or delete its claims", describeClaim},
	{v1.ReasonVolumesDisagree, "Put the roles back, and change them once the cluster runs", putRolesBack},
	{v1.ReasonVolumesDisagree, "Put the set back in the spec, and remove it once the cluster is ready", describePods},
	{v1.ReasonMasterStorageLost, restoreOrGiveUp + "unknown", connectOrGiveUp},
	{v1.ReasonMasterStorageLost, restoreOrGiveUp + "*", connectUnstampedMasters},
	{v1.ReasonUnknownVolumes, "Delete it or, to start * on it, set the annotation " + v1.AnnotationAdoptVolumes + "=true", adoptVolumes},
	{v1.ReasonUnknownVolumes, "To start on the data in it, ask for the version, the node sets and the roles that the cluster last had, and set the annotation " +
		v1.AnnotationAdoptVolumes + "=true. If it holds no cluster, delete it or set " + v1.AnnotationNewCluster + "=unknown", vouchForClaim},
	{v1.ReasonUnknownVolumes, "Delete every one of those claims whose node never joined. If any remain, give their node sets the roles that they had, and set the annotation " +
		v1.AnnotationAdoptVolumes + "=true", deleteUnlessJoined},
}

func allowExpansion(w *world, _ stall) bool {
	w.kube.fixedVolumes = false
	w.happen("ADMIN", "lets the storage class expand")
	return true
}

// discardClaim reports whether the claim was yet to be deleted. One that a pod with a host mounts stays as long as that pod.
func (w *world) discardClaim(c *claim) bool {
	if c.Terminating {
		return false
	}
	w.happen("ADMIN", "deletes the claim of", c.Node)
	if p := w.kube.pod(c.Node); p != nil && p.Host != "" {
		w.kube.claims.update(c, func(c *claim) { c.Terminating = true })
		return true
	}
	w.kube.claims.delete(c)
	w.destroy(c.disk)
	return true
}

// hasLastCopy reports whether some data would go with a claim. The administrator never deletes such a claim.
func (w *world) hasLastCopy(c *claim) bool {
	return slices.ContainsFunc(w.es.shards, func(s *shard) bool { return s.onlyOn(c.disk) })
}

func deleteClaimOrRename(w *world, s stall) bool {
	c := w.kube.claim(s.node())
	if w.hasLastCopy(c) {
		return w.renameSet(c.set)
	}
	return w.discardClaim(c)
}

// matchVersionOfClaim deletes a claim that was kept from a node that has left. Any other decides the version.
func matchVersionOfClaim(w *world, s stall) bool {
	c := w.kube.claim(s.node())
	if c.Stamp.Retired && !w.hasLastCopy(c) {
		return w.discardClaim(c)
	}
	highest := c.Stamp.Version
	for _, other := range w.kube.claims.live() {
		if !other.Stamp.Retired && highest.Less(other.Stamp.Version) {
			highest = other.Stamp.Version
		}
	}
	// Admission refuses a version below one that the status has seen running, and names that one.
	return w.setVersion(highest.String()) || w.setVersion(w.highestVersion())
}

// rolesOf are those of the last node that a claim has had, as far as anyone can tell.
func rolesOf(c *claim) v1.Roles {
	if c.Stamp.Roles != nil {
		return c.Stamp.Roles
	}
	if c.disk.roles != nil {
		return c.disk.roles
	}
	return dataRoles
}

func describeClaim(w *world, s stall) bool {
	c := w.kube.claim(s.node())
	return w.editForNow(func(s *spec) {
		s.remove(c.set)
		s.restore(c.set, rolesOf(c), 1, false)
	}) || (!w.hasLastCopy(c) && w.discardClaim(c))
}

// putRolesBack goes by the claim that the stall names. Another of the set's claims may have had other roles, if
// they were being changed, and the set then keeps both.
func putRolesBack(w *world, s stall) bool {
	c := w.kube.claim(s.node())
	roles := rolesOf(c)
	for _, other := range w.kube.claims.live() {
		if other.set == c.set && !other.Stamp.Retired && other.Stamp.Roles != nil && !slices.Equal(other.Stamp.Roles, roles) {
			roles = joinRoles(roles, other.Stamp.Roles)
		}
	}
	return w.editForNow(func(s *spec) { s.restore(c.set, roles, 0, false) })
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

func describePods(w *world, s stall) bool {
	g := w.kube.statefulSet(s.set()).grant
	return w.editForNow(func(next *spec) { next.keep(&v1.SetGrant{Name: s.set(), Grant: *g}) })
}

func adoptVolumes(w *world, _ stall) bool {
	return w.editIf(func(s *spec) { s.overrides.AdoptVolumes = true })
}

// giveUpUnknownCluster is for one that the operator has never seen. No volume of a known cluster is ever lost here.
func connectOrGiveUp(w *world, s stall) bool {
	return endIsolationOfMasters(w, s) || giveUpUnknownCluster(w, s)
}

// connectUnstampedMasters never gives up a cluster that is known to have formed. The stall is wrong if a master's claim names that cluster.
func connectUnstampedMasters(w *world, s stall) bool {
	if slices.ContainsFunc(w.kube.claims.live(), func(c *claim) bool { return c.Stamp.Roles.Master() && !c.Stamp.Retired }) {
		w.violate(ruleRemediesWork, "the masters' storage is called lost although a claim of theirs is stamped: %v", s.Wait)
	}
	return endIsolationOfMasters(w, s)
}

func giveUpUnknownCluster(w *world, _ stall) bool {
	return w.editIf(func(s *spec) { s.overrides.NewCluster = "unknown" })
}

// vouchForClaim relies on the administrator to know whether there has ever been a cluster, and what it ran.
func vouchForClaim(w *world, s stall) bool {
	if w.es.uuid == "" {
		return giveUpUnknownCluster(w, s)
	}
	return w.editForNow(func(s *spec) {
		s.overrides.AdoptVolumes = true
		for _, c := range w.kube.claims.live() {
			if c.disk.uuid == "" || c.Stamp.Retired {
				continue
			}
			if s.set(c.set) == nil {
				s.sets = append(s.sets, setSpec{name: c.set})
			}
			set := s.set(c.set)
			set.roles, set.count = c.disk.roles, max(set.count, 1)
		}
		s.goTo(w.kube.highestStamped().String())
	})
}

func deleteUnlessJoined(w *world, s stall) (deleted bool) {
	var remaining []*claim
	for _, c := range slices.Clone(w.kube.claims.live()) {
		switch {
		case !strings.Contains(s.Message, "node set "+strconv.Quote(c.set)):
		case c.disk.uuid == "":
			deleted = w.discardClaim(c) || deleted
		default:
			remaining = append(remaining, c)
		}
	}
	if len(remaining) == 0 {
		return deleted
	}
	return w.editForNow(func(s *spec) {
		for _, c := range remaining {
			s.restore(c.set, rolesOf(c), 0, false)
		}
		s.overrides.AdoptVolumes = true
	}) || deleted
}
