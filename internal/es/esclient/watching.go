package esclient

import (
	"context"
	"slices"

	"github.com/elastic/go-elasticsearch/v8/esapi"

	"github.com/shardwright/shardwright/internal/es/esstate"
)

// This file makes an observation cheap if it only watches. Health, settings, members and voters all follow from
// the cluster state, so one small request for that state's ID shows whether the last answer still holds.

// rememberedView is the last answer, without the routing and whatever does not follow from the cluster state.
type rememberedView struct {
	cluster esstate.Cluster
	// draining is the nodes that cluster.Emptied is about.
	draining []string
}

func (c *Client) remember(ctx context.Context, cluster *esstate.Cluster, query esstate.Query) {
	view := rememberedView{*cluster, query.Draining}
	view.cluster.Routing, view.cluster.RoutingFailure = nil, nil
	// A fetch ends, and a silent node answers, without a change of the cluster state. A cancelled call may have left parts out.
	if cluster.Fetching || ctx.Err() != nil || slices.ContainsFunc(cluster.Members, func(m esstate.Member) bool { return m.Version.IsZero() }) {
		view.cluster.StateID = ""
	}
	c.memory.view = view
}

// reusable returns a copy of the last answer if that is still the answer to a query, and otherwise nil.
func (v *rememberedView) reusable(stateID string, query esstate.Query) *esstate.Cluster {
	if stateID == "" || stateID != v.cluster.StateID || query.Routing || (len(query.Draining) > 0 && !slices.Equal(query.Draining, v.draining)) {
		return nil
	}
	cluster := v.cluster
	if len(query.Draining) == 0 {
		cluster.Emptied = nil
	}
	return &cluster
}

// fillVersions saves asking every node for its version, which is the same for as long as its pod is.
func (v *rememberedView) fillVersions(members []esstate.Member) {
	for i, member := range members {
		last := slices.IndexFunc(v.cluster.Members, func(m esstate.Member) bool { return incarnationOf(m) == incarnationOf(member) })
		if last >= 0 && member.Version.IsZero() {
			members[i].Version = v.cluster.Members[last].Version
		}
	}
}

// elected finds the elected master. It also returns the ID of that node's cluster state if the query is only
// watching, and the master is the same as last time.
func (c *Client) elected(ctx context.Context, query esstate.Query) (elected opinion, stateID string, err error) {
	last := &c.memory.view.cluster
	pod := slices.IndexFunc(c.endpoints, func(e Endpoint) bool { return e.Node == last.Master })
	if query.Watching && pod >= 0 {
		if stateID = c.stateID(ctx, c.endpoints[pod], last); stateID != "" {
			return opinion{from: c.endpoints[pod], uuid: last.UUID, master: last.Master}, stateID, nil
		}
	}
	if elected, err = c.findMaster(ctx); err != nil && ctx.Err() == nil {
		c.memory.view = rememberedView{}
	}
	return elected, "", err
}

// stateID is empty unless the node answers that it is still the elected master of the same cluster.
func (c *Client) stateID(ctx context.Context, node Endpoint, last *esstate.Cluster) string {
	request := esapi.ClusterStateRequest{Metric: []string{"version", "master_node"}, Local: forItself(node)}
	var state struct {
		stateHead
		ID string `json:"state_uuid"`
	}
	if c.call(ctx, node, "whether anything has changed", c.limits.probe, request, &state) != nil || state.ClusterUUID != last.UUID ||
		!slices.ContainsFunc(last.Members, func(m esstate.Member) bool { return m.Name == node.Node && m.ID == state.MasterNode }) {
		return ""
	}
	return state.ID
}
