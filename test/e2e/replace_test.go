//go:build e2e

package e2e

import (
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

// The harness holds every replacement of a member to this: when its claim is deleted, it has no shard and no vote.

func TestReplace(t *testing.T) {
	t.Parallel()
	c := harness.NewCluster(t, "replace")
	spec := threeNodes(harness.Version7)
	c.Run("a request is withdrawn during the drain", spec, withdrawsARequest)
	c.Run("ordinal 0 under an index without replicas", spec, replacesOrdinalZero)
	c.Run("the elected master", spec, func(s *harness.Scenario) {
		replacesTheElectedMaster(s)
		s.Eventually(func() []string { return voters(s) }).Should(ConsistOf(s.Nodes("mixed", 0, 1, 2)))
	})
	c.Run("one node is restarted and keeps its volume", spec, restartsOneNode)
	c.RunAlone("the operator is killed at each stage", spec, replacesThroughKills)
}

func TestReplaceOnZen1(t *testing.T) {
	t.Parallel()
	harness.NewCluster(t, "replace6").Run("the elected master", threeNodes(harness.Version6), replacesTheElectedMaster)
}

func withdrawsARequest(s *harness.Scenario) {
	node := s.Nodes("mixed", 1)[0]
	createBare(s)
	release := holdRelocations(s)
	requestReplacement(s, node)
	s.Expect(s.AwaitWait(v1.ReasonDraining, func() {}).Message).To(ContainSubstring(node))
	s.Eventually(s.Settings).Should(HaveKeyWithValue(excludedNames, node))
	s.Consistently(func() v1.Stage { return stageOf(s.Get(), node) }, 3*time.Second).Should(Equal(v1.StageDraining))

	s.Expect(plugin(s, nil, "replace", node, "--withdraw")).To(ContainSubstring("is withdrawn"))
	s.Eventually(s.Settings).ShouldNot(HaveKey(excludedNames))
	release()
	s.Settle(harness.Moves{})
}

func replacesOrdinalZero(s *harness.Scenario) {
	node := s.Nodes("mixed", 0)[0]
	createBare(s)
	old, since := memberID(s, node), time.Now()
	s.Expect(plugin(s, nil, "replace", node, "--wait")).To(ContainSubstring(node + " has been replaced"))
	s.Settle(harness.Moves{Replace: []string{node}})
	expectNewNode(s, node, old)
	expectGreenSince(s, since)
}

func replacesTheElectedMaster(s *harness.Scenario) {
	state := s.State()
	node := state.Nodes[state.Master].Name
	requestReplacement(s, node)
	awaitReplacement(s, node)
	s.Settle(harness.Moves{Replace: []string{node}})
	expectNewNode(s, node, state.Master)
}

func restartsOneNode(s *harness.Scenario) {
	node := s.Nodes("mixed", 1)[0]
	id := memberID(s, node)
	s.Expect(plugin(s, nil, "restart", s.Name, "--node", node, "--wait")).To(ContainSubstring(node + " has been restarted"))
	s.Settle(harness.Moves{Restart: []string{node}})
	s.Expect(memberID(s, node)).To(Equal(id), "the ID on its volume")
	s.Expect(podNamed(s, node).Annotations).NotTo(HaveKey(v1.AnnotationRestart))
}

// replacesThroughKills relies on this: a stage begins with a write to the ledger, and each write kills the operator that made it.
func replacesThroughKills(s *harness.Scenario) {
	s.NeedSandbox("an API server that can call the test")
	node := s.Nodes("mixed", 2)[0]
	createBare(s)
	old := memberID(s, node)
	s.PrepareKills()
	stop := s.KillOperatorAfterEachWrite()
	requestReplacement(s, node)
	var stages []v1.Stage
	s.Await("the end of the replacement", func(es *v1.Elasticsearch) bool {
		stage := stageOf(es, node)
		if stage != "" && !slices.Contains(stages, stage) {
			stages = append(stages, stage)
		}
		return stage == "" && len(s.Replacements()) > 0
	})
	kills := stop()
	s.Logf("the operator was killed %d times", kills)
	s.Expect(stages).To(Equal([]v1.Stage{v1.StageDraining, v1.StageWithdrawing, v1.StageDeleting, v1.StageRejoining}))
	// At least the four stages, the deletions of the claim and of the pod, and the end of the change.
	s.Expect(kills).To(BeNumerically(">=", 7))
	s.Settle(harness.Moves{Replace: []string{node}})
	expectNewNode(s, node, old)
}

// requestReplacement asks as someone without the plugin would.
func requestReplacement(s *harness.Scenario, node string) {
	s.T.Helper()
	harness.Kubectl(s.T, "annotate", "--namespace", s.Namespace, "pvc", names.DataClaim(node), v1.AnnotationReplace+"=true")
}

// awaitReplacement waits until a node's claim has been deleted. A request is no edit of the spec, so until then Ready may be stale.
func awaitReplacement(s *harness.Scenario, node string) {
	s.T.Helper()
	s.Await("the deletion of the volume of "+node, func(*v1.Elasticsearch) bool { return slices.Contains(s.Moves().Replace, node) })
}

// stageOf is empty unless the node is being replaced.
func stageOf(es *v1.Elasticsearch, node string) v1.Stage {
	for _, change := range es.Status.Orchestration.Changes {
		if change.Kind == v1.ChangeReplace && change.Node == node {
			return change.Stage
		}
	}
	return ""
}

// memberID is the ID that Elasticsearch keeps on a node's volume.
func memberID(s *harness.Scenario, node string) string {
	s.T.Helper()
	for id, member := range s.State().Nodes {
		if member.Name == node {
			return id
		}
	}
	s.T.Fatalf("%s is no member", node)
	return ""
}

// expectNewNode holds that a node has started on an empty volume, and that the request has not passed to its new claim.
func expectNewNode(s *harness.Scenario, node, oldID string) {
	s.T.Helper()
	s.Expect(memberID(s, node)).NotTo(Equal(oldID), "the ID on the volume of %s", node)
	s.Expect(s.Claims()).To(HaveKeyWithValue(names.DataClaim(node), HaveField("Annotations", Not(HaveKey(v1.AnnotationReplace)))))
}

// expectGreenSince holds that the health watcher has had answers since a time, and that all were green.
func expectGreenSince(s *harness.Scenario, since time.Time) {
	s.T.Helper()
	samples := slices.DeleteFunc(s.Samples(), func(sample harness.Sample) bool { return sample.At.Before(since) })
	s.Expect(len(samples)).To(BeNumerically(">=", 10), "answers of the health watcher")
	if at := slices.IndexFunc(samples, func(sample harness.Sample) bool { return !sample.Green }); at >= 0 {
		s.Violation("health was not green at %s", samples[at].At.Format(time.TimeOnly))
	}
}
