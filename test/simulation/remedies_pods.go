package simulation

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
)

// podRemedies are for pods that do not start, and nodes that do not join.
var podRemedies = []remedy{
	{v1.ReasonUnschedulable, "Add capacity, or correct the node set's resources, scheduling constraints or storage class", makeSchedulable},
	{v1.ReasonUnschedulable, "Describe the pod's claims to see why they have no volume, and correct the node set's storage class", correctClass},
	{v1.ReasonImagePullFailed, "Correct spec.version, the image or the pull secret", correctImage},
	{v1.ReasonContainerFailing, "Correct what this shows: kubectl -n * logs * -c * --previous", correctWhatTheLogShows},
	{v1.ReasonContainerFailing, "See what it waits for with: kubectl -n * describe pod *", nothingToDo},
	{v1.ReasonPodNotReady, "See with kubectl describe pod * which probe or readiness gate fails, and correct or revert the podTemplate of node set *", correctProbe},
	{v1.ReasonTrialFailed, "Correct or revert the edit. If the cause lay elsewhere, remove it, and to try again " +
		"run kubectl es approve *, or set the annotation " + v1.AnnotationApprove + "=*", correctOrTryAgain},
	{v1.ReasonDiskUpgraded, "Set spec.version to * again, and correct what kept the node from joining. " +
		"To stay on * instead, give the node a new, empty volume with kubectl es replace *", upgradeAgain},
	{v1.ReasonNodeStarting, "Read the node's log, and check that it resolves the masters' Service and reaches them on port 9300", endIsolation},
	{v1.ReasonMasterJoining, "Read the node's log, and check that it resolves the masters' Service and reaches them on port 9300", endIsolation},
	{v1.ReasonNoMaster, "Get a majority of the masters running, and check that they reach each other on port 9300", endIsolationOfMasters},
	{v1.ReasonNoMaster, "Read their logs, which say whose votes are missing", endIsolationOfMasters},
	{v1.ReasonUnreachable, "Check the nodes' logs, and that no network policy keeps the operator from port 9200 on the pods", nothingToDo},
	{v1.ReasonMasterLeaving, "Read the elected master's log for what keeps the voting configuration from changing", nothingToDo},
	{v1.ReasonNodeLeaving, "Describe the pod and its claims, to see what keeps them from being deleted", nothingToDo},
	{v1.ReasonBootstrapping, "Read the masters' logs, and check that they reach each other on port 9300 and that the operator reaches them on port 9200. " +
		"To start over with fewer masters, lower their count and set the annotation " + v1.AnnotationNewCluster + "=unknown", startOver},
}

// correctSet changes the set of the pod that a stall names. If the remedy says so, a set that has left the
// spec is put back for that.
func (w *world) correctSet(s stall, correct func(*setSpec)) bool {
	p := w.kube.pod(s.node())
	if w.kube.object().spec.set(p.set) != nil {
		return w.editIf(func(s *spec) { correct(s.set(p.set)) })
	}
	return s.mayPutSetBack && w.editForNow(func(s *spec) {
		s.keep(w.kube.object().ledger.Set(p.set))
		correct(s.set(p.set))
	})
}

// correctFlaw takes a flaw out of the spec, if it is the one that the pod has.
func (w *world) correctFlaw(s stall, found flaw) bool {
	return flawOf(w.kube.pod(s.node()).template) == found && w.correctSet(s, func(set *setSpec) {
		if set.flaw == found {
			set.flaw = sound
		}
	})
}

func makeSchedulable(w *world, s stall) bool {
	full := w.kube.full()
	if full {
		w.kube.capacity = 0
		w.happen("ADMIN", "adds hosts")
	}
	return w.correctFlaw(s, unschedulable) || full
}

// correctClass gives the set a new name if it has had a volume, as admission then says when it refuses another class.
func correctClass(w *world, s stall) bool {
	if w.correctSet(s, func(set *setSpec) { set.missingClass = false }) {
		return true
	}
	s.mayPutSetBack = false // To put a set back under a new name would only add another.
	return w.correctSet(s, func(set *setSpec) {
		if set.missingClass {
			set.name, set.missingClass = w.newSetName(set.name), false
		}
	})
}

func correctImage(w *world, s stall) bool {
	p := w.kube.pod(s.node())
	if p.Version.Patch != mistyped {
		return w.correctFlaw(s, badImage)
	}
	meant := map[bool]string{true: v7Patch, false: v8Patch}[p.Version.Major == 7]
	corrected := w.kube.object().spec.version == p.Version.String() && (w.setVersion(meant) || w.setVersion(w.highestVersion()))
	return w.correctSet(s, func(*setSpec) {}) || corrected
}

// correctOrTryAgain is for a canary that has failed. If the edit has no flaw, then a fault was the cause.
func correctOrTryAgain(w *world, s stall) bool {
	return w.editIf(func(next *spec) { next.set(s.set()).flaw = sound }) || w.approve(s.blanks[1])
}

// upgradeAgain takes the second way out if admission refuses the first, as it does in the middle of another upgrade.
func upgradeAgain(w *world, s stall) bool {
	w.kube.refused = nil
	return w.editIf(func(next *spec) {
		if next.version = s.blanks[0]; next.set(w.kube.pod(s.node()).set) != nil {
			next.set(w.kube.pod(s.node()).set).flaw = sound
		}
	}) || (w.kube.refused != nil && w.setReplacementRequested(w.kube.claim(s.blanks[2]), true))
}

func correctProbe(w *world, s stall) bool { return w.correctFlaw(s, badProbe) }

// endIsolation corrects the sets of the nodes that a stall names, if their logs show that they reach nobody.
func endIsolation(w *world, s stall) bool {
	nodes := nodeInText.FindAllString(s.Message, -1)
	if s.mayPutSetBack && w.correctFlaw(s, isolated) {
		return true
	}
	return w.connect(func(p *pod) bool { return slices.Contains(nodes, p.Name) })
}

func endIsolationOfMasters(w *world, _ stall) bool {
	return w.connect(func(p *pod) bool { return p.Roles.Master() })
}

func (w *world) connect(named func(*pod) bool) bool {
	return w.editIf(func(s *spec) {
		for _, p := range w.kube.pods.live() {
			if set := s.set(p.set); named(p) && p.flaw() == isolated && set != nil && set.flaw == isolated {
				set.flaw = sound
			}
		}
	})
}

func correctWhatTheLogShows(w *world, s stall) bool {
	p := w.kube.pod(s.node())
	c := w.kube.claim(p.Name)
	switch written := p.disk.version; {
	case p.flaw().setting != "":
		return w.correctFlaw(s, p.flaw())
	case !p.Roles.Data() && p.disk.files != 0:
		// The log says that the disk has shards, for which the node needs the data role.
		return w.correctSet(s, func(set *setSpec) { set.roles = joinRoles(set.roles, dataRoles) })
	case p.Ephemeral || written.IsZero() || esversion.CheckUpgrade(written, p.Version) == nil:
		return false
	case p.Version.Less(written):
		// The log names the later version. If the ledger was lost before the claim was stamped, that goes on the claim by hand.
		unstamped := c.Stamp.ClusterUUID != "" && c.Stamp.Version.Less(written) && slices.Contains(w.monitor.unstamped, c.disk)
		if unstamped {
			w.kube.claims.update(c, func(c *claim) { c.Stamp.Version = written })
			w.happen("ADMIN", "corrects the version on the claim of", c.Node)
		}
		return (esversion.Of(w.kube.object().spec.version).Less(written) && w.setVersion(written.String())) || unstamped ||
			w.correctSet(s, func(*setSpec) {}) || (written.Major > p.Version.Major+1 && w.discardUnjoinedDisk(p, c))
	}
	return w.discardUnjoinedDisk(p, c)
}

// discardUnjoinedDisk is for a disk that is two major versions away from its pod. It goes only if it has never been part of a cluster.
func (w *world) discardUnjoinedDisk(p *pod, c *claim) bool {
	if c.disk.uuid != "" {
		return false
	}
	w.deletePod("ADMIN", p, "is deleted with its claim")
	return w.discardClaim(c)
}

// startOver is for a new cluster whose masters all run, and whose logs show that they will not elect one of them.
func startOver(w *world, s stall) bool {
	if endIsolationOfMasters(w, s) {
		return true
	}
	down := func(p *pod) bool { return p.Roles.Master() && !p.process.answers() }
	return !slices.ContainsFunc(w.kube.pods.live(), down) && giveUpUnknownCluster(w, s)
}
