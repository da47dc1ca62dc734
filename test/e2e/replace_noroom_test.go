//go:build e2e

package e2e

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

// TestReplaceWithoutRoom has one master and two data nodes, so that no node can be replaced until another has been added.
func TestReplaceWithoutRoom(t *testing.T) {
	t.Parallel()
	needClasses(t, "standard", "expandable")
	c := harness.NewCluster(t, "noroom")
	spec := onClass("standard", "2Gi")
	c.Run("labels and annotations reach the claims in place", spec, labelsClaimsInPlace)
	c.Run("the only master", spec, replacesTheOnlyMaster)
	c.Run("the storage class changes", spec, changesTheStorageClass)
}

func onClass(class, size string) v1.ElasticsearchSpec {
	return harness.Spec(harness.Version8, harness.WithClaim(harness.Set("data", 2, dataOnly), class, size), harness.Set("master", 1, masterOnly))
}

func labelsClaimsInPlace(s *harness.Scenario) {
	spec := onClass("standard", "2Gi")
	template := &spec.NodeSets[0].VolumeClaimTemplates[0]
	template.Labels, template.Annotations = map[string]string{"backup": "daily"}, map[string]string{"example.test/owner": "search"}
	before := s.Claims()
	s.Change(spec, harness.Moves{})
	after := s.Claims()
	for _, node := range s.Nodes("data", 0, 1) {
		claim := after[names.DataClaim(node)]
		s.Expect(claim.UID).To(Equal(before[claim.Name].UID))
		s.Expect(claim.Labels).To(HaveKeyWithValue("backup", "daily"))
		s.Expect(claim.Annotations).To(HaveKeyWithValue("example.test/owner", "search"))
	}
	s.Expect(after[names.DataClaim(s.Nodes("master", 0)[0])].Labels).NotTo(HaveKey("backup"))
}

func replacesTheOnlyMaster(s *harness.Scenario) {
	master, extra := s.Nodes("master", 0), s.Nodes("master", 1)
	old := memberID(s, master[0])
	requestReplacement(s, master[0])
	awaitReplacement(s, master[0])
	s.Settle(harness.Moves{Replace: master, Join: extra, Leave: extra})
	expectNewNode(s, master[0], old)
	s.Expect(voters(s)).To(Equal(master))
}

func changesTheStorageClass(s *harness.Scenario) {
	data, extra := s.Nodes("data", 0, 1), s.Nodes("data", 2)
	spec := onClass("expandable", "2Gi")
	spec.UpdateStrategy.Canary = &v1.Canary{Approval: v1.ApprovalManual}
	s.Expect(previews(s, onClass("standard", "1Gi"))).To(HaveEach(MatchRegexp(`(?i)replace`)), "a smaller size")
	s.Expect(previews(s, spec)).To(HaveEach(And(MatchRegexp(`(?i)replace`), MatchRegexp(`(?i)approv`))))

	since := time.Now()
	s.Edit(spec)
	// The extra node is the first on the new class, and so the canary. The replacement for which it was added goes on meanwhile.
	s.Await("the end of the first replacement", func(es *v1.Elasticsearch) bool {
		return len(s.Replacements()) > 0 && len(es.Status.Orchestration.Changes) == 0
	})
	value := awaitSchedule(s, v1.ReasonAwaitingApproval).Approve
	s.Consistently(s.Moves, 10*time.Second).Should(HaveField("Replace", HaveLen(1)))
	s.Expect(classesOf(s, data)).To(ConsistOf("standard", "expandable"))

	s.Expect(steer(s, "approve")).To(ContainSubstring(value))
	s.Settle(harness.Moves{Replace: data, Join: extra, Leave: extra})
	s.Expect(classesOf(s, data)).To(HaveEach("expandable"))
	expectGreenSince(s, since)
}

func classesOf(s *harness.Scenario, nodes []string) (classes []string) {
	s.T.Helper()
	claims := s.Claims()
	for _, node := range nodes {
		s.Expect(claims).To(HaveKey(names.DataClaim(node)))
		classes = append(classes, *claims[names.DataClaim(node)].Spec.StorageClassName)
	}
	return classes
}
