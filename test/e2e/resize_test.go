//go:build e2e

package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

const (
	excludedNames = "cluster.routing.allocation.exclude._name"
	// bare is an index without replicas, with shards on every data node.
	bare = harness.Docs + "-bare"
)

// withMaster is a cluster of one master and the given data sets.
func withMaster(sets ...v1.NodeSetSpecification) v1.ElasticsearchSpec {
	return harness.Spec(harness.Version7, append(sets, harness.Set("master", 1, masterOnly))...)
}

func dataNodes(count int32) v1.ElasticsearchSpec {
	return withMaster(harness.Set("data", count, dataOnly))
}

func TestResize(t *testing.T) {
	t.Parallel()
	c := harness.NewCluster(t, "resize")
	surplus := c.Nodes("data", 3, 4)

	c.Run("five to three to five quickly", dataNodes(5), func(s *harness.Scenario) {
		createBare(s)
		// Shards this small would be gone before the second edit, and their nodes with them.
		release := holdRelocations(s)
		s.Edit(dataNodes(3))
		s.Await("the drain", func(es *v1.Elasticsearch) bool { return es.Status.Progress != nil && es.Status.Progress.ShardsLeft > 0 })
		s.Eventually(func() []string { return strings.Split(s.Settings()[excludedNames], ",") }).Should(ConsistOf(surplus))
		// A slow drain is no stall.
		held := time.Now()
		s.Await("a while", func(*v1.Elasticsearch) bool { return time.Since(held) > 8*time.Second })
		s.Edit(dataNodes(5))
		s.Eventually(s.Settings).ShouldNot(HaveKey(excludedNames))
		release()
		s.Settle(harness.Moves{})
	})

	c.Run("five to three without replicas", dataNodes(5), func(s *harness.Scenario) {
		createBare(s)
		s.Change(dataNodes(3), harness.Moves{Leave: surplus})
	})

	c.Run("an impossible drain stalls until it is reverted", dataNodes(3), func(s *harness.Scenario) {
		const everywhere = harness.Docs + "-everywhere"
		s.CreateIndex(everywhere, 1, 2)
		s.Edit(dataNodes(2))
		wait := s.AwaitStall(v1.ReasonDrainBlocked)
		s.Expect(wait.Message).To(And(
			ContainSubstring("shard 0 of index "+everywhere),
			ContainSubstring("a copy of this shard is already allocated to this node"),
		))
		s.Change(dataNodes(3), harness.Moves{})
	})

	c.Run("a primary starts on a node whose leave is committed", dataNodes(3), keepsARevivedPrimary)
	c.Run("a NodeSet is deleted by hand", dataNodes(3), survivesNodeSetDeletion)
	c.Run("a grant is edited by hand", dataNodes(3), ignoresEditedGrant)
	c.Run("kubectl scale on a set with a count", dataNodes(3), revertsScale)
	c.Run("kubectl scale up and down", dataNodes(3), followsScale)

	c.RunAlone("the operator is killed every few seconds during a downscale", dataNodes(5), func(s *harness.Scenario) {
		createBare(s)
		s.PrepareKills()
		// The edit needs the webhook, so the kills start after it, and the drain must not finish first.
		release := holdRelocations(s)
		s.Edit(dataNodes(3))
		stop := s.KillOperatorOften()
		time.Sleep(5 * time.Second)
		release()
		s.AwaitReady()
		kills := stop()
		s.Logf("the operator was killed %d times", kills)
		s.Expect(kills).To(BeNumerically(">=", 3))
		s.Settle(harness.Moves{Leave: surplus})
	})

	reconfigured := withMaster(harness.Set("data", 2, harness.Config{"node.roles": dataOnly["node.roles"], queueSize: 777}))
	c.Run("a config change and a downscale in one edit", dataNodes(3), func(s *harness.Scenario) {
		start := time.Now()
		s.Change(reconfigured, harness.Moves{Leave: s.Nodes("data", 2), Restart: s.Nodes("data", 0, 1)})
		s.Expect(nodesWithQueueSize(s, "777")).To(ConsistOf(s.Nodes("data", 0, 1)))
		s.Expect(s.MostDown(start)).To(Equal(1))
	})

	c.Run("a set is renamed", reconfigured, func(s *harness.Scenario) {
		createBare(s)
		s.Change(withMaster(harness.Set("hot", 2, dataOnly)), harness.Moves{Join: s.Nodes("hot", 0, 1), Leave: s.Nodes("data", 0, 1)})
		left := harness.Kubectl(s.T, "get", "--namespace", s.Namespace, "--output=name", "nodesets.shardwright.io,statefulsets")
		s.Expect(left).NotTo(ContainSubstring("-es-data"))
	})
}

func createBare(s *harness.Scenario) {
	s.CreateIndex(bare, 10, 0)
	holders := map[string]bool{}
	for _, shard := range s.Shards(bare) {
		holders[shard.Node] = true
	}
	data := slices.DeleteFunc(s.Pods(), func(pod *corev1.Pod) bool { return pod.Labels[v1.LabelRolePrefix+"data"] != "true" })
	s.Expect(holders).To(HaveLen(len(data)), "every data node is to hold the only copy of a shard")
}

// holdRelocations throttles relocations to none at a time, so that a drain neither advances nor is impossible.
func holdRelocations(s *harness.Scenario) (release func()) {
	put := func(value string) {
		s.Call(http.MethodPut, "/_cluster/settings", `{"transient": {"cluster.routing.allocation.node_concurrent_outgoing_recoveries": `+value+`}}`, nil)
	}
	put("0")
	release = func() { put("null") }
	s.T.Cleanup(release)
	return release
}
