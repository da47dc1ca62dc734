package esclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/elastic/go-elasticsearch/v8/esapi"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/es/esversion"
)

// routingTries is how often the routing table is read before the operator gives up on members that keep changing.
const routingTries = 3

// Observe returns the elected master's view.
func (c *Client) Observe(ctx context.Context, query esstate.Query) (*esstate.Cluster, error) {
	c.master = nil
	elected, stateID, err := c.elected(ctx, query)
	if err != nil {
		return nil, err
	}
	cluster := c.memory.view.reusable(stateID, query)
	if !query.Watching {
		stateID = c.memory.view.cluster.StateID // If the state has this earlier ID later on, it has not changed since.
	}
	if cluster == nil {
		if cluster, err = c.view(ctx, elected, query); err != nil {
			return nil, err
		}
		cluster.StateID = stateID
		c.remember(ctx, cluster, query)
	}
	master := withOwnVersion(elected.from, cluster.Members)
	cluster.Disks = c.disks(ctx, master, cluster, query.Routing)
	cluster.Inactive.Why = c.whyUnassigned(ctx, master, cluster)
	if cluster.Routing != nil && len(query.Draining) > 0 {
		c.fillDrains(ctx, master, cluster, query)
	}
	if query.Deprecations {
		cluster.Deprecations = c.deprecations(ctx, master)
	}
	if !query.Watching {
		c.master = &master
	}
	return cluster, nil
}

// view reads all that follows from the cluster state.
//
// The order is part of the answer. Fetching and the settings are read before the routing, so
// "excluded from allocation" and "no longer fetching" were already true when the routing was taken.
func (c *Client) view(ctx context.Context, elected opinion, query esstate.Query) (*esstate.Cluster, error) {
	master := elected.from
	if elected.uuid == unknownUUID {
		return nil, fmt.Errorf("%s is elected, but %w", master.Node, errNotRecovered)
	}
	health, err := c.health(ctx, master)
	if err != nil {
		return nil, err
	}
	cluster := &esstate.Cluster{
		UUID:       elected.uuid,
		Master:     master.Node,
		Health:     health.Status,
		Copies:     health.ActiveShards + health.Initializing + health.Unassigned,
		Relocating: health.Relocating,
		Inactive:   esstate.Inactive{Unassigned: health.Unassigned, Initializing: health.Initializing},
		Fetching:   *health.Fetches > 0 || (*health.PendingTasks > 0 && c.aboutToAllocate(ctx, master)),
	}
	if cluster.Persistent, cluster.Transient, err = c.settings(ctx, master); err != nil {
		return nil, err
	}
	var state *clusterState
	if query.Routing {
		state, err = c.stateAfterRouting(ctx, elected, cluster, health)
	} else {
		state, err = c.state(ctx, elected)
	}
	if err != nil {
		return nil, err
	}
	cluster.Members, cluster.WriteBlocked = state.members(), state.blocked(floodStageBlock)
	if query.Watching {
		c.memory.view.fillVersions(cluster.Members)
	}
	c.fillVersions(ctx, master, cluster.Members)
	if err = state.fillVoting(cluster, withOwnVersion(master, cluster.Members).Version); err != nil {
		return nil, fmt.Errorf("the cluster state from %s %w", master.Node, err)
	}
	if !query.Routing {
		cluster.Milestones = c.milestones(ctx, master, cluster.Members, query)
	} else if cluster.Routing != nil {
		cluster.Milestones = &esstate.Milestones{Copying: len(cluster.Routing.Snapshots) > 0}
	}
	return cluster, nil
}

// stateAfterRouting fills in the routing, or why it is missing, and then reads the members and voters. One request
// could give both only together with every mapping. So the routing counts only if the members are the same in both
// answers, and the second shows that the master is still elected after the long first.
func (c *Client) stateAfterRouting(ctx context.Context, elected opinion, cluster *esstate.Cluster, health clusterHealth) (state *clusterState, err error) {
	for range routingTries {
		var routed *routingState
		routed, cluster.RoutingFailure = c.routingState(ctx, elected, cluster.Copies)
		if state, err = c.state(ctx, elected); err != nil || routed == nil {
			return state, err
		}
		if routed.sameMembers(&state.stateHead) {
			if cluster.Routing, err = routed.routing(health.ActiveShards > 0); err != nil {
				cluster.RoutingFailure = fmt.Errorf("the cluster state from %s %w", elected.from.Node, err)
			}
			return state, nil
		}
	}
	cluster.RoutingFailure = errors.New("nodes keep joining or leaving")
	return state, nil
}

// withOwnVersion prefers a node's own word on its version to that of its pod.
func withOwnVersion(node Endpoint, members []esstate.Member) Endpoint {
	for _, member := range members {
		if member.Name == node.Node && !member.Version.IsZero() {
			node.Version = member.Version
		}
	}
	return node
}

// allocationTask matches the master's tasks that assign shards, as opposed to the mapping updates and
// lifecycle steps of which a busy cluster always has some queued.
var allocationTask = regexp.MustCompile(`reroute|shard-started|shard-failed|node-join|cluster_update_settings|reconcile-desired-balance`)

// aboutToAllocate reports whether such a task is queued, or might be.
func (c *Client) aboutToAllocate(ctx context.Context, master Endpoint) bool {
	var pending struct{ Tasks []struct{ Source string } }
	if err := c.call(ctx, master, "for its queued tasks", c.limits.optional, esapi.ClusterPendingTasksRequest{}, &pending); err != nil {
		return true
	}
	return slices.ContainsFunc(pending.Tasks, func(task struct{ Source string }) bool { return allocationTask.MatchString(task.Source) })
}

type clusterHealth struct {
	Status       v1.Health `json:"status"`
	ActiveShards int       `json:"active_shards"`
	Relocating   int       `json:"relocating_shards"`
	Unassigned   int       `json:"unassigned_shards"`
	Initializing int       `json:"initializing_shards"`
	Fetches      *int      `json:"number_of_in_flight_fetch"`
	PendingTasks *int      `json:"number_of_pending_tasks"`
}

func (c *Client) health(ctx context.Context, master Endpoint) (clusterHealth, error) {
	var health clusterHealth
	if err := c.call(ctx, master, "for the health", c.limits.request, esapi.ClusterHealthRequest{}, &health); err != nil {
		return health, err
	}
	known := slices.Contains([]v1.Health{v1.HealthGreen, v1.HealthYellow, v1.HealthRed}, health.Status)
	if !known || health.Fetches == nil || health.PendingTasks == nil {
		return health, fmt.Errorf("asking %s for the health: %w", master.Node, errMalformed)
	}
	return health, nil
}

// settingValue is a setting's text, or the items of a list joined by commas.
type settingValue string

// UnmarshalJSON implements json.Unmarshaler.
func (v *settingValue) UnmarshalJSON(data []byte) error {
	var items []string
	if json.Unmarshal(data, &items) == nil {
		*v = settingValue(strings.Join(items, ","))
		return nil
	}
	return json.Unmarshal(data, (*string)(v))
}

func (c *Client) settings(ctx context.Context, master Endpoint) (persistent, transient map[string]string, err error) {
	var answer struct{ Persistent, Transient map[string]*settingValue }
	request := esapi.ClusterGetSettingsRequest{FlatSettings: new(true)}
	if err := c.callWithin(ctx, master, "for the settings", bounds{c.limits.request, mediumAnswer}, request, &answer); err != nil {
		return nil, nil, err
	}
	if answer.Persistent == nil || answer.Transient == nil {
		return nil, nil, fmt.Errorf("asking %s for the settings: %w", master.Node, errMalformed)
	}
	return texts(answer.Persistent), texts(answer.Transient), nil
}

func texts(settings map[string]*settingValue) map[string]string {
	result := make(map[string]string, len(settings))
	for key, value := range settings {
		if value != nil {
			result[key] = string(*value)
		}
	}
	return result
}

// fillVersions asks the nodes for the versions that the cluster state lacks, as it does before 8.x.
// A node that does not answer keeps the zero version, which the planner reads as unknown.
func (c *Client) fillVersions(ctx context.Context, master Endpoint, members []esstate.Member) {
	if !slices.ContainsFunc(members, func(m esstate.Member) bool { return m.Version.IsZero() }) {
		return
	}
	request := esapi.NodesInfoRequest{
		NodeID:     []string{"_all"},
		Metric:     []string{"process"}, // The smallest there is; every answer has the version.
		Timeout:    c.limits.optional / 2,
		FilterPath: []string{"nodes.*.version"},
	}
	var answer struct {
		Nodes map[string]struct{ Version string }
	}
	if c.call(ctx, master, "for the versions", c.limits.optional, request, &answer) != nil {
		return
	}
	for i, member := range members {
		if member.Version.IsZero() {
			members[i].Version = esversion.Of(answer.Nodes[member.ID].Version)
		}
	}
}
