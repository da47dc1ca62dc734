package model

import (
	"slices"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

// Cluster is an observation together with the ledger, as the decisions so far have left it. Its exported
// fields are those of the Observation.
type Cluster struct {
	Now          time.Time
	Desired      *desired.Cluster
	NodeSets     map[string]NodeSet
	StatefulSets map[string]StatefulSet
	Pods         []Pod
	Claims       []Claim
	DefaultClass string
	// ObservedDiscovery is what the ConfigMap holds. The method Discovery gives what it should.
	ObservedDiscovery *v1.Discovery
	ObservedPDBs      *PDBs
	UpgradeSnapshot   *UpgradeSnapshot
	ES                *esstate.Cluster
	ESError           error

	// ledger lacks the grants, which are in the sets, and the changes, which are in the nodes.
	ledger  v1.Orchestration
	uuid    string
	highest esversion.Version
	sets    []*Set
	nodes   []*Node
	byName  map[string]*Node
	shards  *shardIndex

	rebuilt, masterReserved, changeClosed bool
}

// Read joins an observation with its ledger.
func Read(o *Observation) *Cluster {
	c := &Cluster{
		Now: o.Now, Desired: o.Desired, NodeSets: o.NodeSets, StatefulSets: o.StatefulSets, Pods: o.Pods, Claims: o.Claims,
		ObservedDiscovery: o.Discovery, ObservedPDBs: o.PDBs, UpgradeSnapshot: o.UpgradeSnapshot,
		DefaultClass: o.DefaultClass, ES: o.ES, ESError: o.ESError, uuid: o.ClusterUUID,
	}
	if o.Ledger != nil {
		c.ledger, c.highest = *o.Ledger, esversion.Of(o.Ledger.HighestVersion)
		c.ledger.Sets, c.ledger.Changes = nil, nil
		for i := range o.Ledger.Sets {
			c.addSet(&o.Ledger.Sets[i])
		}
		c.loadNodes(o.Ledger.Changes)
	}
	return c
}

func (c *Cluster) addSet(grant *v1.SetGrant) *Set {
	s := &Set{Name: grant.Name, Desired: c.Desired.Set(grant.Name), grant: *grant, version: esversion.Of(grant.Template.Version)}
	s.grant.Trial = grant.Trial.DeepCopy()
	c.sets = append(c.sets, s)
	if s.Desired != nil {
		s.specSize = s.Desired.Size
		c.resize(s)
	}
	return s
}

func (c *Cluster) addNode(s *Set, ordinal int32) *Node {
	n := &Node{Name: c.NodeName(s, ordinal), Ordinal: ordinal, Set: s}
	c.nodes = append(c.nodes, n)
	c.byName[n.Name] = n
	return n
}

// loadNodes makes a node for every granted ordinal and every open change.
func (c *Cluster) loadNodes(changes []v1.Change) {
	c.nodes, c.byName = make([]*Node, 0, len(c.Pods)), make(map[string]*Node, len(c.Pods))
	for _, s := range c.sets {
		for ordinal := range s.grant.Size {
			c.addNode(s, ordinal)
		}
	}
	for _, change := range changes {
		n := c.byName[change.Node]
		if n == nil {
			set, ordinal := c.ParseNodeName(change.Node)
			if c.Set(set) == nil {
				continue
			}
			n = c.addNode(c.Set(set), ordinal)
		}
		if change.Kind == v1.ChangeDemote {
			n.setChanges(n.change, &change)
		} else {
			n.setChanges(&change, n.demotion)
		}
	}
	c.attachObservations()
	c.noteLockedOut()
}

func (n *Node) setChanges(change, demotion *v1.Change) {
	n.change, n.demotion, n.effects = change, demotion, EffectsOf(change).with(EffectsOf(demotion))
}

func (c *Cluster) attachObservations() {
	for i := range c.Pods {
		if n := c.byName[c.Pods[i].Name]; n != nil {
			n.Pod = &c.Pods[i]
		}
	}
	for i := range c.Claims {
		if n := c.NodeOf(&c.Claims[i]); n != nil {
			if n.claims = append(n.claims, &c.Claims[i]); c.Claims[i].Template == v1.DataVolume {
				n.Claim = &c.Claims[i]
			}
		}
	}
	if c.ES == nil {
		return
	}
	for i := range c.ES.Members {
		if n := c.byName[c.ES.Members[i].Name]; n != nil {
			n.Member = &c.ES.Members[i]
		}
	}
	if c.ES.Routing == nil {
		return
	}
	for i := range c.ES.Routing.Shards {
		s := &c.ES.Routing.Shards[i]
		for _, name := range [...]string{s.Node, s.Target} {
			if name == "" {
				continue
			}
			if n := c.byName[name]; n != nil {
				n.Shards++
				n.Bytes += s.Bytes
			}
		}
	}
}

// NodeName names an ordinal of a set.
func (c *Cluster) NodeName(s *Set, ordinal int32) string {
	return names.Node(c.Desired.Name, s.Name, ordinal)
}

// ParseNodeName takes the name of one of this cluster's nodes apart.
func (c *Cluster) ParseNodeName(node string) (set string, ordinal int32) {
	set, ordinal, _ = names.ParseNode(c.Desired.Name, node)
	return set, ordinal
}

// Sets are the sets in the ledger, in its order.
func (c *Cluster) Sets() []*Set { return c.sets }

// Set finds a set in the ledger, or returns nil.
func (c *Cluster) Set(name string) *Set {
	for _, s := range c.sets {
		if s.Name == name {
			return s
		}
	}
	return nil
}

// DesiredSets are the sets that are both in the ledger and in the spec, in the order of the spec.
func (c *Cluster) DesiredSets() []*Set {
	sets := make([]*Set, 0, len(c.Desired.Sets))
	for i := range c.Desired.Sets {
		if s := c.Set(c.Desired.Sets[i].Name); s != nil {
			sets = append(sets, s)
		}
	}
	return sets
}

// Nodes are all the nodes.
func (c *Cluster) Nodes() []*Node { return c.nodes }

// Node finds a node by name, or returns nil.
func (c *Cluster) Node(name string) *Node { return c.byName[name] }

// Find is the first node that passes a test, or nil.
func (c *Cluster) Find(test func(*Node) bool) *Node {
	if i := slices.IndexFunc(c.nodes, test); i >= 0 {
		return c.nodes[i]
	}
	return nil
}

// Any reports whether some node passes a test.
func (c *Cluster) Any(test func(*Node) bool) bool { return slices.ContainsFunc(c.nodes, test) }

// Filter lists the nodes that pass a test.
func (c *Cluster) Filter(test func(*Node) bool) (nodes []*Node) {
	for _, n := range c.nodes {
		if test(n) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// Count is the number of nodes that pass a test.
func (c *Cluster) Count(test func(*Node) bool) (total int32) {
	for _, n := range c.nodes {
		if test(n) {
			total++
		}
	}
	return total
}
