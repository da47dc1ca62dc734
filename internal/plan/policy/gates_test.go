package policy_test

import (
	"testing"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/plantest"
	"github.com/shardwright/shardwright/internal/plan/policy"
	"github.com/shardwright/shardwright/internal/spec/desired"
	"github.com/shardwright/shardwright/internal/spec/schedule"
)

func mayBegin(t *testing.T) plantest.CheckTable {
	return plantest.Check(t, func(c *model.Cluster) *model.Hold { return policy.MayBeginRestart(c, plantest.Node(c, "m-0")) })
}

// nightly is a cluster, at a time in UTC, whose window opens at 02:30 in Paris and lasts an hour.
func nightly(t *testing.T, now string) *plantest.Fixture {
	t.Helper()
	zone, errZone := schedule.ParseZone("Europe/Paris")
	start, errStart := schedule.ParseCron("30 2 * * *", zone)
	at, errTime := time.Parse(time.DateTime, now)
	if errZone != nil || errStart != nil || errTime != nil {
		t.Fatal(errZone, errStart, errTime)
	}
	return plantest.Tiered("8.19.0").Edit(func(o *model.Observation) {
		o.Now, o.Desired.Windows = at, schedule.Windows{{Start: start, Duration: time.Hour}}
	})
}

func TestARestartBeginsOnlyInsideAWindow(t *testing.T) {
	gate := mayBegin(t)
	opens := func(situation, now, opening string) {
		gate.Holds(situation, nightly(t, now), v1.ReasonAwaitingWindow, model.Schedule, "opens at "+opening)
	}
	gate.Passes("there are no windows", plantest.Tiered("8.19.0"))
	opens("a second before it opens", "2030-01-10 01:29:59", "2030-01-10T01:30:00Z")
	gate.Passes("as it opens", nightly(t, "2030-01-10 01:30:00"))
	opens("as it closes", "2030-01-10 02:30:00", "2030-01-11T01:30:00Z")
	opens("the clocks skip its start", "2030-03-30 12:00:00", "2030-03-31T01:30:00Z")
	opens("the day after they have gone forward", "2030-03-31 12:00:00", "2030-04-01T00:30:00Z")
	opens("the day after they have gone back", "2030-10-27 12:00:00", "2030-10-28T01:30:00Z")
	gate.Holds("the node has only just come back", nightly(t, "2030-01-10 12:00:00").Unready("m-0"), v1.ReasonAwaitingWindow, model.Schedule, "window")
	gate.Passes("the node stays unready, so that this is a repair", nightly(t, "2030-01-10 12:00:00").WantRestart("m").Try("m").Unready("m-0").After(10*time.Minute))
}

func TestAnUpgradeGetsItsFirstTemplateInsideAWindow(t *testing.T) {
	gate := plantest.Check(t, policy.MayBeginUpgrade)
	noon := func() *plantest.Fixture { return nightly(t, "2030-01-10 12:00:00") }
	gate.Holds("the window is closed", noon().WantVersion("8.19.1"), v1.ReasonAwaitingWindow, model.Schedule, "window")
	gate.Passes("the edit leaves the version as it is", noon().WantRestart("d"))
	gate.Passes("the edit may be a repair", noon().WantVersion("8.19.1").Crash("d-0").After(10*time.Minute))
	gate.Holds("a pod has only just failed", noon().WantVersion("8.19.1").Crash("d-0"), v1.ReasonAwaitingWindow, model.Schedule, "window")
	gate.Holds("a request has timed out", noon().WantVersion("8.19.1").NoMaster(), v1.ReasonAwaitingWindow, model.Schedule, "window")
}

func TestACanaryHoldsTheRestartsOfEverySet(t *testing.T) {
	rolling := func(canary desired.Canary) *plantest.Fixture {
		return plantest.Tiered("8.19.0").Outdate("m").WantRestart("d").Try("d").Edit(func(o *model.Observation) { o.Desired.Canary = canary })
	}
	soak, both := desired.Canary{Soak: time.Hour}, desired.Canary{Soak: time.Hour, Manual: true}
	gate := mayBegin(t)
	gate.Passes("no canary is asked for", rolling(desired.Canary{}).Soak("d-2"))
	gate.Passes("there is no canary yet", rolling(soak))
	gate.Holds("it is soaking", rolling(both).Soak("d-2").After(59*time.Minute), v1.ReasonSoaking, model.Schedule, "c-es-d-2 has to stay healthy until 2030-01-01T13:00:00Z")
	gate.Passes("it has soaked", rolling(soak).Soak("d-2").After(time.Hour))
	gate.Holds("it has soaked, and is no member just now", rolling(soak).Soak("d-2").After(time.Hour).Disconnect("d-2"), v1.ReasonOnTrial, model.Time, "a member")
	gate.Holds("it awaits approval", rolling(both).Soak("d-2").After(time.Hour), v1.ReasonAwaitingApproval, model.Schedule, "kubectl es approve c")
	gate.Holds("it has failed", rolling(soak).FailTrial("d"), v1.ReasonOnTrial, model.Time, `node set "d" has failed`)
}
