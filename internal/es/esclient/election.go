package esclient

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/elastic/go-elasticsearch/v8/esapi"

	"github.com/shardwright/shardwright/internal/es/esstate"
)

// unknownUUID is what a node reports until it has been part of a cluster.
const unknownUUID = "_na_"

// witnesses is how many other nodes are asked when the masters do not settle who is elected.
const witnesses = 3

// opinion is one node's own idea of who is elected.
type opinion struct {
	from   Endpoint
	uuid   string
	master string // by name; empty if it knows none
	err    error
}

func (o opinion) elected() bool { return o.err == nil && o.master == o.from.Node }

// unled reports whether the node has answered that it knows of no master, or with the status that it gives without one.
func (o opinion) unled() bool {
	return (o.err == nil && o.master == "") || refusalOf(o.err).status == http.StatusServiceUnavailable
}

// findMaster returns the opinion of the node that names itself as the elected master.
func (c *Client) findMaster(ctx context.Context) (opinion, error) {
	if len(c.endpoints) == 0 {
		return opinion{}, errors.New("no pod is running")
	}
	var masters, others []Endpoint
	for _, endpoint := range c.endpoints {
		if endpoint.Master {
			masters = append(masters, endpoint)
		} else {
			others = append(others, endpoint)
		}
	}
	opinions := c.poll(ctx, masters)
	if !slices.ContainsFunc(opinions, opinion.elected) && !masterless(opinions) {
		opinions = append(opinions, c.poll(ctx, others[:min(len(others), witnesses)])...)
	}
	if !slices.ContainsFunc(opinions, opinion.elected) {
		opinions = append(opinions, c.poll(ctx, c.namedButUnasked(opinions))...)
	}
	return verdict(opinions)
}

// poll asks nodes at once. When the elected master has answered, the rest get only a moment longer:
// enough to notice a second cluster, but not to wait out a dead pod. The result is sorted by node.
func (c *Client) poll(ctx context.Context, nodes []Endpoint) []opinion {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	answers := make(chan opinion, len(nodes))
	for _, node := range nodes {
		go func() { answers <- c.probe(ctx, node) }()
	}
	opinions := make([]opinion, 0, len(nodes))
	for range nodes {
		answer := <-answers
		if answer.elected() {
			defer time.AfterFunc(c.limits.grace, cancel).Stop()
		}
		opinions = append(opinions, answer)
	}
	slices.SortFunc(opinions, func(a, b opinion) int { return strings.Compare(a.from.Node, b.from.Node) })
	return opinions
}

func (c *Client) probe(ctx context.Context, node Endpoint) opinion {
	request := esapi.ClusterStateRequest{
		Metric:     []string{"master_node", "nodes"},
		FilterPath: []string{"cluster_uuid", "master_node", "nodes.*.name"},
		Local:      forItself(node),
	}
	var state stateHead
	if err := c.call(ctx, node, "who is elected", c.limits.probe, request, &state); err != nil {
		return opinion{from: node, err: err}
	}
	master := state.Nodes[state.MasterNode].Name
	if state.ClusterUUID == "" || (state.MasterNode != "" && master == "") {
		return opinion{from: node, err: fmt.Errorf("asking %s who is elected: %w", node.Node, errMalformed)}
	}
	return opinion{from: node, uuid: state.ClusterUUID, master: master}
}

// forItself is the parameter local, which makes a node answer from its own cluster state. From 9.2 on every node
// does that, and logs a deprecation when it is asked to.
func forItself(node Endpoint) *bool {
	if node.Version.AtLeast(9, 2) {
		return nil
	}
	return new(true)
}

// namedButUnasked finds a pod that others follow although it was not expected to be a master.
func (c *Client) namedButUnasked(opinions []opinion) []Endpoint {
	return slices.DeleteFunc(slices.Clone(c.endpoints), func(e Endpoint) bool {
		named := slices.ContainsFunc(opinions, func(o opinion) bool { return o.master == e.Node })
		return !named || slices.ContainsFunc(opinions, func(o opinion) bool { return o.from.Node == e.Node })
	})
}

// masterless reports whether masters were asked, all that were asked answered, and none knows an elected master.
func masterless(opinions []opinion) bool {
	return slices.ContainsFunc(opinions, func(o opinion) bool { return o.from.Master }) &&
		!slices.ContainsFunc(opinions, func(o opinion) bool { return o.err != nil || o.master != "" })
}

func verdict(opinions []opinion) (opinion, error) {
	if err := checkOneCluster(opinions); err != nil {
		return opinion{}, err
	}
	elected := slices.DeleteFunc(slices.Clone(opinions), func(o opinion) bool { return !o.elected() })
	switch {
	case len(elected) == 1:
		return elected[0], nil
	case len(elected) > 1:
		return opinion{}, fmt.Errorf("%s and %s both claim to be the elected master", elected[0].from.Node, elected[1].from.Node)
	case masterless(opinions):
		return opinion{}, esstate.ErrNoMaster
	}
	err := whyUnsettled(opinions)
	if i := slices.IndexFunc(opinions, opinion.unled); i >= 0 && !slices.ContainsFunc(opinions, func(o opinion) bool { return o.master != "" }) {
		err = &esstate.UnledError{Node: opinions[i].from.Node, Cause: err}
	}
	return opinion{}, err
}

// whyUnsettled prefers the failure of a node that others follow to that of a bystander.
func whyUnsettled(opinions []opinion) error {
	if i := slices.IndexFunc(opinions, func(o opinion) bool { return o.master != "" }); i >= 0 {
		follower := opinions[i]
		j := slices.IndexFunc(opinions, func(o opinion) bool { return o.from.Node == follower.master })
		switch {
		case j < 0:
			return fmt.Errorf("%s follows %s, which is not a running pod of this cluster", follower.from.Node, oneLine(follower.master))
		case opinions[j].err != nil:
			return opinions[j].err
		}
		return fmt.Errorf("%s follows %s, which does not claim to be the elected master", follower.from.Node, follower.master)
	}
	for _, o := range opinions {
		if o.err != nil {
			return o.err
		}
	}
	return errors.New("no master's pod is running")
}

func checkOneCluster(opinions []opinion) error {
	nodes := map[string][]string{}
	for _, o := range opinions {
		if o.err == nil && o.uuid != unknownUUID {
			nodes[o.uuid] = append(nodes[o.uuid], o.from.Node)
		}
	}
	if len(nodes) < 2 {
		return nil
	}
	var clusters []string
	for _, uuid := range slices.Sorted(maps.Keys(nodes)) {
		clusters = append(clusters, oneLine(uuid)+" on "+strings.Join(nodes[uuid], ", "))
	}
	return fmt.Errorf("%w: %s", esstate.ErrSplit, strings.Join(clusters, "; "))
}
