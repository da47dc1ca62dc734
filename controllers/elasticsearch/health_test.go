package elasticsearch

import (
	"errors"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/orchestrate"
	"github.com/shardwright/shardwright/internal/plan"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/plantest"
)

// watched is a cluster whose status is described from one observation after another, with the real planner.
type watched struct {
	*WithT
	pass
}

func watch(t *testing.T) *watched {
	t.Helper()
	w := &watched{NewWithT(t), pass{es: &v1.Elasticsearch{}, session: &session{}}}
	w.es.Name = "c"
	return w
}

// see returns the reasons of the warnings that an observation causes.
func (w *watched) see(f *plantest.Fixture) (warnings []string) {
	w.es.Status.Orchestration, w.es.Status.ClusterUUID = f.Ledger, f.ClusterUUID
	before := w.es.Status.DeepCopy()
	outcome := &orchestrate.Outcome{Observation: &f.Observation, Plan: plan.Next(&f.Observation)}
	// The fixtures lack the operator's settings and budgets, so every plan for them would write something.
	if len(outcome.Plan.Waits) == 1 && outcome.Plan.Waits[0].Reason == v1.ReasonApplying {
		outcome.Plan.Waits = nil
	}
	w.describe(outcome)
	for _, notice := range transitions(before, &w.es.Status) {
		if notice.Warning {
			warnings = append(warnings, notice.Reason)
		}
	}
	return warnings
}

// says is a condition in one line.
func (w *watched) says(kind string) string {
	c := meta.FindStatusCondition(w.es.Status.Conditions, kind)
	if c == nil {
		return ""
	}
	return string(c.Status) + " " + c.Reason + ": " + c.Message
}

func (w *watched) expectNoChange(f *plantest.Fixture) {
	before := w.es.Status.DeepCopy()
	w.Expect(w.see(f)).To(BeEmpty())
	w.Expect(&w.es.Status).To(Equal(before))
}

func sound(version string) *plantest.Fixture {
	f := plantest.New(version, "m=3[master]", "d=2[data]")
	for i := range f.Pods {
		f.Pods[i].Host = "host-of-" + f.Pods[i].Name
	}
	return f
}

// unplaced adds a shard with copies on the nodes, of which the last is unassigned.
func unplaced(f *plantest.Fixture, obstacle string, nodes ...string) *plantest.Fixture {
	shards := f.Shard("logs", append(nodes, plantest.Unassigned)...).ES.Routing.Shards
	f.ES.Inactive = esstate.Inactive{Unassigned: 1, Why: &esstate.Unplaced{Shard: shards[len(shards)-1], Obstacle: obstacle, Explanation: "it says no."}}
	return f
}

func TestYellowIsExplainedAndStaysReady(t *testing.T) {
	const explained = "ealth is yellow: 1 shard copy is unassigned. A replica of shard 0 of index logs is unassigned: it says no. " +
		"Add data nodes, or lower the index's number_of_replicas"
	w := watch(t)
	w.Expect(w.see(unplaced(sound("8.19.0"), "", "d-0"))).To(BeEmpty(), "a replica that waits for its turn")
	w.Expect(w.says(v1.ConditionShardsAssigned)).To(HavePrefix("False Recovering"))

	yellow := unplaced(sound("8.19.0"), "same_shard", "d-0", "d-1")
	w.Expect(w.see(yellow)).To(ConsistOf(v1.ReasonHealthYellow))
	w.Expect(w.says(v1.ConditionShardsAssigned)).To(Equal("False HealthYellow: h" + explained))
	w.Expect(w.says(v1.ConditionReady)).To(Equal("True Ready: all 5 nodes have joined the cluster and match the spec. H" + explained))
	w.expectNoChange(yellow)

	w.Expect(w.see(sound("8.19.0"))).To(BeEmpty())
	w.Expect(w.says(v1.ConditionShardsAssigned)).To(HavePrefix("True"))
}

func TestYellowDuringARestartRaisesNoWarning(t *testing.T) {
	for name, f := range map[string]*plantest.Fixture{
		"a node is down":              unplaced(sound("8.19.0").Open(v1.ChangeRestart, "d-1").RemovePod("d-1"), "enable", "d-0"),
		"the delay is still in force": unplaced(sound("8.19.0").DelayReallocation(), "enable", "d-0"),
		"between two restarts":        unplaced(sound("8.19.0").WantRoles("d", "data", "ingest").Grant("d").Replace("d-1"), "node_version", "d-0", "d-1"),
	} {
		t.Run(name, func(t *testing.T) {
			w := watch(t)
			w.Expect(w.see(f)).To(BeEmpty())
			w.Expect(w.says(v1.ConditionShardsAssigned)).To(Equal("False Recovering: health is yellow: 1 shard copy is unassigned, as is usual while nodes restart"))
		})
	}
}

func TestRedIsExplained(t *testing.T) {
	const explained = "ealth is red: 1 primary shard is not active; in all, 1 shard copy is unassigned. The primary of shard 0 of index logs is unassigned: it says no"
	w := watch(t)
	w.Expect(w.see(unplaced(sound("8.19.0").RemovePod("d-1"), esstate.NoValidCopy))).To(ConsistOf(v1.ReasonHealthRed))
	w.Expect(w.es.Status.Phase).To(Equal(v1.PhaseDegraded))
	w.Expect(w.says(v1.ConditionReady)).To(And(HavePrefix("False NodeStarting"), ContainSubstring(explained+". First get c-es-d-1 back")))

	w.see(unplaced(sound("8.19.0"), ""))
	w.Expect(w.es.Status.Phase).To(Equal(v1.PhaseDegraded), "a primary that waits for its turn needs nobody")

	w = watch(t)
	lost := unplaced(sound("8.19.0"), esstate.NoValidCopy)
	for range 3 { // The operator's own settings are put in place first.
		for _, step := range plan.Next(&lost.Observation).Steps {
			if put, ok := step.(model.PutSettings); ok {
				for key, value := range put.Change.Persistent {
					lost.Setting(key, *value)
				}
			}
		}
	}
	w.Expect(w.see(lost)).To(ConsistOf(v1.ReasonHealthRed))
	w.Expect(w.es.Status.Phase).To(Equal(v1.PhaseStalled))
	w.Expect(w.says(v1.ConditionReady)).To(Equal("False HealthRed: h" + explained +
		". Bring back the volume that held it. If that is lost or damaged, restore the index from a snapshot, or delete it"))
	w.expectNoChange(lost)
}

func withDisks(version string, available int64, first, second esstate.Watermark, blocked ...string) *plantest.Fixture {
	f := sound(version)
	f.ES.Disks = map[string]esstate.Disk{"c-es-d-0": {Total: 100, Available: available, Passed: first}, "c-es-d-1": {Total: 100, Available: available, Passed: second}}
	f.ES.WriteBlocked = blocked
	return f
}

func TestADiskFillsAndEmpties(t *testing.T) {
	const below, low, high, flood = esstate.BelowWatermarks, esstate.LowWatermark, esstate.HighWatermark, esstate.FloodStage
	w := watch(t)
	w.Expect(w.see(withDisks("8.19.0", 14, low, low))).To(ConsistOf(v1.ReasonDiskLowWatermark))
	w.Expect(w.says(v1.ConditionDisksHealthy)).To(And(ContainSubstring("c-es-d-0, c-es-d-1 are past the low watermark"), ContainSubstring("autoGrow")))
	w.expectNoChange(withDisks("8.19.0", 12, low, low))
	w.expectNoChange(sound("8.19.0")) // The disks cannot be read.

	w.Expect(w.see(withDisks("8.19.0", 9, low, high))).To(ConsistOf(v1.ReasonDiskHighWatermark))
	w.Expect(w.es.Status.Phase).To(Equal(v1.PhaseReady))

	w.Expect(w.see(withDisks("8.19.0", 4, low, flood, "logs"))).To(ConsistOf(v1.ReasonDiskFull))
	w.Expect(w.says(v1.ConditionReady)).To(And(
		HavePrefix("False DiskFull: c-es-d-1 is past the flood stage; c-es-d-0 is past the low watermark"), Not(ContainSubstring("by hand"))))
	w.Expect(w.es.Status.Phase).To(Equal(v1.PhaseStalled))

	w.Expect(w.see(withDisks("8.19.0", 9, low, high, "logs"))).To(BeEmpty())
	w.Expect(w.says(v1.ConditionReady)).To(And(HavePrefix("False DiskFull"), ContainSubstring("still refuse writes: logs")))

	w.Expect(w.see(withDisks("8.19.0", 14, low, low))).To(BeEmpty())
	w.Expect(w.es.Status.Phase).To(Equal(v1.PhaseReady))
	w.see(withDisks("8.19.0", 50, below, below, "blocked-on-purpose"))
	w.Expect(w.says(v1.ConditionDisksHealthy)).To(HavePrefix("True"))
}

func TestOn68TheBlockOutlastsTheFullDisk(t *testing.T) {
	w := watch(t)
	for _, level := range []esstate.Watermark{esstate.FloodStage, esstate.BelowWatermarks} {
		w.see(withDisks("6.8.23", 4, level, level, "logs"))
		w.Expect(w.says(v1.ConditionReady)).To(And(HavePrefix("False DiskFull"), ContainSubstring("lifted by hand: PUT /_all/_settings")))
	}
	w.see(withDisks("6.8.23", 50, esstate.BelowWatermarks, esstate.BelowWatermarks))
	w.Expect(w.says(v1.ConditionReady)).To(HavePrefix("True"))
}

func TestWithoutAMasterThePodsAreShown(t *testing.T) {
	w := watch(t)
	w.see(sound("8.19.0"))
	w.Expect(w.es.Status.Pods).To(BeEmpty())

	f := sound("8.19.0").RemovePod("m-0").CannotPull("d-1").Unreachable()
	f.ESError = &esstate.UnledError{Node: "c-es-m-2", Cause: errors.New("asking c-es-m-1 who is elected: connection refused")}
	w.see(f)
	w.Expect(w.es.Status.Waits).To(ContainElement(v1.Wait{
		Reason: v1.ReasonNoMaster, Message: "c-es-m-2 answers, but knows of no elected master (asking c-es-m-1 who is elected: connection refused)",
	}))
	w.Expect(w.says(v1.ConditionShardsAssigned)).To(HavePrefix("Unknown"))
	var states []string
	for _, pod := range w.es.Status.Pods {
		states = append(states, pod.Name+" "+pod.State)
	}
	w.Expect(states).To(Equal([]string{"c-es-m-0 Missing", "c-es-m-1 Running", "c-es-m-2 Running", "c-es-d-0 Running", "c-es-d-1 ImagePullFailed"}))
}

func TestMastersOnOneHost(t *testing.T) {
	crowded := func() *plantest.Fixture {
		f := sound("8.19.0")
		for i, pod := range f.Pods {
			if !slices.Contains([]string{"c-es-m-2", "c-es-d-1"}, pod.Name) {
				f.Pods[i].Host = "worker-1"
			}
		}
		return f
	}
	w := watch(t)
	w.Expect(w.see(crowded())).To(ConsistOf(v1.ReasonMastersConcentrated))
	w.Expect(w.says(v1.ConditionMastersSpread)).To(And(HavePrefix("False MastersConcentrated: the host worker-1 holds a majority of the masters, 2 of 3"),
		ContainSubstring("kubectl cordon worker-1 and then kubectl es replace c-es-m-1"), ContainSubstring("spec.oneMasterPerHost")))

	w.see(crowded().RemovePod("m-1"))
	w.Expect(w.see(crowded())).To(BeEmpty(), "a restart on the same host is no news")
	w.see(sound("8.19.0"))
	w.Expect(w.says(v1.ConditionMastersSpread)).To(HavePrefix("True"))
}
