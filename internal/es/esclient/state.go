package esclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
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

// closedBlock is the ID of the block that every closed index has. It tells them apart without their metadata.
const closedBlock = "4"

var errNotRecovered = errors.New("has not recovered the cluster's state yet")

// stateHead is what every request to _cluster/state reads, in order to judge the answer.
type stateHead struct {
	ClusterUUID string `json:"cluster_uuid"`
	MasterNode  string `json:"master_node"`
	Blocks      struct {
		Global  map[string]struct{}            `json:"global"`
		Indices map[string]map[string]struct{} `json:"indices"`
	} `json:"blocks"`
	Nodes map[string]stateNode `json:"nodes"`
}

type stateNode struct {
	Name string `json:"name"`
	// Process differs each time that the node starts.
	Process    string            `json:"ephemeral_id"`
	Version    string            `json:"version"`
	Attributes map[string]string `json:"attributes"`
}

var headPaths = []string{"cluster_uuid", "master_node", "blocks.global", "nodes.*.name", "nodes.*.ephemeral_id"}

// blockPath selects one kind of block of every index. filter_path drops what is empty, so it has to name a field.
func blockPath(id string) string { return "blocks.indices.*." + id + ".retryable" }

// clusterState is the part of _cluster/state that describes the members and the voters.
type clusterState struct {
	stateHead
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
	}
}

// state reads members and voters in one request, so that they describe the same moment.
func (c *Client) state(ctx context.Context, elected opinion) (*clusterState, error) {
	request := esapi.ClusterStateRequest{
		Metric: []string{"master_node", "nodes", "blocks", "metadata"},
		// A pattern that matches nothing spares the master from writing out every mapping, only to filter it away.
		Index: []string{"shardwright-no-index*"},
		FilterPath: slices.Concat(headPaths, []string{
			"nodes.*.version", "nodes.*.attributes", "metadata.cluster_uuid", "metadata.cluster_coordination", blockPath(floodStageBlock),
		}),
	}
	var state clusterState
	if err := c.callWithin(ctx, elected.from, "for the cluster state", bounds{c.limits.request, mediumAnswer}, request, &state); err != nil {
		return nil, err
	}
	// filter_path drops whatever is empty, so the UUID is the witness that the metadata was there at all.
	if state.Metadata.ClusterUUID == "" {
		return nil, fmt.Errorf("%s sent a cluster state without its metadata", elected.from.Node)
	}
	if err := state.check(elected); err != nil {
		return nil, fmt.Errorf("%s %w", elected.from.Node, err)
	}
	return &state, nil
}

// check accepts an answer only if the node that gives it still holds itself elected.
func (s *stateHead) check(elected opinion) error {
	if s.ClusterUUID == "" || len(s.Nodes) == 0 {
		return errors.New("sent a cluster state without its UUID or nodes")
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

// sameMembers reports whether two answers list the same nodes, none of which has restarted in between.
func (s *stateHead) sameMembers(other *stateHead) bool {
	return maps.EqualFunc(s.Nodes, other.Nodes, func(a, b stateNode) bool { return a.Process == b.Process })
}

// blocked lists, sorted, the indices that have a kind of block.
func (s *stateHead) blocked(id string) (indices []string) {
	for index, blocks := range s.Blocks.Indices {
		if _, blocked := blocks[id]; blocked {
			indices = append(indices, index)
		}
	}
	slices.Sort(indices)
	return indices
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
