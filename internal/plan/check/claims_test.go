package check_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/plantest"
)

func TestANewNodeStartsOnlyOnAClaimThatItCanUse(t *testing.T) {
	// The claim of d-3 is there before that node is granted.
	kept := func(edit func(*model.Claim)) *plantest.Fixture {
		return tiered().WantSize("d", 4).AddClaim("d-3").EditClaim("d-3", edit)
	}
	strangers := func(c *model.Claim) { c.Labelled, c.Stamp = false, model.Stamp{} }
	add := ofSet(t, "d", check.MayAdd)
	add.Passes("the claim was kept from this cluster", tiered().WantSize("d", 4).AddClaim("d-3"))
	add.Passes("a stranger's claim is adopted", kept(strangers).AdoptVolumes())
	add.Holds("the claim is a stranger's", kept(strangers), v1.ReasonUnknownVolumes, model.Person, "was not made for this cluster")
	add.Holds("the claim is being deleted", kept(func(c *model.Claim) { c.Terminating = true }), v1.ReasonAwaitingTurn, model.Time, "is gone")
	add.Holds("the claim is from another cluster", kept(func(c *model.Claim) { c.Stamp.ClusterUUID = "other" }),
		v1.ReasonVolumesDisagree, model.Person, "left by another cluster")
	add.Holds("the claim is two major versions behind", kept(func(c *model.Claim) { c.Stamp.Version = esversion.Of("6.8.23") }),
		v1.ReasonVolumesDisagree, model.Person, "one major version at a time")
	add.Holds("the claim has shards, and the set has lost the data role", tiered().WantSize("d", 4).AddClaim("d-3").WantRoles("d", "ingest").RollOut("d"),
		v1.ReasonVolumesDisagree, model.Person, "would refuse to start on its shards")
}

func TestANewClusterKeepsOffRetiredClaims(t *testing.T) {
	retire := func(c *model.Claim) { c.Stamp.Retired = true }
	bootstrap := plantest.Check(t, check.MayBootstrap)
	bootstrap.Passes("no node would mount the retired claim", tiered().EditClaim("d-2", retire).WantSize("d", 2))
	bootstrap.Holds("a node would mount the retired claim", tiered().EditClaim("d-2", retire), v1.ReasonVolumesDisagree, model.Person, "left by another cluster")
}

func TestAClusterComesBackFromItsClaimsOnlyWithASpecThatFitsThem(t *testing.T) {
	fits := ofNode(t, "d-0", func(c *model.Cluster, n *model.Node) *model.Hold { return check.SpecFitsClaim(c, n.Claim, "d") })
	fits.Passes("the spec is as it was", tiered().NoNodeSets())
	fits.Passes("the spec has the next version", tiered().NoNodeSets().WantVersion("9.1.0"))
	fits.Passes("the spec lacks the set, but its NodeSet describes it", tiered().WantNoSet("d"))
	fits.Holds("the spec lacks the set", tiered().NoNodeSets().WantNoSet("d"), v1.ReasonVolumesDisagree, model.Person, "which the spec lacks")
	fits.Holds("the set has lost the data role", tiered().NoNodeSets().WantRoles("d", "ingest"), v1.ReasonVolumesDisagree, model.Person, "now has [ingest]")
	fits.Holds("the spec has an older version", tiered().NoNodeSets().WantVersion("8.18.0"), v1.ReasonVolumesDisagree, model.Person, "8.19.0 has already run")
}

func TestWhatCanChangeInTheClaimsOfASetWithVolumes(t *testing.T) {
	edited := func(edit func(*corev1.PersistentVolumeClaimSpec)) *plantest.Fixture {
		f := tiered()
		want := f.Desired.Set("d")
		want.Claims = []v1.ClaimTemplate{*want.Claims[0].DeepCopy()}
		edit(&want.Claims[0].Spec)
		return f
	}
	resized := ofSet(t, "d", func(_ *model.Cluster, set *model.Set) *model.Hold { return check.MayChangeClaimTemplates(set) })
	resized.Passes("nothing changes", tiered())
	resized.Passes("the size grows", edited(func(s *corev1.PersistentVolumeClaimSpec) {
		s.Resources.Requests[corev1.ResourceStorage] = resource.MustParse("5Gi")
	}))
	resized.Passes("the storage class changes", edited(func(s *corev1.PersistentVolumeClaimSpec) { s.StorageClassName = new("fast") }))
	resized.Holds("the volume's name changes", edited(func(s *corev1.PersistentVolumeClaimSpec) { s.VolumeName = "other" }),
		v1.ReasonVolumesDisagree, model.Person, "only the size")
}
