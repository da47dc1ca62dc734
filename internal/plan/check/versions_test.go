package check_test

import (
	"testing"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/plantest"
)

// halfUpgraded has one data node on 8.19.1, and all other nodes on 8.19.0.
func halfUpgraded() *plantest.Fixture {
	return tiered().WantVersion("8.19.1").Grant("d").Replace("d-2")
}

func TestVersionsOnlyRiseBySupportedSteps(t *testing.T) {
	version := ofSet(t, "d", check.MayRunVersion)
	version.Passes("the version is the next patch", tiered().WantVersion("8.19.1"))
	version.Passes("the version is older, but no node has ever started", tiered().Bootstrapping().NothingStarted().
		CannotPull("m-0", "m-1", "m-2", "d-0", "d-1", "d-2").WantVersion("7.17.0"))
	version.Holds("the version is older", tiered().WantVersion("8.18.0"), v1.ReasonUpgradeBlocked, model.Person, "8.19.0 has already run")
	version.Holds("a step is left out", plantest.Tiered("7.10.0").WantVersion("8.19.0"), v1.ReasonUpgradeBlocked, model.Person, "upgrade to 7.17 first")
	version.Holds("the last upgrade is not over", halfUpgraded().WantVersion("8.19.2"), v1.ReasonUpgradeBlocked, model.Person, "would be a third version")
}

func TestAVersionOnWhichNoNodeHasJoinedCanBeTakenBack(t *testing.T) {
	granted := func() *plantest.Fixture { return tiered().WantVersion("8.19.1").Grant("d") }
	version := ofSet(t, "d", check.MayRunVersion)
	version.Passes("the spec goes back to the version that runs", granted().WantVersion("8.19.0"))
	version.Passes("the spec corrects a version whose image does not exist", granted().CannotPull("d-2").WantVersion("8.19.2"))
	version.Holds("a pod may yet join on it", granted().Pending("d-2").WantVersion("8.19.0"), v1.ReasonUpgradeOrder, model.Time, "whether c-es-d-2 joins on 8.19.1")
	version.Holds("the spec goes on to another, while an eviction could start the first", granted().WantVersion("8.19.2"),
		v1.ReasonUpgradeBlocked, model.OtherWork, "could be a third version")
}

func TestAClusterThatIsFormingKeepsItsVersion(t *testing.T) {
	forming := func() *plantest.Fixture { return tiered().Bootstrapping().WantVersion("8.19.1") }
	version := ofSet(t, "m", check.MayRunVersion)
	version.Passes("a master keeps failing, so the version may be its repair", forming().Crash("m-0"))
	version.Passes("the masters have had their time to elect", forming().NoMasterFor(time.Minute))
	version.Holds("the masters are ready, and the operator has long had no answer", forming().NoMasterFor(time.Hour).Unreachable(),
		v1.ReasonUpgradeOrder, model.Time, "until the cluster has formed")
	version.Holds("the masters are merely starting", forming(), v1.ReasonUpgradeOrder, model.Time, "until the cluster has formed")
}

func TestANewPodBringsInNoThirdVersion(t *testing.T) {
	repair := plantest.Check(t, func(c *model.Cluster) *model.Hold { return check.NextPodAddsNoThirdVersion(c, c.Desired.Version) })
	repair.Passes("all nodes run one version", tiered().WantVersion("8.19.2"))
	repair.Passes("the pod gets the version of the upgrade that is under way", halfUpgraded())
	repair.Holds("it would get yet another", halfUpgraded().WantVersion("8.19.2"), v1.ReasonUpgradeBlocked, model.Person, "beside 8.19.0 and 8.19.1")
}

func TestARebuiltLedgerBringsInNoThirdVersion(t *testing.T) {
	rebuild := plantest.Check(t, check.NoThirdVersionRunning)
	rebuild.Passes("the spec has the version of the upgrade that is under way", halfUpgraded())
	rebuild.Holds("the spec has yet another", halfUpgraded().WantVersion("8.19.2"), v1.ReasonUpgradeBlocked, model.Person, "beside 8.19.0 and 8.19.1")
}
