package simulation

import (
	"slices"

	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/names"
)

// tickKube gives a turn to Kubernetes' own controllers and to the kubelets.
func (w *world) tickKube() {
	for _, p := range w.kube.pods.live() {
		if p.Terminating {
			w.terminate(p)
		}
	}
	for _, c := range w.kube.claims.live() {
		w.syncClaim(c)
	}
	for _, s := range w.kube.statefulSets.live() {
		if w.soon() {
			w.syncStatefulSet(s)
		}
	}
	for _, p := range w.kube.pods.live() {
		if !p.Terminating && !p.ready() {
			w.launch(p)
		}
	}
}

// syncStatefulSet is the StatefulSet controller, for OnDelete and Parallel.
func (w *world) syncStatefulSet(s *statefulSet) {
	k := &w.kube
	if s.terminating {
		k.statefulSets.delete(s)
		w.happen("kube", "StatefulSet", s.set, "is gone and its pods are orphans")
		return
	}
	if s.acting != s.grant && (s.acting == nil || w.soon()) {
		s = k.statefulSets.update(s, func(s *statefulSet) { s.acting = s.grant })
		w.changes++
	}
	var present uint
	for _, p := range k.pods.live() {
		if p.set != s.set {
			continue
		}
		present |= 1 << p.ordinal
		if p.ordinal >= s.acting.Size && !p.Terminating {
			w.monitor.scaledAway(p)
			w.deletePod("kube", p, "is scaled away")
		} else if p.Host == "" && !p.Terminating && !p.Ephemeral && len(s.claims) > 0 && k.claim(p.Name) == nil {
			// A pod that is still Pending gets its missing claim.
			c := w.createClaim(s, p.slot)
			k.pods.update(p, func(p *pod) { p.disk = c.disk })
			w.happen("kube", "pod", p.Name, "gets a new claim")
		}
	}
	for ordinal := range s.acting.Size {
		if present&(1<<ordinal) == 0 {
			w.createPod(s, slot{s.set, ordinal})
		}
	}
}

func (w *world) createPod(s *statefulSet, at slot) {
	k := &w.kube
	name := at.String()
	c := k.claim(name)
	switch {
	case len(s.claims) == 0:
		c = &claim{disk: w.newDisk()}
	case c == nil:
		c = w.createClaim(s, at)
	case c.Terminating:
		return
	}
	template := &s.acting.Template
	version := esversion.Of(template.Version)
	p := k.pods.create(pod{
		slot: at, template: template, defect: flawOf(template).on(version), disk: c.disk, createdAt: w.now, probedAt: w.now,
		Name: name, UID: w.uid(), Revision: s.acting.Revision, Version: version,
		Roles: template.Roles, Ephemeral: len(s.claims) == 0,
	})
	w.happen("kube", "pod", name, "is created from", p.Revision)
	w.monitor.podCreated(p)
}

func (w *world) createClaim(s *statefulSet, at slot) *claim {
	return w.kube.claims.create(claim{
		slot: at, disk: w.newDisk(), class: classOf(s.claims), metadata: s.claims[0].Metadata,
		Name: names.DataClaim(at.String()), UID: w.uid(), Node: at.String(), Labelled: true, Request: claimBytes(s.claims),
	})
}

func (w *world) deletePod(actor string, p *pod, why string) {
	if !p.Terminating {
		w.kube.pods.update(p, func(p *pod) { p.Terminating, p.deletedAt = true, w.now })
		w.happen(actor, "pod", p.Name, why)
	}
}

func (w *world) syncClaim(c *claim) {
	k := &w.kube
	switch {
	// Only a pod that has a host protects its claim.
	case c.Terminating && (k.pod(c.Node) == nil || k.pod(c.Node).Host == "") && w.soon():
		k.claims.delete(c)
		w.happen("kube", "the claim of", c.Node, "is gone")
		w.destroy(c.disk)
	case c.Bound && c.Capacity < c.Request && k.largestVolume > 0 && c.Request > k.largestVolume:
		if c.ResizeFailure == "" {
			k.claims.update(c, func(c *claim) { c.ResizeFailure = "the size is too large" })
			w.happen("kube", "the volume of", c.Node, "cannot grow")
		}
	case c.Bound && c.Capacity < c.Request && w.soon():
		k.claims.update(c, func(c *claim) { c.Capacity = c.Request })
		c.disk.size = c.Request
		w.happen("kube", "the volume of", c.Node, "has grown")
	}
}

func (w *world) isHeld(p *pod) bool { return slices.Contains(w.kube.held, p.Name) }
