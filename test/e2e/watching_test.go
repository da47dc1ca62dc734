//go:build e2e

package e2e

import (
	"net/http"

	. "github.com/onsi/gomega"

	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

// These check what the cheap requests assume of a real server. The simulation does not model them.

// watchingSeesChanges checks that the ID of the cluster state stands still at rest and follows a setting, and that a
// drained node is seen to be empty without the routing table.
func watchingSeesChanges(s *harness.Scenario, api esstate.API) {
	const exclude = "cluster.routing.allocation.exclude._name"
	node := s.Shards(harness.Docs)[0].Node
	query := esstate.Query{Watching: true, Draining: []string{node}, Copying: true}
	watch := func() (*esstate.Cluster, error) { return api.Observe(s.T.Context(), query) }
	s.Eventually(func(g Gomega) {
		first, err := watch()
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(watch()).To(And(HaveField("StateID", Not(BeEmpty())), HaveField("StateID", first.StateID), HaveField("Milestones.Emptied", BeEmpty())))
	}).Should(Succeed())

	s.Call(http.MethodPut, "/_cluster/settings", `{"persistent": {"`+exclude+`": "`+node+`"}}`, nil)
	s.Expect(watch()).To(HaveField("Persistent", HaveKeyWithValue(exclude, node)))
	s.Eventually(watch).Should(HaveField("Milestones.Emptied", []string{node}))
	s.Call(http.MethodPut, "/_cluster/settings", `{"persistent": {"`+exclude+`": null}}`, nil)
}

// closedIndicesAreSeen checks that an index without routing is found from its block, since its metadata is never read.
func closedIndicesAreSeen(s *harness.Scenario, api esstate.API, version esversion.Version) {
	const index = "closed"
	// From 7.2 an index is red for a moment when it is closed, which the health watcher allows only without a replica.
	s.Call(http.MethodPut, "/"+index, `{"settings": {"number_of_shards": 1, "number_of_replicas": 0}}`, nil)
	s.AwaitGreen()
	s.Call(http.MethodPost, "/"+index+"/_close", "", nil)
	want := And(HaveField("Routing.Unrouted", BeEmpty()), HaveField("Routing.Shards", ContainElement(HaveField("Index", index))))
	if !version.AtLeast(7, 2) {
		want = HaveField("Routing.Unrouted", []string{index})
	}
	s.Expect(api.Observe(s.T.Context(), esstate.Query{Routing: true})).To(want)
	s.Call(http.MethodDelete, "/"+index, "", nil)
}
