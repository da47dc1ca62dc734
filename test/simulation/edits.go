package simulation

import (
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

// Limits that keep a history small.
const (
	maxSets  = 4
	maxNodes = 9
)

// apply creates the Elasticsearch.
func (w *world) apply(s spec) {
	w.noteSpec(w.kube.objects.create(object{uid: w.uid(), spec: &s, resolved: s.resolve()}))
}

// edit changes the spec, and reports whether admission let it.
func (w *world) edit(change func(*spec)) bool {
	old := w.kube.object()
	if old == nil {
		return false
	}
	next := old.spec.clone()
	change(&next)
	resolved := next.resolve()
	// The webhook lets the annotations change whatever the spec is.
	if errs := w.refusals(old, resolved); len(errs) > 0 && !equality.Semantic.DeepEqual(&old.manifest.Spec, &resolved.manifest.Spec) {
		w.kube.refused = errs
		return false
	}
	if w.recording != nil {
		w.recording.event("apply", next.String())
	}
	w.kube.earlier = append(w.kube.earlier, *old.spec)
	w.noteSpec(w.kube.objects.update(old, func(o *object) { o.spec, o.resolved = &next, resolved }))
	return true
}

func (w *world) noteSpec(o *object) {
	w.changes++
	if w.trace != nil {
		w.nameRevisions(o)
		w.note("USER", "applies", o.text)
	}
}

// editSet changes one set, picked by chance, unless the cluster would grow too large.
func (w *world) editSet(change func(*spec, *setSpec)) {
	w.edit(func(s *spec) {
		before := s.clone()
		change(s, &s.sets[w.random.IntN(len(s.sets))])
		if len(s.sets) > maxSets || s.count(func(v1.Roles) bool { return true }) > maxNodes {
			*s = before
		}
	})
}

func (w *world) unusedName(s *spec) string {
	return pick(w, slices.DeleteFunc([]string{"a", "b", "m", "d", "z"}, func(name string) bool { return s.set(name) != nil })...)
}

func (w *world) drawRoles(s *spec) v1.Roles {
	if !esversion.Of(s.version).Zen1() && w.chance(25) {
		return pick(w, hotRoles, warmRoles)
	}
	return pick(w, masterRoles, dataRoles, mixedRoles, ingestRoles)
}

// splitIntoTiers makes the data nodes of some new clusters hot, and adds warm ones.
func (w *world) splitIntoTiers(s *spec) {
	if d := s.set("d"); d != nil && !esversion.Of(s.version).Zen1() && w.chance(30) {
		d.roles = hotRoles
		s.sets = append(s.sets, setSpec{name: "w", roles: warmRoles, count: pick[int32](w, 1, 2)})
	}
}

func resize(w *world) {
	w.editSet(func(_ *spec, set *setSpec) { set.count = max(0, set.count+pick[int32](w, -2, -2, -1, -1, 1, 1, 2)) })
}

func addSet(w *world) {
	w.editSet(func(s *spec, _ *setSpec) {
		set := setSpec{name: w.unusedName(s), roles: w.drawRoles(s), count: pick[int32](w, 1, 1, 2, 3)}
		set.ephemeral = !set.roles.Master() && w.chance(30)
		set.missingClass = !set.ephemeral && !w.calm && w.chance(8)
		s.sets = append(s.sets, set)
	})
}

func removeSet(w *world) { w.editSet(func(s *spec, set *setSpec) { s.remove(set.name) }) }

func renameSet(w *world) { w.editSet(func(s *spec, set *setSpec) { set.name = w.unusedName(s) }) }

func toggleScaling(w *world) { w.editSet(func(_ *spec, set *setSpec) { set.scaled = !set.scaled }) }

func changeRoles(w *world) {
	w.editSet(func(s *spec, set *setSpec) {
		if !set.ephemeral {
			set.roles = w.drawRoles(s)
		}
	})
}

func changeConfig(w *world) {
	w.editSet(func(s *spec, set *setSpec) {
		if w.chance(50) {
			s.config++
		} else {
			set.config++
		}
	})
}

func breakTemplate(w *world) {
	w.editSet(func(_ *spec, set *setSpec) { set.flaw = pick(w, flaws...) })
}

func growVolumes(w *world) {
	w.editSet(func(_ *spec, set *setSpec) { set.grownBy++ })
}

func upgrade(w *world) {
	w.edit(func(s *spec) {
		switch esversion.Of(s.version).Major {
		case 6:
			s.version = pick(w, v7, v7, v7Patch, "7.17.99")
		case 7:
			s.version = pick(w, v7Patch, v8, v8, "8.19.99")
		default:
			s.version = pick(w, v8Patch, v8Patch, "8.19.99")
		}
		if w.calm {
			s.version = strings.Replace(s.version, ".99", ".30", 1)
		}
	})
}

// upgradeBadly is an upgrade on which the first node crashes, or runs without joining.
func upgradeBadly(w *world) {
	w.edit(func(s *spec) {
		with := pick(w, badConfig, badConfig, isolated)
		s.version = map[int]string{6: v7, 7: v8, 8: v8Patch}[esversion.Of(s.version).Major]
		for i := range s.sets {
			s.sets[i].flaw = with
		}
	})
}

func changeGates(w *world) { w.edit(w.drawGates) }

func (w *world) drawGates(s *spec) {
	s.canary, s.windowed = desired.Canary{Soak: pick(w, 0, 30*time.Second, 30*time.Minute), Manual: w.chance(40)}, w.chance(40)
}

// passGate approves what the status offers, or lets time pass until a soak ends or a window opens.
func passGate(w *world) {
	if value := w.outcome.Plan.Rollout.Approve; value != "" {
		w.approve(value)
	} else if at := w.outcome.Plan.WakeAt(); at.After(w.now) && w.outcome.Plan.AtRest() {
		w.do("wait", at.Sub(w.now).String())
	}
}

func changeAwareness(w *world) {
	w.edit(func(s *spec) { s.aware, s.zoned, s.restartBy = !s.aware, w.chance(30), w.chance(50) })
}

func changeBudget(w *world) { w.edit(w.drawPolicies) }

func (w *world) drawPolicies(s *spec) {
	s.maxUnavailable = pick(w, nil, nil, nil, new(int32(0)), new(int32(1)), new(int32(2)), new(int32(-1)))
	s.maxSurge = pick(w, nil, nil, nil, new(int32(0)), new(int32(1)))
	if s.maxUnavailable != nil && *s.maxUnavailable == 0 {
		s.maxSurge = pick(w, nil, new(int32(1)))
	}
	s.restartBy, s.retainClaims, s.noPDBs = w.chance(50), w.chance(15), w.chance(15)
}

func togglePause(w *world) { w.edit(func(s *spec) { s.paused = !s.paused }) }

// revert goes back to the last spec, or now and then to an older one.
func revert(w *world) {
	if earlier := w.kube.earlier; len(earlier) > 0 {
		back := pick(w, earlier[len(earlier)-1], earlier[len(earlier)-1], pick(w, earlier...))
		w.edit(func(s *spec) { *s = back.clone() })
	}
}
