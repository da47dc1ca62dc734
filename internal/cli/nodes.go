package cli

import (
	"slices"

	"github.com/spf13/cobra"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
)

// nodeNames lists the nodes that a cluster should be running, whether or not their pods exist.
func nodeNames(es *v1.Elasticsearch) (nodes []string) {
	if es.Status.Orchestration == nil {
		return nil
	}
	for _, set := range es.Status.Orchestration.Sets {
		for ordinal := range set.Size {
			nodes = append(nodes, names.Node(es.Name, set.Name, ordinal))
		}
	}
	return nodes
}

func isMember(es *v1.Elasticsearch, node string) bool {
	return slices.ContainsFunc(es.Status.Nodes, func(member v1.NodeStatus) bool { return member.Name == node })
}

// changeOf returns a node's open change, or nil. A demotion does not count, because it runs beside any other change.
func changeOf(es *v1.Elasticsearch, node string) *v1.Change {
	if ledger := es.Status.Orchestration; ledger != nil {
		for i, change := range ledger.Changes {
			if change.Node == node && change.Kind != v1.ChangeDemote {
				return &ledger.Changes[i]
			}
		}
	}
	return nil
}

// completeNode completes the one argument that names a node of any cluster in the namespace.
func (k *kube) completeNode(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var nodes []cobra.Completion
	if c, err := k.connect(cmd); err == nil && len(args) == 0 {
		clusters, _ := c.list(cmd.Context(), c.namespace) // A shell has no place to show an error.
		for i := range clusters {
			nodes = append(nodes, nodeNames(&clusters[i])...)
		}
	}
	return nodes, cobra.ShellCompDirectiveNoFileComp
}
