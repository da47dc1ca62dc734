package simulation

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/shardwright/shardwright/internal/plan/model"
)

// Apply carries out a step, with the preconditions that its documentation promises.
func (p *pass) Apply(_ context.Context, step model.Step) error {
	return p.write(func() error {
		p.noteStep(step)
		switch step := step.(type) {
		case model.WriteDiscovery:
			return p.writeDiscovery(step)
		case model.WriteNodeSet:
			return p.writeNodeSet(step)
		case model.RemoveSet:
			return p.removeSet(step.Set)
		case model.WritePDBs:
			put(&p.kube.pdbs, step.PDBs)
			return nil
		case model.DeletePod:
			return p.restartPod(step)
		case model.StampClaim:
			return p.changeClaim(step.UID, func(c *claim) { c.Labelled, c.Stamp = true, c.stampedWith(step.Stamp) })
		case model.GrowClaim:
			if p.kube.fixedVolumes {
				return errRefused
			}
			return p.changeClaim(step.UID, func(c *claim) { c.Request, c.ResizeFailure = step.Bytes, "" })
		case model.EditClaim:
			return p.changeClaim(step.UID, func(c *claim) { c.metadata = step.Edited(c.metadata) })
		case model.DeleteClaim:
			return p.deleteClaim(step.UID)
		}
		panic("a step that the model does not know")
	})
}

// put writes the object of a kind that has at most one.
func put[T any](s *store[T], object T) {
	if old := only(s.live()); old != nil {
		s.update(old, func(t *T) { *t = object })
	} else {
		s.create(object)
	}
}

func (p *pass) writeDiscovery(step model.WriteDiscovery) error {
	if only(p.kube.discovery.live()) != p.seen.discovery {
		return errConflict
	}
	put(&p.kube.discovery, step.Discovery)
	p.monitor.discoveryWritten(step.Discovery)
	return nil
}

func (p *pass) writeNodeSet(step model.WriteNodeSet) error {
	old := named(p.kube.nodeSets.live(), step.Grant.Name)
	if old != named(p.seen.nodeSets, step.Grant.Name) {
		return errConflict
	}
	next := nodeSet{step.Grant.Name, model.NodeSet{Grant: step.Grant.Grant, Replicas: step.Replicas, Scaled: step.Scaled}}
	if old == nil {
		next.UID = p.uid()
		p.kube.nodeSets.create(next)
	} else {
		next.UID = old.UID
		p.kube.nodeSets.update(old, func(n *nodeSet) { *n = next })
	}
	return nil
}

func (p *pass) removeSet(set string) error {
	k := &p.kube
	p.monitor.setRemoved(set)
	if s := k.statefulSet(set); s != nil && named(p.seen.statefulSets, set) != nil {
		k.statefulSets.delete(s)
	}
	if n, seen := named(k.nodeSets.live(), set), named(p.seen.nodeSets, set); n != nil && seen != nil && n.UID == seen.UID {
		k.nodeSets.delete(n)
	}
	return nil
}

func (p *pass) restartPod(step model.DeletePod) error {
	victim := p.kube.pod(step.Name)
	if victim == nil || victim.UID != step.UID {
		return errConflict
	}
	p.monitor.podDeleted(victim, p.object)
	if !victim.Terminating {
		p.kube.pods.update(victim, func(v *pod) { v.Terminating, v.deletedAt = true, p.now })
	}
	return nil
}

func (p *pass) liveClaim(uid types.UID) *claim {
	if i := slices.IndexFunc(p.kube.claims.live(), func(c *claim) bool { return c.UID == uid }); i >= 0 {
		return p.kube.claims.live()[i]
	}
	return nil
}

func (p *pass) changeClaim(uid types.UID, change func(*claim)) error {
	c := p.liveClaim(uid)
	if c == nil {
		return errConflict
	}
	p.monitor.claimChanged(c, p.kube.claims.update(c, change))
	return nil
}

func (p *pass) deleteClaim(uid types.UID) error {
	c := p.liveClaim(uid)
	if c == nil || !slices.Contains(p.seen.claims, c) {
		return errConflict
	}
	p.monitor.claimDeleted(c, p.object)
	p.kube.claims.update(c, func(c *claim) { c.Terminating = true })
	return nil
}
