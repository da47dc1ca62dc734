package elasticsearch

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
)

func TestAClusterComesBackFromItsClaimsAtTheirSize(t *testing.T) {
	f := newFixture(t)
	for ordinal := range int32(5) {
		f.claim("all", ordinal, "uuid", "data,master")
	}
	f.apply(threeNodes)

	f.Eventually(f.sizes).Should(Equal(map[string]int32{"all": 5}))
	f.Expect(f.es().Status.ClusterUUID).To(Equal("uuid"))
	f.Expect(f.bootstrapList()).To(BeEmpty())
}

func TestClaimsThatTheSpecDoesNotFitStall(t *testing.T) {
	for name, tc := range map[string]struct{ spec, text string }{
		"their set is missing": {strings.Replace(threeNodes, "all", "other", 1), `node set "all"`},
		"a lower version":      {strings.Replace(threeNodes, "8.19.21", "8.18.0", 1), "8.19.21 has already run"},
		"a role is gone":       {strings.Replace(threeNodes, "count: 3", "count: 3, config: {node.roles: [master]}", 1), "roles"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.claim("all", 0, "uuid", "data,master")
			f.apply(tc.spec)
			f.Expect(f.es()).To(beStalled(v1.ReasonVolumesDisagree, tc.text))
			f.Expect(f.sizes()).To(BeEmpty())
		})
	}
}

func TestClaimsWithoutAStampWaitForTheUsersChoice(t *testing.T) {
	for annotation, tc := range map[string]struct {
		value string
		list  int
	}{v1.AnnotationAdoptVolumes: {"true", 0}, v1.AnnotationNewCluster: {"unknown", 4}} {
		t.Run(annotation, func(t *testing.T) {
			f := newFixture(t)
			for ordinal := range int32(4) {
				f.claim("all", ordinal, "", "")
			}
			f.apply(threeNodes)
			f.Expect(f.es()).To(beStalled(v1.ReasonUnknownVolumes, annotation))
			f.Expect(f.sizes()).To(BeEmpty())

			f.annotate(annotation, tc.value)
			f.Eventually(f.sizes).Should(Equal(map[string]int32{"all": 4}))
			f.Expect(f.bootstrapList()).To(HaveLen(tc.list))
		})
	}
}

func TestDataWithoutMastersIsNotBootstrappedOver(t *testing.T) {
	f := newFixture(t)
	f.claim("d", 0, "uuid", "data")
	f.apply(tiered)
	f.Expect(f.es()).To(beStalled(v1.ReasonMasterStorageLost, v1.AnnotationNewCluster+"=uuid"))
	f.Expect(f.sizes()).To(BeEmpty())
}

func TestDeletingAClusterKeepsItsClaimsUnlessThePolicySaysSo(t *testing.T) {
	for policy, deleted := range map[v1.VolumeClaimDeletePolicy]bool{"": false, v1.Retain: false, v1.DeleteOnScaledownAndClusterDeletion: true} {
		t.Run(string(policy), func(t *testing.T) {
			f := newFixture(t)
			claim := f.claim("all", 0, "uuid", "data,master")
			f.apply(threeNodes)
			f.edit(func(es *v1.Elasticsearch) { es.Spec.VolumeClaimDeletePolicy = policy })

			f.Expect(env.Client.Delete(f.ctx, f.es())).To(Succeed())
			f.Eventually(f.es).Should(HaveField("UID", BeEmpty()))
			// Kubernetes' own finalizer keeps a deleted claim in sight, because nothing here removes it.
			f.Expect(get(f, claim).DeletionTimestamp != nil).To(Equal(deleted))
			f.Expect(claim.OwnerReferences).To(BeEmpty())
		})
	}
}

func TestOnlyAnOrphaningDeletionOverridesThePolicy(t *testing.T) {
	for propagation, deleted := range map[metav1.DeletionPropagation]bool{metav1.DeletePropagationForeground: true, metav1.DeletePropagationOrphan: false} {
		t.Run(string(propagation), func(t *testing.T) {
			f := newFixture(t)
			claim := f.claim("all", 0, "uuid", "data,master")
			f.apply(strings.Replace(threeNodes, "{version", "{volumeClaimDeletePolicy: DeleteOnScaledownAndClusterDeletion, version", 1))
			f.Eventually(f.sizes).Should(HaveKey("all"))
			f.Expect(f.es().Finalizers).To(ContainElement(v1.FinalizerDeleteClaims))

			f.Expect(env.Client.Delete(f.ctx, f.es(), client.PropagationPolicy(propagation))).To(Succeed())
			f.Eventually(f.es).ShouldNot(HaveField("Finalizers", ContainElement(v1.FinalizerDeleteClaims)))
			f.Expect(get(f, claim).DeletionTimestamp != nil).To(Equal(deleted))
		})
	}
}
