package esclient

import (
	"context"
	"net/http"
	"slices"

	"github.com/elastic/go-elasticsearch/v8/esapi"

	"github.com/shardwright/shardwright/internal/es/esstate"
)

// This file makes an observation cheap if it only watches. Health, settings, members and voters all follow from
// the cluster state, so one small request for that state's ID shows whether the last answer still holds.

// rememberedView is the last answer, without the routing and whatever does not follow from the cluster state.
type rememberedView struct {
	cluster esstate.Cluster
	// query is what its milestones are about.
	query esstate.Query
}

func (c *Client) remember(ctx context.Context, cluster *esstate.Cluster, query esstate.Query) {
	view := rememberedView{*cluster, query}
	view.cluster.Routing, view.cluster.RoutingFailure = nil, nil
	// A fetch ends, and a silent node answers, without a change of the cluster state. A cancelled call may have left parts out.
	if cluster.Fetching || cluster.Milestones == nil || ctx.Err() != nil || slices.ContainsFunc(cluster.Members, func(m esstate.Member) bool { return m.Version.IsZero() }) {
		view.cluster.StateID = ""
	}
	c.memory.view = view
}

// reusable returns a copy of the last answer if that is still the answer to a query, and otherwise nil.
func (v *rememberedView) reusable(stateID string, query esstate.Query) *esstate.Cluster {
	cluster := v.cluster
	switch {
	case stateID == "" || stateID != cluster.StateID || query.Routing:
		return nil
	case len(query.Draining) == 0 && !query.Copying:
		cluster.Milestones = &esstate.Milestones{}
	case v.query.Routing || v.query.Copying != query.Copying || !slices.Equal(v.query.Draining, query.Draining):
		return nil
	}
	return &cluster
}

// milestones reads them without the routing table. It returns nil if a request fails.
func (c *Client) milestones(ctx context.Context, master Endpoint, members []esstate.Member, query esstate.Query) *esstate.Milestones {
	var (
		rows  []struct{ Node, Shards string }
		state copying
	)
	ids := memberIDs(members, query.Draining)
	counts := esapi.CatAllocationRequest{NodeID: nodeList(ids), Format: "json", H: []string{"node", "shards"}}
	if len(ids) > 0 && c.call(ctx, master, "how many shards are left", c.limits.optional, counts, &rows) != nil {
		return nil
	}
	snapshots := esapi.ClusterStateRequest{Metric: []string{"customs"}, FilterPath: snapshotPaths}
	if query.Copying && c.call(ctx, master, "what is being copied", c.limits.optional, snapshots, &state) != nil {
		return nil
	}
	milestones := &esstate.Milestones{Copying: len(state.running()) > 0}
	for _, row := range rows {
		if row.Shards == "0" && ids[row.Node] != "" {
			milestones.Emptied = append(milestones.Emptied, row.Node)
		}
	}
	slices.Sort(milestones.Emptied)
	return milestones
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
	} else if query.Watching {
		// From now on only one node is asked. In a large fleet, idle connections to the others would take a quarter of the memory.
		(&http.Client{Transport: c.transport}).CloseIdleConnections()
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
