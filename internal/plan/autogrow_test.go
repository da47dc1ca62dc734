package plan_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/plantest"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

const gi = int64(1) << 30

// growing has three data nodes whose claims and disks have some size, and are all as full as each other.
func growing(size, percent int64, policy desired.AutoGrow) *plantest.Fixture {
	f := plantest.Tiered("8.19.0")
	f.Desired.Set("d").AutoGrow = &policy
	for _, node := range []string{"d-0", "d-1", "d-2"} {
		f.Disk(node, size, percent, esstate.BelowWatermarks).EditClaim(node, func(c *model.Claim) { c.Request, c.Capacity = size, size })
	}
	return f
}

func decided(f *plantest.Fixture) *plantest.Fixture {
	f.Ledger = next(f)
	return f
}

func TestVolumesGrowByHalfOncePastTheThreshold(t *testing.T) {
	policy := desired.AutoGrow{AtPercent: 75, MaxBytes: 100 * gi}
	grownTo := plantest.Question(t, func(c *model.Cluster) int64 { return c.Set("d").Grant().Storage.GrownTo })
	grownTo.Is("no disk has reached it", decided(growing(gi, 74, policy)), 0)
	grownTo.Is("they had grown before the ledger was lost", decided(growing(10*gi, 10, policy)), 10*gi)
	grownTo.Is("one has", decided(growing(10*gi, 10, policy).Disk("d-1", 10*gi, 76, 0)), 15*gi)
	grownTo.Is("half again would be too much", decided(growing(80*gi, 76, policy)), 100*gi)
	grownTo.Is("they are at the largest size", decided(growing(100*gi, 99, policy)), 100*gi)
	grownTo.Is("the volume is larger than its claim", decided(growing(10*gi, 10, policy).Disk("d-1", 20*gi, 76, 0)), 30*gi)
	grownTo.Is("the disk is shared, and larger than any claim may be", decided(growing(10*gi, 10, policy).Disk("d-1", 900*gi, 90, 0)), 10*gi)

	once := func() *plantest.Fixture { return decided(growing(10*gi, 10, policy).Disk("d-1", 10*gi, 90, 0)) }
	hasGrown := func(c *model.Claim) { c.Request, c.Capacity = 15*gi, 15*gi }
	grownTo.Is("the last expansion is under way", decided(once()), 15*gi)
	grownTo.Is("the claim has grown, but the disk not yet", decided(once().EditClaim("d-1", hasGrown)), 15*gi)
	grownTo.Is("the larger disk has filled too", decided(once().EditClaim("d-1", hasGrown).Disk("d-1", 14*gi, 76, 0)), 23*gi)
	grownTo.Is("autoGrow has been removed", decided(once().Edit(func(o *model.Observation) { o.Desired.Set("d").AutoGrow = nil })), 0)
}

func TestASetWithScalingHasTheNodesThatItsDataNeeds(t *testing.T) {
	scaled := desired.AutoGrow{AtPercent: 75, MaxBytes: 10 * gi, MaxNodes: 4}
	nodes := plantest.Question(t, func(c *model.Cluster) int32 {
		return c.Count(func(n *model.Node) bool { return n.Data() && !n.Has(v1.ChangeLeave) })
	})
	nodes.Is("all are full at the largest size", decided(growing(10*gi, 80, scaled)), 4)
	nodes.Is("one is full, and can hand shards to the others", decided(growing(10*gi, 40, scaled).Disk("d-0", 10*gi, 90, 0)), 3)
	nodes.Is("they can still grow", decided(growing(5*gi, 80, scaled)), 3)
	nodes.Is("the set has a count", decided(growing(10*gi, 80, desired.AutoGrow{AtPercent: 75, MaxBytes: 10 * gi})), 3)
	nodes.Is("the set is at its largest", decided(growing(10*gi, 80, desired.AutoGrow{AtPercent: 75, MaxBytes: 10 * gi, MaxNodes: 3})), 3)

	nodes.Is("an autoscaler wants one, and the data fits on two", decided(growing(10*gi, 40, scaled).WantSize("d", 1)), 2)
	nodes.Is("it would only just fit on two", decided(growing(10*gi, 48, scaled).WantSize("d", 1)), 3)
	nodes.Is("it fits on one", decided(growing(10*gi, 20, scaled).WantSize("d", 1)), 1)
	nodes.Is("the disks could not be read", decided(growing(10*gi, 20, scaled).WantSize("d", 1).Edit(func(o *model.Observation) { o.ES.Disks = nil })), 3)
	nodes.Is("the data has grown since a node began to leave", decided(growing(10*gi, 60, scaled).Leave("d-2", v1.StageDraining)), 3)
	needed := func(age time.Duration) *plantest.Fixture {
		return growing(10*gi, 20, scaled).WantSize("d", 2).Edit(func(o *model.Observation) {
			o.Ledger.Set("d").Storage.NeededNodes = 3
			for i := range o.Pods {
				o.Pods[i].Created = o.Now.Add(-age)
			}
		})
	}
	nodes.Is("use has fallen just after the data needed a node", decided(needed(14*time.Minute)), 3)
	nodes.Is("it is still low a quarter of an hour later", decided(needed(15*time.Minute)), 2)
	nodes.Is("a node that is down counts as full as the others", decided(growing(10*gi, 60, scaled).Crash("d-2").WantSize("d", 2)), 3)
}

func TestAVolumeThatIsToBeReplacedGrowsWhileOtherWorkGoesOn(t *testing.T) {
	f := growing(gi, 94, desired.AutoGrow{AtPercent: 75, MaxBytes: 100 * gi}).Pending("m-2").
		EditClaim("d-0", func(c *model.Claim) { c.ReplacementRequested = true })
	NewWithT(t).Expect(plan.Next(&f.Observation)).To(And(HaveField("MayGoSoon", ConsistOf(HaveSuffix("d-0"))),
		HaveField("Steps", ContainElement(And(BeAssignableToTypeOf(model.GrowClaim{}), HaveField("Name", HaveSuffix("d-0")))))))
}
