package validation

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
)

func (c *check) size(s *set) {
	count, scaling := s.path.Child("count"), s.path.Child("scaling")
	switch {
	case s.Count == nil && s.Scaling == nil:
		c.require(count, "give the set a count, or scaling with a min and a max")
	case s.Count != nil && s.Scaling != nil:
		c.refuse(scaling, "a set has either count or scaling: remove one")
	case s.Count != nil:
		if *s.Count < 0 {
			c.refuse(count, "cannot be negative: use 0 for no nodes")
		}
	case s.Scaling.Min < 0:
		c.refuse(scaling.Child("min"), "cannot be negative: use 0 or more")
	case s.Scaling.Max < s.Scaling.Min:
		c.refuse(scaling.Child("max"), "is below min: use %d or more", s.Scaling.Min)
	case s.rolesKnown && s.roles.Master():
		c.refuse(scaling, "masters cannot be left to an autoscaler: use count, or take the master role from this set")
	}
}

// largest is the most nodes that the set can have.
func (s *set) largest() int {
	switch {
	case s.Count != nil:
		return int(*s.Count)
	case s.Scaling != nil:
		return int(s.Scaling.Max)
	}
	return 0
}

// holdsData reports whether the set is known to have, or to be able to get, data nodes.
func (s *set) holdsData() bool { return s.rolesKnown && s.roles.Data() && s.largest() > 0 }

// topology checks what the sets add up to.
func (c *check) topology() {
	nodes, masters, electable := 0, 0, 0
	known := true
	for _, s := range c.sets {
		known = known && s.rolesKnown && (s.Count != nil || s.Scaling != nil) && s.largest() >= 0
		nodes += s.largest()
		if s.roles.Master() {
			masters += s.largest()
		}
		if s.roles.Electable() {
			electable += s.largest()
		}
	}
	if nodes > maxNodes {
		c.refuse(setsPath, "the sets allow %d nodes, over the limit of %d: lower a count or a scaling.max", nodes, maxNodes)
	}
	if !known {
		return
	}
	if electable == 0 {
		c.require(setsPath, "no node can be elected master: give a set with a count of 1 or more the master role, without voting_only")
	} else if masters == 2 {
		c.warn(setsPath, "with two masters, losing either can stop the cluster, and restarts are outages: use three")
	}
	c.oneMasterPerHost()
	switch {
	case slices.ContainsFunc(c.sets, (*set).holdsData):
	case c.grantedDataNodes():
		c.refuse(setsPath, "this removes the last data node, whose shards would have nowhere to go: keep one, or delete the cluster")
	default:
		c.warn(setsPath, "no set has data nodes, so the cluster cannot hold an index")
	}
}

// oneMasterPerHost refuses masters that are tied to one host, and warns of those that share one already.
func (c *check) oneMasterPerHost() {
	if !c.spec.OneMasterPerHost {
		return
	}
	path := specPath.Child("oneMasterPerHost")
	pinned := map[string]int{}
	for _, s := range c.sets {
		if s.pod == nil || !s.roles.Master() {
			continue
		}
		if host := cmp.Or(s.pod.Spec.NodeName, s.pod.Spec.NodeSelector[corev1.LabelHostname]); host != "" {
			if pinned[host] += s.largest(); pinned[host] > 1 {
				c.refuse(path, "the podTemplate of node set %s puts a second master on the host %s: remove its nodeName or nodeSelector, or this field", s.Name, host)
			}
		}
	}
	inForce := func(g v1.SetGrant) bool { return g.Template.OneMasterPerHost }
	if ledger := c.es.Status.Orchestration; ledger != nil && !slices.ContainsFunc(ledger.Sets, inForce) {
		c.warn(path, "a master that shares its host with another, and whose volume cannot leave that host, will not start again: "+
			"move it first, with kubectl cordon and kubectl es replace")
	}
}

func (c *check) grantedDataNodes() bool {
	ledger := c.es.Status.Orchestration
	return ledger != nil && slices.ContainsFunc(ledger.Sets, func(g v1.SetGrant) bool { return g.Size > 0 && g.Template.Roles.Data() })
}
