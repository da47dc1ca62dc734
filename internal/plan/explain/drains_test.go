package explain_test

import (
	"slices"
	"strings"
	"testing"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/explain"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/plantest"
)

func TestTheRemedyOfAStuckDrain(t *testing.T) {
	// The answer is the remedy's first word, and is empty if the drain is no stall.
	remedy := plantest.Question(t, func(c *model.Cluster) string {
		drain := model.Wait(v1.ReasonDraining, "draining").About(plantest.Name("old-1")).Need(model.Room, "")
		waits := explain.Cluster(c, []model.Hold{*drain}, nil).Waits
		if i := slices.IndexFunc(waits, func(w explain.Wait) bool { return w.Reason == v1.ReasonDrainBlocked }); i >= 0 {
			return strings.Fields(waits[i].Remedy)[0]
		}
		return ""
	})
	// The node old-1 has restarted without the master role. Until old-0 has left too, no voting exclusion can be cleared.
	stuck := func() *plantest.Fixture {
		return plantest.New("8.19.0", "m=1[data,master]", "old=2[data,master]").Shard("logs", "m-0", "old-1").
			Open(v1.ChangeDemote, "old-0").ExcludeFromVoting("old-0").WantRoles("old", "data").Grant("old").Replace("old-1").
			Leave("old-1", v1.StageDraining).WantSize("old", 0).Stuck("old-1", "same_shard")
	}
	noSurge := func(o *model.Observation) { o.Desired.MaxSurge = new(int32(0)) }
	remedy.Is("the spec has too few data nodes", stuck(), "Lower")
	remedy.Is("a node is starting", stuck().RemovePod("old-0"), "")
	remedy.Is("a new data node can join only after the draining set has left", stuck().WantSize("m", 2).ExcludeFromVoting("m-1"), "The")
	remedy.Is("maxSurge keeps a new data node out", stuck().WantSize("m", 2).Edit(noSurge), "Raise")
	remedy.Is("another stall may be what keeps it out", stuck().WantSize("m", 2).CannotPull("old-0"), "")
}

func TestChangesThatWaitForEachOtherStall(t *testing.T) {
	stalls := plantest.Question(t, func(c *model.Cluster) bool {
		turn := model.Wait(v1.ReasonAwaitingCapacity, "old nodes stay until the new ones have been added")
		return explain.Cluster(c, []model.Hold{*turn}, nil).Waits[0].Stalls()
	})
	sound := func() *plantest.Fixture { return plantest.New("8.19.0", "m=3[master]", "d=3[data]") }
	stalls.Is("a node is to leave, and nothing is under way", sound().WantSize("d", 2), true)
	stalls.Is("a node is starting", sound().WantSize("d", 2).RemovePod("m-0"), false)
	stalls.Is("the edit takes nothing away", sound(), false)
}
