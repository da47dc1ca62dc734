package esclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/elastic/go-elasticsearch/v8/esapi"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/es/esversion"
)

// notRecoveredBlock is the ID of the block that stands until the master has read the indices from
// disk. Until then the routing table is empty, and every node looks drained.
const notRecoveredBlock = "1"

// floodStageBlock is the ID of the block index.blocks.read_only_allow_delete.
const floodStageBlock = "12"

var errNotRecovered = errors.New("has not recovered the cluster's state yet")

// clusterState is the part of _cluster/state that the operator reads.
type clusterState struct {
	ClusterUUID string `json:"cluster_uuid"`
	MasterNode  string `json:"master_node"`
	Blocks      struct {
		Global  map[string]struct{}
		Indices map[string]map[string]struct{}
	}
	Nodes map[string]struct {
		Name, Version string
		Attributes    map[string]string
	}
	Metadata struct {
		ClusterUUID  string `json:"cluster_uuid"`
		Coordination struct {
			Committed  []string `json:"last_committed_config"`
			Accepted   []string `json:"last_accepted_config"`
			Exclusions []struct {
				ID   string `json:"node_id"`
				Name string `json:"node_name"`
			} `json:"voting_config_exclusions"`
		} `json:"cluster_coordination"`
		Indices map[string]struct{ State string }
	}
	RoutingTable struct {
		Indices map[string]struct{ Shards map[int][]shardCopy }
	} `json:"routing_table"`
	Snapshots, Restore inProgress
}

// state reads members, voters and routing in one request, so that they describe the same moment.
// The answer counts only if the node that gives it still holds itself elected.
func (c *Client) state(ctx context.Context, elected opinion, routing bool) (*clusterState, error) {
	request := esapi.ClusterStateRequest{
		Metric: []string{"master_node", "nodes", "blocks", "metadata"},
		// A pattern that matches nothing spares the master from writing out every mapping, only to filter it away.
		Index: []string{"shardwright-no-index*"},
		FilterPath: []string{
			"cluster_uuid", "master_node", "blocks.global", "nodes.*.name", "nodes.*.version", "nodes.*.attributes",
			"metadata.cluster_uuid", "metadata.cluster_coordination", "blocks.indices.*." + floodStageBlock + ".retryable",
		},
	}
	if routing {
		request.Index = nil
		request.Metric = append(request.Metric, "routing_table", "customs")
		request.FilterPath = slices.Concat(request.FilterPath, routingPaths, snapshotPaths)
	}
	var state clusterState
	if err := c.call(ctx, elected.from, "for the cluster state", c.limits.request, request, &state); err != nil {
		return nil, err
	}
	if err := state.check(elected); err != nil {
		return nil, fmt.Errorf("%s %w", elected.from.Node, err)
	}
	return &state, nil
}

func (s *clusterState) check(elected opinion) error {
	// filter_path drops whatever is empty, so the UUID is the witness that the metadata was there at all.
	if s.ClusterUUID == "" || s.Metadata.ClusterUUID == "" || len(s.Nodes) == 0 {
		return errors.New("sent a cluster state without its UUID, metadata or nodes")
	}
	for _, node := range s.Nodes {
		if node.Name == "" {
			return errors.New("sent a cluster state with a nameless node")
		}
	}
	if s.Nodes[s.MasterNode].Name != elected.from.Node || s.ClusterUUID != elected.uuid {
		return errors.New("is no longer the elected master")
	}
	if _, blocked := s.Blocks.Global[notRecoveredBlock]; blocked {
		return fmt.Errorf("is elected, but %w", errNotRecovered)
	}
	return nil
}

func (s *clusterState) members() []esstate.Member {
	members := make([]esstate.Member, 0, len(s.Nodes))
	for id, node := range s.Nodes {
		members = append(members, esstate.Member{
			Name:       node.Name,
			ID:         id,
			PodUID:     types.UID(node.Attributes[v1.AttributePodUID]),
			Version:    esversion.Of(node.Version),
			Attributes: node.Attributes,
		})
	}
	slices.SortFunc(members, func(a, b esstate.Member) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	return members
}

func (s *clusterState) writeBlocked() (indices []string) {
	for index, blocks := range s.Blocks.Indices {
		if _, blocked := blocks[floodStageBlock]; blocked {
			indices = append(indices, index)
		}
	}
	slices.Sort(indices)
	return indices
}

func (s *clusterState) fillVoting(cluster *esstate.Cluster, master esversion.Version) error {
	coordination := s.Metadata.Coordination
	if master.Zen1() && len(coordination.Committed) == 0 {
		return nil
	}
	if len(coordination.Committed) == 0 || len(coordination.Accepted) == 0 || coordination.Exclusions == nil {
		return errors.New("lacks the voting configuration")
	}
	cluster.Voters = slices.Sorted(slices.Values(coordination.Committed))
	cluster.Reconfiguring = !slices.Equal(cluster.Voters, slices.Sorted(slices.Values(coordination.Accepted)))
	for _, exclusion := range coordination.Exclusions {
		cluster.VotingExclusions = append(cluster.VotingExclusions, esstate.VotingExclusion(exclusion))
	}
	slices.SortFunc(cluster.VotingExclusions, func(a, b esstate.VotingExclusion) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	return nil
}
