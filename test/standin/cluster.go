// Package standin answers the operator's requests as Elasticsearch 8 does, for clusters that are too large or too many
// to run for real. It keeps members, voters, settings and the place of every shard copy, and it holds no documents.
// It takes any password. test/contract holds it to the same clauses as a real server.
package standin

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// Version is the version that every node reports.
const Version = "8.19.21"

// Node describes a node as it starts.
type Node struct {
	Name       string
	Roles      v1.Roles
	Attributes map[string]string
}

// node is a node that has been a member. It keeps its ID and its data while it is away.
type node struct {
	Node
	id     string
	member bool
	// excluded and zone follow from the cluster settings.
	excluded bool
	zone     string
}

// Cluster is one cluster. It is safe for concurrent use.
type Cluster struct {
	name, uuid string
	meter      meter
	// hold is what answers with the routing table wait for.
	hold atomic.Pointer[sync.WaitGroup]

	mutex sync.Mutex
	// version counts the changes to the cluster state, which is all that follows.
	version               int
	nodes                 []*node
	elected               *node
	voters                []*node
	votingExclusions      []votingExclusion
	persistent, transient map[string]string
	routing               routing
	// rendered holds the answers that were given about this version of the cluster state, by request.
	rendered map[string]answer
}

// New returns a cluster without nodes. It forms when its first master joins.
func New(name string) *Cluster {
	return &Cluster{name: name, uuid: identifier(name), persistent: map[string]string{}, transient: map[string]string{}}
}

// Join makes a node a member. A node that was one before comes back with its ID and its shard copies.
func (c *Cluster) Join(joining Node) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	n := c.named(joining.Name)
	if n == nil {
		n = &node{id: identifier(c.name, joining.Name)}
		c.nodes = append(c.nodes, n)
	}
	n.Node, n.member = joining, true
	c.elect()
	c.applySettings()
	c.changed()
}

// Leave takes a node out of the members. If it still serves, it says that it knows of no master.
func (c *Cluster) Leave(name string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if n := c.named(name); n != nil && n.member {
		n.member = false
		c.routing.lose(n)
		c.elect()
		c.changed()
	}
}

// Members lists the members, with the elected master first.
func (c *Cluster) Members() (members []Node) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, n := range c.nodes {
		if n == c.elected {
			members = slices.Insert(members, 0, n.Node)
		} else if n.member {
			members = append(members, n.Node)
		}
	}
	return members
}

// ID is the node ID that goes with a name.
func (c *Cluster) ID(name string) string { return identifier(c.name, name) }

func (c *Cluster) named(name string) *node {
	return c.find(func(n *node) bool { return n.Name == name })
}

func (c *Cluster) find(matches func(*node) bool) *node {
	if i := slices.IndexFunc(c.nodes, matches); i >= 0 {
		return c.nodes[i]
	}
	return nil
}

// changed publishes a new version of the cluster state.
func (c *Cluster) changed() {
	c.version++
	c.rendered = nil
	c.routing.settled = false
}

// identifier derives an ID of the length and the alphabet that Elasticsearch uses.
func identifier(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return base64.RawURLEncoding.EncodeToString(sum[:16])
}
