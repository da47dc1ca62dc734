//go:build e2e

package e2e

import (
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

func TestVolumes(t *testing.T) {
	t.Parallel()
	needClasses(t, "expandable", "standard")
	c := harness.NewCluster(t, "volumes")
	sized := func(master, data string) v1.ElasticsearchSpec {
		return harness.Spec(harness.Version7,
			harness.WithClaim(harness.Set("master", 1, masterOnly), "standard", master),
			harness.WithClaim(harness.Set("data", 2, dataOnly), "expandable", data))
	}

	c.RunAlone("claims grow with the operator killed after each write", sized("1Gi", "1Gi"), func(s *harness.Scenario) {
		s.NeedSandbox("an API server that can call the test")
		s.PrepareKills()
		stop := s.KillOperatorAfterEachWrite()
		s.Edit(sized("1Gi", "2Gi"))
		s.AwaitReady()
		kills := stop()
		s.Logf("the operator was killed %d times", kills)
		// At least the ledger, the grant, two claims, and the StatefulSet's deletion and creation.
		s.Expect(kills).To(BeNumerically(">=", 6))
		s.Settle(harness.Moves{})
		expectVolumes(s, "data", 2, "2Gi")
	})

	c.Run("a class that cannot expand stalls until it is reverted", sized("1Gi", "2Gi"), func(s *harness.Scenario) {
		s.Edit(sized("2Gi", "2Gi"))
		s.Expect(s.AwaitStall(v1.ReasonVolumeNotExpandable).Message).To(ContainSubstring("standard"))
		s.Change(sized("1Gi", "2Gi"), harness.Moves{})
		expectVolumes(s, "master", 1, "1Gi")
	})

	c.Run("a mistyped class is corrected in place", sized("1Gi", "2Gi"), func(s *harness.Scenario) {
		withClass := func(class string) v1.ElasticsearchSpec {
			spec := sized("1Gi", "2Gi")
			spec.NodeSets = append(spec.NodeSets, harness.WithClaim(harness.Set("extra", 1, dataOnly), class, "1Gi"))
			return spec
		}
		extra := s.Nodes("extra", 0)
		s.Expect(s.Edit(withClass("standrad"))).To(Equal(harness.Moves{Join: extra}))
		s.Expect(s.AwaitStall(v1.ReasonUnschedulable).Message).To(ContainSubstring(extra[0]))
		s.Proceed()
		s.Change(withClass("standard"), harness.Moves{Replace: extra})
		s.Expect(s.Claims()[names.DataClaim(extra[0])].Spec.StorageClassName).To(HaveValue(Equal("standard")))
	})
}

func expectVolumes(s *harness.Scenario, set string, count int32, size string) {
	var statefulSet appsv1.StatefulSet
	s.Expect(s.Kube.Get(s.T.Context(), s.Key(names.Set(s.Name, set)), &statefulSet)).To(Succeed())
	s.Expect(statefulSet.Spec.Replicas).To(HaveValue(Equal(count)))
	s.Expect(statefulSet.Spec.VolumeClaimTemplates[0].Spec.Resources.Requests.Storage().String()).To(Equal(size))
	for ordinal := range count {
		claim := s.Claims()[names.DataClaim(names.Node(s.Name, set, ordinal))]
		s.Expect(claim.Status.Capacity.Storage().String()).To(Equal(size), claim.Name)
	}
}

// needClasses skips the test, saying why, unless the cluster has storage classes by the names of the sandbox's.
func needClasses(t *testing.T, classes ...string) {
	t.Helper()
	for _, class := range classes {
		if !hasClass(t, class) {
			t.Skipf("NOT TESTED: this needs a storage class named %s that behaves as docs/internals/sandbox.md describes", class)
		}
	}
}

func hasClass(t *testing.T, name string) bool {
	err := harness.Connect(t).Get(t.Context(), client.ObjectKey{Name: name}, &storagev1.StorageClass{})
	if err != nil && !apierrors.IsNotFound(err) {
		t.Fatal(err)
	}
	return err == nil
}
