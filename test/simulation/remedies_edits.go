package simulation

import (
	"regexp"
	"slices"
	"strings"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
)

const clearVotingExclusions = "Clear the voting exclusions that the operator did not make, with DELETE /_cluster/voting_config_exclusions?wait_for_removal=false"

// editRemedies are for edits that cannot be carried out as they stand.
var editRemedies = []remedy{
	{v1.ReasonChangeBudget, "Raise spec.updateStrategy.changeBudget.maxUnavailable", raiseMaxUnavailable},
	{v1.ReasonUpgradeOrder, "Raise spec.updateStrategy.changeBudget.maxUnavailable to *, so that the upgrade goes on without *, which needs a repair", setMaxUnavailable},
	{v1.ReasonQuorum, "Raise spec.updateStrategy.changeBudget.maxSurge, so that a new master can join first", raiseMaxSurge},
	{v1.ReasonQuorum, clearVotingExclusions, clearExclusions},
	{v1.ReasonAwaitingTurn, clearVotingExclusions, clearExclusions},
	{v1.ReasonDeprecations, "Resolve them on the running version. To upgrade regardless, set the annotation " + v1.AnnotationIgnoreDeprecations + "=*", resolveDeprecations},
	{v1.ReasonUpgradeBlocked, "Correct spec.version", func(w *world, _ stall) bool { return w.setVersion(w.highestVersion()) }},
	{v1.ReasonUpgradeBlocked, "Set spec.version to * until that upgrade is over", setVersionForNow},
	{v1.ReasonUpgradeBlocked, "Set spec.version back to *, and change it again once the cluster is ready", setVersionForNow},
	{v1.ReasonUpgradeBlocked, "Keep node set * in the spec, with the roles that it has, until it has been upgraded", keepSet},
	{v1.ReasonUpgradeBlocked, "Keep the old masters in the spec until the upgrade is over, and remove them in a later edit", keepMasters},
	{v1.ReasonRoleChange, "Put the roles back, add a new set with the roles that you want, and remove this one", replaceSet},
	{v1.ReasonAwareness, "Put the attribute back in the spec, and remove it once the cluster has a master", keepAttribute},
	{anyReason, "Put back the nodes that the edit removes and the roles that it changes. Once the cluster is ready, change one node set at a time", oneSetAtATime},
	{v1.ReasonInvalid, "Nothing is changed until the spec is corrected", correctSpec},
	{anyReason, "If this edit also repairs *, apply the repair alone first", repairAloneOrUpgradeAlone},
	{v1.ReasonUpgradeOrder, "If this edit also repairs *, apply the repair alone first. " +
		"If that node can start only on the new version, raise spec.updateStrategy.changeBudget.maxUnavailable to *", repairAloneOrGoOn},
	{v1.ReasonUpgradeOrder, "If this edit also repairs *, apply the repair alone first. " +
		"If that node can start only on the new version, give it a new, empty volume with kubectl es replace *", repairAloneOrReplace},
	{v1.ReasonDeprecations, "If this edit also repairs *, apply the repair alone first. " +
		"If that node can start only on the new version, set the annotation " + v1.AnnotationIgnoreDeprecations + "=*", repairAloneOrIgnoreDeprecations},
}

// correctSpec does what the messages of validation say, all in one edit, because admission refuses a spec that is half right.
func correctSpec(w *world, _ stall) bool {
	sets := w.kube.object().spec.sets
	return w.editIf(func(s *spec) {
		for _, wait := range w.status.waits {
			switch {
			case wait.Reason != v1.ReasonInvalid:
			case strings.HasPrefix(wait.Message, "spec.version"):
				s.goTo(w.highestVersion())
			case strings.Contains(wait.Message, "this removes the last data node"):
				s.restore(w.newSetName("room"), dataRoles, 1, false)
			case strings.Contains(wait.Message, "rename the set"):
				i := number(setPath.FindStringSubmatch(wait.Message)[1])
				s.sets[i].name = w.newSetName(sets[i].name)
			}
		}
	})
}

var setPath = regexp.MustCompile(`^spec\.nodeSets\[(\d+)\]`)

func raiseMaxUnavailable(w *world, _ stall) bool {
	return w.editIf(func(s *spec) {
		if s.maxUnavailable != nil && *s.maxUnavailable == 0 {
			s.maxUnavailable = new(int32(1))
		} else {
			s.maxUnavailable = new(int32(-1))
		}
	})
}

func setMaxUnavailable(w *world, s stall) bool {
	return w.editIf(func(next *spec) { next.maxUnavailable = new(int32(number(s.blanks[0]))) })
}

func raiseMaxSurge(w *world, _ stall) bool { return w.editIf(func(s *spec) { s.maxSurge = nil }) }

func clearExclusions(w *world, _ stall) bool {
	if len(w.monitor.adminExcludedVoters) == 0 {
		return false
	}
	w.es.votingExclusions, w.monitor.adminExcludedVoters = nil, nil
	w.happen("ADMIN", "clears the voting exclusions")
	return true
}

func resolveDeprecations(w *world, _ stall) bool {
	w.es.deprecated = false
	w.happen("ADMIN", "resolves the deprecations")
	return true
}

// highestVersion is the one that the status shows, or else the one in the spec.
func (w *world) highestVersion() string {
	switch o := w.kube.object(); {
	case o.ledger != nil && o.ledger.HighestVersion != "":
		return o.ledger.HighestVersion
	case !o.reported.version.IsZero():
		return o.reported.version.String()
	default:
		return o.spec.version
	}
}

// goTo sets the version. On 6.8 admission refuses the roles of the tiers, so their sets get the plain data role.
func (s *spec) goTo(version string) {
	s.version = version
	for i := range s.sets {
		if version == v6 && s.sets[i].roles.Data() {
			s.sets[i].roles = joinRoles(s.sets[i].roles, nil)
		}
	}
}

func (w *world) setVersion(version string) bool {
	return w.editIf(func(s *spec) { s.goTo(version) })
}

func setVersionForNow(w *world, s stall) bool {
	return w.editForNow(func(next *spec) { next.goTo(s.blanks[0]) })
}

// restore makes a spec ask for the roles that a set has, and for no fewer nodes.
func (s *spec) restore(name string, roles v1.Roles, size int32, ephemeral bool) {
	if s.set(name) == nil {
		s.sets = append(s.sets, setSpec{name: name, ephemeral: ephemeral})
	}
	if set := s.set(name); set.count < size || !slices.Equal(set.roles, roles) {
		set.roles, set.count, set.scaled = roles, max(set.count, size), false
	}
	// Admission refuses a cluster without masters or without data nodes.
	if s.count(v1.Roles.Master) == 0 || s.count(v1.Roles.Data) == 0 {
		s.restore("spare", mixedRoles, 1, false)
	}
}

// keep makes a spec ask for a set as it has been granted.
func (s *spec) keep(g *v1.SetGrant) {
	if s.set(g.Name) == nil {
		s.sets = append(s.sets, setSpec{
			name: g.Name, ephemeral: len(g.Claims) == 0, missingClass: lacksClass(g.Claims), grownBy: max(claimBytes(g.Claims)>>30-1, 0),
			fast: classOf(g.Claims) == fastClass,
		})
	}
	s.restore(g.Name, g.Template.Roles, g.Size, false)
	s.goTo(s.version) // The grant may have roles that the spec's version lacks.
}

func (w *world) keepAllSets(s *spec) {
	for _, g := range w.kube.object().ledger.Sets {
		if g.Size > 0 {
			s.keep(&g)
		}
	}
}

// oneSetAtATime takes back what an edit does to the sets that are there, and asks for it again set by set.
func oneSetAtATime(w *world, _ stall) bool {
	wanted := w.kube.object().spec
	if !w.editIf(w.keepAllSets) {
		return false
	}
	// The edit that is postponed last is made first. Sets that only gain a role have to go before those that lose one.
	var losing, gaining []func(*spec)
	for _, set := range w.kube.object().spec.sets {
		edit := func(s *spec) { s.reshape(set, wanted) }
		if want := wanted.set(set.name); want != nil && slices.Equal(want.roles, joinRoles(want.roles, set.roles)) {
			gaining = append(gaining, edit)
		} else {
			losing = append(losing, edit)
		}
	}
	w.postponed = slices.Concat(w.postponed, losing, gaining)
	return true
}

func keepSet(w *world, s stall) bool {
	return w.editForNow(func(next *spec) { next.keep(w.kube.object().ledger.Set(strings.Trim(s.blanks[0], `"`))) })
}

func keepMasters(w *world, _ stall) bool {
	return w.editForNow(func(s *spec) {
		for _, g := range w.kube.object().ledger.Sets {
			if g.Size > 0 && g.Template.Roles.Master() {
				s.keep(&g)
			}
		}
	})
}

// newSetName is a name that no set has, and no claim.
func (w *world) newSetName(name string) string {
	o := w.kube.object()
	for o.spec.set(name) != nil || o.ledger.Set(name) != nil || slices.ContainsFunc(w.kube.claims.live(), func(c *claim) bool { return c.set == name }) {
		name += "2"
	}
	return name
}

func (w *world) renameSet(name string) bool {
	return w.editIf(func(s *spec) { s.set(name).name = w.newSetName(name) })
}

func replaceSet(w *world, s stall) bool { return w.renameSet(s.set()) }

func (w *world) addDataSet(count int32) bool {
	return w.editIf(func(s *spec) { s.restore(w.newSetName("room"), dataRoles, count, false) })
}

func keepAttribute(w *world, _ stall) bool {
	w.postponed = append(w.postponed, func(s *spec) { s.zoned = false })
	return w.editIf(func(s *spec) { s.zoned = true })
}

// repairAlone takes back what else the edit asks for: other roles, fewer nodes and another version.
func repairAlone(w *world, s stall) bool {
	p, want := w.kube.pod(s.blanks[0]), w.kube.object().spec
	repairs := p.flaw() != sound && want.set(p.set).flaw != p.flaw()
	// Another version is the repair of one that does not exist, and of one that is too old to join.
	if p.Version.Patch == mistyped || (p.process.answers() && w.es.hasMaster() && !w.es.admits(p.process)) {
		repairs = want.version != p.Version.String()
	}
	return repairs && (w.editForNow(func(s *spec) { w.keepAllSets(s); s.goTo(w.highestVersion()) }) || w.editForNow(w.keepAllSets))
}

// repairAloneOrUpgradeAlone also knows that the spec's version is the repair of a node whose log says that its disk has that version.
func repairAloneOrUpgradeAlone(w *world, s stall) bool {
	p := w.kube.pod(s.blanks[0])
	repairs := p.Version.Less(p.disk.version) && !esversion.Of(w.kube.object().spec.version).Less(p.disk.version)
	return repairAlone(w, s) || (repairs && w.editForNow(w.keepAllSets))
}

func repairAloneOrGoOn(w *world, s stall) bool {
	p := w.kube.pod(s.blanks[0])
	return repairAlone(w, s) || (p.Version.Less(p.disk.version) && w.editIf(func(next *spec) { next.maxUnavailable = new(int32(number(s.blanks[1]))) }))
}

func repairAloneOrReplace(w *world, s stall) bool {
	p := w.kube.pod(s.blanks[0])
	return repairAlone(w, s) || (p.Version.Less(p.disk.version) && replaceNode(w, s))
}

func repairAloneOrIgnoreDeprecations(w *world, s stall) bool {
	p := w.kube.pod(s.blanks[0])
	return repairAlone(w, s) || (p.Version.Less(p.disk.version) && w.editIf(func(next *spec) { next.overrides.IgnoreDeprecations = s.blanks[1] }))
}
