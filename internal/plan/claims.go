package plan

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/desired"
)

func (p *planner) dataClaim(node string) *Claim {
	for i := range p.Claims {
		if c := &p.Claims[i]; c.Node == node && c.Template == v1.DataVolume {
			return c
		}
	}
	return nil
}

// mounter is the node that uses a claim, or nil. A claim that was kept from an earlier set of the same
// name is none of a node's business, unless its set has that claim template too.
func (p *planner) mounter(c *Claim) *node {
	if n := p.byName[c.Node]; n != nil && hasTemplate(n.grant.Claims, c.Template) {
		return n
	}
	return nil
}

// ours reports whether a claim was made for this cluster, or given to it.
func (p *planner) ours(c *Claim) bool {
	if c.Stamp.ClusterUUID != "" {
		return c.Stamp.ClusterUUID == p.uuid
	}
	return c.Labelled || p.want.Overrides.AdoptVolumes
}

func (p *planner) deleteClaim(c *Claim) {
	if !c.Terminating {
		p.do(DeleteClaim{Name: c.Name, UID: c.UID})
	}
}

// stampClaims writes on each data claim what is needed to come back from the claims alone.
func (p *planner) stampClaims() {
	if p.uuid == "" {
		return
	}
	for i := range p.Claims {
		c := &p.Claims[i]
		n := p.mounter(c)
		joined := n != nil && n.joined()
		stamp := c.Stamp
		switch {
		case c.Terminating:
			continue
		case c.Template != v1.DataVolume:
			if joined && !c.Labelled {
				p.do(StampClaim{Name: c.Name, UID: c.UID})
			}
			continue
		case n == nil || n.leavingAt(v1.StageReleasing):
			if !p.retires(n, c) {
				continue
			}
			stamp.ClusterUUID, stamp.Retired = p.uuid, true
		// A claim becomes this cluster's when its node joins: a new, empty one holds nothing to come back from.
		case joined || stamp.ClusterUUID == p.uuid:
			stamp.ClusterUUID, stamp.Retired = p.uuid, false
			// The stamps of masters also tell whether the cluster has left 6.8, which starting alone does not do.
			if n.pod != nil && n.pod.Started && (joined || !p.ledger.Zen1 || !n.master()) {
				stamp.Roles, stamp.Version = n.pod.Roles, p.startedVersion(n)
			}
		default:
			continue
		}
		if !c.Labelled || stamp.ClusterUUID != c.Stamp.ClusterUUID || stamp.Retired != c.Stamp.Retired ||
			stamp.Version != c.Stamp.Version || !slices.Equal(stamp.Roles, c.Stamp.Roles) {
			p.do(StampClaim{Name: c.Name, UID: c.UID, Stamp: stamp})
		}
	}
}

// retires reports whether a data claim outlives its node, which is nil once its leave has closed.
func (p *planner) retires(n *node, c *Claim) bool {
	if n != nil {
		return p.ours(c) && !p.disposable(n, c)
	}
	return c.Labelled && c.Bound && p.ours(c) && !p.ledger.StartingOver && !slices.ContainsFunc(p.Pods, func(pod Pod) bool { return pod.Name == c.Node })
}

// growVolumes grows the claims first, and their template only once they all have the capacity. Until then
// the spec can be reverted, and a crash finds the difference still there.
func (p *planner) growVolumes() {
	for i := range p.want.Sets {
		want := &p.want.Sets[i]
		g := p.ledger.Set(want.Name)
		grown := true
		for j := range p.Claims {
			c := &p.Claims[j]
			if n := p.mounter(c); n != nil && n.grant == g && n.staying() && !c.Terminating && !p.growClaim(c, want) {
				grown = false
			}
		}
		if grown && !v1.SameClaims(g.Claims, want.Claims) {
			g.Claims = want.Claims
			p.regrant(g)
		}
	}
}

// growClaim reports whether a claim has its size.
func (p *planner) growClaim(c *Claim, want *desired.Set) bool {
	i := slices.IndexFunc(want.Claims, func(t v1.ClaimTemplate) bool { return t.Name == c.Template })
	if i < 0 {
		return true
	}
	size := want.Claims[i].Spec.Resources.Requests[corev1.ResourceStorage]
	switch bytes := size.Value(); {
	case c.Capacity >= bytes, c.Request >= bytes && c.Capacity == 0: // a new claim has no capacity yet
		return true
	case !c.Bound:
		p.wait(waiting(v1.ReasonVolumeResizing, "claim %s can grow to %s once it is bound", c.Name, &size))
	case c.Request < bytes:
		p.do(GrowClaim{Name: c.Name, UID: c.UID, Bytes: bytes})
	default:
		p.wait(waiting(v1.ReasonVolumeResizing, "claim %s is growing to %s; if its storage driver cannot grow a mounted volume, restart the node set", c.Name, &size))
	}
	return false
}
