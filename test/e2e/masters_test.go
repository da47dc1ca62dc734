//go:build e2e

package e2e

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

// The harness holds every scenario to one master change at a time, and 6.8 to the right quorum at rest.

func TestZen1(t *testing.T) {
	t.Parallel()
	c := harness.NewCluster(t, "zen1")
	mixed := func(version string, count int32) v1.ElasticsearchSpec {
		return harness.Spec(version, harness.Set("mixed", count, nil))
	}
	three := mixed(harness.Version6, 3)

	c.Run("three nodes serve a search", three, servesSearch)
	c.Run("the server behaves as the simulation assumes", three, keepsContract)

	c.Run("a second set of three masters is added and removed", three, func(s *harness.Scenario) {
		masters := harness.Set("master", 3, harness.Config{"node.master": true, "node.data": false, "node.ingest": false})
		s.Change(harness.Spec(harness.Version6, three.NodeSets[0], masters), harness.Moves{Join: s.Nodes("master", 0, 1, 2)})
		s.Change(three, harness.Moves{Leave: s.Nodes("master", 0, 1, 2)})
	})

	c.Run("masters go from three to one and back", three, func(s *harness.Scenario) {
		// These masters hold the data, and one node has no room for a replica.
		s.Call(http.MethodPut, "/"+harness.Docs+"/_settings", `{"number_of_replicas": 0}`, nil)
		s.Change(mixed(harness.Version6, 1), harness.Moves{Leave: s.Nodes("mixed", 1, 2)})
		s.Change(three, harness.Moves{Join: s.Nodes("mixed", 1, 2)})
	})

	all := harness.Moves{Restart: c.Nodes("mixed", 0, 1, 2)}
	c.Run("upgrade to 7.17", three, func(s *harness.Scenario) {
		s.Change(mixed(harness.Version7, 3), all)
		s.Expect(s.State().Metadata.Coordination.Voters).To(HaveLen(3))
	})
	c.Run("upgrade to 8.19", mixed(harness.Version7, 3), func(s *harness.Scenario) {
		s.Change(mixed(harness.Version8, 3), all)
	})
}

func TestZen2(t *testing.T) {
	t.Parallel()
	c := harness.NewCluster(t, "zen2")
	mixed := harness.Set("mixed", 3, nil)
	dedicated := func(masters int32) v1.ElasticsearchSpec {
		return harness.Spec(harness.Version7, harness.Set("mixed", 3, dataOnly), harness.Set("master", masters, masterOnly))
	}
	both := harness.Spec(harness.Version7, mixed, harness.Set("master", 3, masterOnly))

	c.Run("a second set of three masters is added", harness.Spec(harness.Version7, mixed), func(s *harness.Scenario) {
		s.Change(both, harness.Moves{Join: s.Nodes("master", 0, 1, 2)})
	})

	c.Run("mixed nodes give way to dedicated masters", both, func(s *harness.Scenario) {
		s.Change(dedicated(3), harness.Moves{Restart: s.Nodes("mixed", 0, 1, 2)})
		s.Eventually(func() []string { return voters(s) }).Should(ConsistOf(s.Nodes("master", 0, 1, 2)))
	})

	c.Run("masters go from three to one and back", dedicated(3), func(s *harness.Scenario) {
		s.Change(dedicated(1), harness.Moves{Leave: s.Nodes("master", 1, 2)})
		s.Expect(voters(s)).To(ConsistOf(s.Nodes("master", 0)))
		s.Change(dedicated(3), harness.Moves{Join: s.Nodes("master", 1, 2)})
		s.Eventually(func() []string { return voters(s) }).Should(ConsistOf(s.Nodes("master", 0, 1, 2)))
	})
}

var (
	masterOnly = harness.Config{"node.roles": []string{"master"}}
	dataOnly   = harness.Config{"node.roles": []string{"data", "ingest"}}
)

// voters names the committed voting configuration. A voter that is no member has no name.
func voters(s *harness.Scenario) []string {
	state := s.State()
	var names []string
	for _, id := range state.Metadata.Coordination.Voters {
		names = append(names, state.Nodes[id].Name)
	}
	return names
}
