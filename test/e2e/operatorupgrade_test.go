//go:build e2e

package e2e

import (
	"os"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

// TestOperatorUpgrade is not parallel, because it replaces the operator and the CRDs that all tests share.
func TestOperatorUpgrade(t *testing.T) {
	if os.Getenv("E2E_KUBECONFIG") != "" {
		t.Skip("NOT TESTED: this replaces the operator with an image that is loaded only into the sandbox and kind")
	}
	released, current := os.Getenv("E2E_RELEASED_INSTALLER"), os.Getenv("E2E_CURRENT_INSTALLER")
	if released == "" || current == "" {
		t.Fatal("E2E_RELEASED_INSTALLER and E2E_CURRENT_INSTALLER must name the installers of both operators: run this test with make e2e")
	}
	c := harness.NewCluster(t, "upgrade")
	createKeys(t, c)
	t.Cleanup(func() { harness.InstallOperator(t, current) })
	releasedImage := harness.InstallOperator(t, released)

	c.RunAlone("a drain that the last release began finishes, and no pod restarts", withKeys(dataNodes(3)), func(s *harness.Scenario) {
		leaver := s.Nodes("data", 2)
		createBare(s)
		release := holdRelocations(s)
		// Not Edit, which would hold the released webhook to the words of today's planner.
		s.Apply(withKeys(dataNodes(2)))
		s.Await("the drain", draining)
		claims := claimUIDs(s)

		s.Expect(harness.InstallOperator(s.T, current)).NotTo(Equal(releasedImage))
		s.Logf("the new operator leads")
		s.Consistently(func(g Gomega) {
			g.Expect(s.Moves()).To(BeZero())
			g.Expect(claimUIDs(s)).To(Equal(claims))
			g.Expect(s.Settings()).To(HaveKeyWithValue(excludedNames, leaver[0]))
		}, 10*time.Second).Should(Succeed())
		s.Await("the drain to go on", draining)

		release()
		s.Settle(harness.Moves{Leave: leaver})
		delete(claims, names.DataClaim(leaver[0]))
		s.Expect(claimUIDs(s)).To(Equal(claims))
		s.Consistently(s.Moves, 10*time.Second).Should(BeZero())
		s.Expect(keystores(s)).To(ConsistOf(names.Keystore(s.Name), names.KeystoreOf(s.Name, s.Get().Status.SecureSettings)))
	})

	c.RunAlone("the next edit restarts only its own set", withKeys(dataNodes(2)), func(s *harness.Scenario) {
		// This changes nothing unless the scenario runs without the first.
		harness.InstallOperator(s.T, current)
		edited := withMaster(harness.Set("data", 2, harness.Config{"node.roles": dataOnly["node.roles"], queueSize: 777}))
		s.Change(withKeys(edited), harness.Moves{Restart: s.Nodes("data", 0, 1)})
	})
}

func draining(es *v1.Elasticsearch) bool {
	return es.Status.Progress != nil && es.Status.Progress.ShardsLeft > 0
}

// claimUIDs leaves out the claims that are being deleted.
func claimUIDs(s *harness.Scenario) map[string]types.UID {
	uids := map[string]types.UID{}
	for name, claim := range s.Claims() {
		if claim.DeletionTimestamp == nil {
			uids[name] = claim.UID
		}
	}
	return uids
}
