package check_test

import (
	"testing"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/plantest"
	"github.com/shardwright/shardwright/internal/plan/settings"
)

// zoned is a cluster whose data nodes have the attribute zone.
func zoned() *plantest.Fixture { return tiered().WantAttributes("d", "zone").RollOut("d") }

func TestAwarenessGoesOnOnceEveryDataNodeHasTheAttribute(t *testing.T) {
	on := plantest.Check(t, func(c *model.Cluster) *model.Hold { return check.AllReport(c, "zone") })
	on.Passes("every data node reports it, and the masters do not", zoned())
	on.Holds("one data node has yet to restart with it", tiered().WantAttributes("d", "zone").Grant("d").Replace("d-2").Replace("d-1"),
		v1.ReasonAwareness, model.Time, "c-es-d-0 does not yet")
	on.Holds("one data node is down", zoned().Stop("d-1"), v1.ReasonAwareness, model.Time, "c-es-d-1 does not yet")
	on.Holds("the next pods would lack it", zoned().WantAttributes("d").Grant("d"), v1.ReasonAwareness, model.Time, "does not yet")
}

func TestAnAttributeStaysUntilAwarenessOfItIsOff(t *testing.T) {
	dropped := func() *plantest.Fixture { return zoned().WantAttributes("d") }
	template := ofSet(t, "d", firstTemplateHold)
	template.Passes("awareness is off", dropped())
	template.Passes("no master answers, and the attribute may be why a pod cannot start", dropped().Crash("d-0").NoMaster())
	template.Holds("the operator's awareness is still on", dropped().Aware("zone"), v1.ReasonAwareness, model.Time, `keeps the attribute "zone"`)
	template.Holds("an administrator has switched awareness on", dropped().Setting(settings.Awareness, "zone"), v1.ReasonAwareness, model.Person, "keeps the attribute")
	template.Holds("nobody says whether awareness is on", dropped().Unreachable(), v1.ReasonUnreachable, model.Time, "removing the attribute zone")
}

func TestRemovingAnAttributeDoesNotKeepMastersFromAnElection(t *testing.T) {
	// The master of set b has come back on 7, and the master of set a can join it only with the new template.
	split := func() *plantest.Fixture {
		return plantest.New("6.8.23", "a=1[data,master]", "b=1[data,master]").WantAttributes("a", "zone").RollOut("a").
			WantVersion("7.17.29").RollOut("b").WantAttributes("a")
	}
	template := ofSet(t, "a", firstTemplateHold)
	template.Passes("the cluster has failed to form, so the operator never switched awareness on", split().Bootstrapping().NoMasterFor(time.Hour))
	template.Holds("the cluster may be about to form", split().Bootstrapping().NoMaster(), v1.ReasonUnreachable, model.Time, "removing the attribute zone")
	template.Holds("the cluster has formed, so awareness may be on", split().NoMasterFor(time.Hour), v1.ReasonAwareness, model.OtherWork, "cannot elect")

	lastHold := func(c *model.Cluster, set *model.Set) *model.Hold {
		holds := check.MayApplyTemplate(c, set)
		return holds[len(holds)-1]
	}
	ofSet(t, "a", lastHold).Holds("only data nodes are ahead, so the template would elect nobody",
		plantest.New("7.17.28", "a=3[data,master]", "d=2[data]").WantAttributes("a", "zone").RollOut("a").
			WantVersion("7.17.29").RollOut("d").WantAttributes("a").NoMasterFor(time.Hour),
		v1.ReasonUnreachable, model.Time, "removing the attribute zone")

	forgotten := zoned().WantAttributes("d").NoMasterFor(time.Hour).Edit(func(o *model.Observation) { o.ClusterUUID = "" })
	ofSet(t, "d", firstTemplateHold).Holds("a cluster that has formed has lost its status", forgotten, v1.ReasonUnreachable, model.Time, "removing the attribute zone")
}

func TestANodeReturnsToItsShardsOnlyWithTheAttributesThatSteer(t *testing.T) {
	returning := func() *plantest.Fixture { return zoned().WantNewSet("w=1[data]").AddClaim("w-0") }
	add := ofSet(t, "w", check.MayAdd)
	add.Passes("the other nodes' attribute steers nothing", returning())
	add.Passes("nobody answers, and no set is losing an attribute", returning().Unreachable())
	add.Passes("it has no old claim", zoned().WantNewSet("w=1[data]").Aware("zone"))
	add.Passes("it has the attribute too", returning().WantAttributes("w", "zone").Grant("w").Aware("zone"))
	add.Holds("the operator's awareness is still on", returning().WantAttributes("d").Aware("zone"), v1.ReasonAwareness, model.Time, `awareness of "zone" is switched off`)
	add.Holds("an administrator has switched awareness on", returning().Setting(settings.Awareness, "zone"), v1.ReasonAwareness, model.Person, "adding c-es-w-0")
	add.Holds("the set that has it is to go, and nobody answers", returning().WantNoSet("d").Unreachable(), v1.ReasonUnreachable, model.Time, "adding c-es-w-0")
	add.Holds("nobody says whether awareness is off yet", returning().WantAttributes("d").Unreachable(), v1.ReasonUnreachable, model.Time, "adding c-es-w-0")
}
