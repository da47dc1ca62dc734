package restore

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/attached/backuptest"
	"github.com/shardwright/shardwright/internal/es/esconfig"
	"github.com/shardwright/shardwright/internal/es/esstate"
)

const (
	theirSetting   = "indices.recovery.max_bytes_per_sec"
	restoreRequest = "POST /_snapshot/vault/good/_restore"
)

type fixture struct {
	*backuptest.World
	restore *v1.ElasticsearchRestore
}

// newFixture has an empty cluster. Its repository's newest success, good, holds the index orders and was taken during a drain.
func newFixture(t *testing.T, spec v1.ElasticsearchRestoreSpec) fixture {
	spec.ClusterRef.Name, spec.Repository = backuptest.Cluster, backuptest.Repository
	f := fixture{backuptest.New(t), &v1.ElasticsearchRestore{Spec: spec}}
	f.ES.Store("older", esstate.SnapshotSucceeded)
	f.Clock.Step(time.Hour)
	f.ES.Settings = esconfig.Settings{esconfig.KeyExclude: esconfig.Text("ghost"), theirSetting: esconfig.Text("77mb")}
	f.ES.Indices["orders"] = &backuptest.Index{}
	f.ES.Store("good", esstate.SnapshotSucceeded)
	f.Clock.Step(time.Hour)
	f.ES.Store("spoilt", "PARTIAL")
	clear(f.ES.Indices)
	f.ES.Settings = esconfig.Settings{esconfig.KeyAwareness: esconfig.Text("zone")}
	f.Create("recovery", f.restore)
	return f
}

func (f fixture) run() v1.RunPhase {
	f.Run(reconciler{f.Env}, f.restore)
	return f.restore.Status.Phase
}

// finish runs the restore to its end, with passes to spare.
func (f fixture) finish() v1.RunPhase {
	for range 4 {
		f.run()
		f.ES.EndRestores()
	}
	return f.restore.Status.Phase
}

// addOrders adds an index that is older than the snapshot, as the one that it was taken from is.
func (f fixture) addOrders() {
	f.ES.Indices["orders"] = &backuptest.Index{Created: f.Clock.Now().Add(-24 * time.Hour)}
}

func (f fixture) loseStatus() {
	backuptest.Edit(f.World, f.restore, func(r *v1.ElasticsearchRestore) { r.Status = v1.ElasticsearchRestoreStatus{} })
}

func TestACrashAtAnyWriteRestoresOnce(t *testing.T) {
	for _, spec := range []v1.ElasticsearchRestoreSpec{
		{}, {ExistingIndices: v1.ReplaceExisting}, {IncludeGlobalState: true}, {IncludeGlobalState: true, ExistingIndices: v1.ReplaceExisting},
	} {
		for writes := 1; ; writes++ {
			f, situation := newFixture(t, spec), fmt.Sprintf("%+v, with a crash after %d writes", spec, writes)
			if spec.ExistingIndices == v1.ReplaceExisting {
				f.addOrders()
			}
			f.CrashAfter(writes)
			f.Expect(f.finish()).To(Equal(v1.RunSucceeded), situation)
			f.Expect(f.restore.Status.SnapshotName).To(Equal("good"), situation)
			f.Expect(f.ES.Indices["orders"]).To(And(HaveField("Restores", 1), HaveField("Closed", false)), situation)
			f.Expect(f.ES.Settings).To(And(HaveKey(esconfig.KeyAwareness), Not(HaveKey(esconfig.KeyExclude))), situation)
			_, hasTheirs := f.ES.Settings[theirSetting]
			f.Expect(hasTheirs).To(Equal(spec.IncludeGlobalState), situation)
			f.Expect(f.restore.Status.KeptSettings).To(BeEmpty(), situation)
			if f.CrashIsDue() {
				break
			}
		}
	}
}

func TestALostStatusRestoresNothingAgain(t *testing.T) {
	f := newFixture(t, v1.ElasticsearchRestoreSpec{ExistingIndices: v1.ReplaceExisting})
	f.Expect(f.run()).To(Equal(v1.RunRunning))
	f.loseStatus()
	f.Expect(f.finish()).To(Equal(v1.RunSucceeded))
	f.loseStatus()
	f.Expect(f.finish()).To(Equal(v1.RunSucceeded))
	f.Expect(f.ES.Sent("POST")).To(ConsistOf(restoreRequest))
}

func TestAnIndexThatExistsIsNamedAndLeftAlone(t *testing.T) {
	f := newFixture(t, v1.ElasticsearchRestoreSpec{IncludeGlobalState: true})
	f.addOrders()
	f.Expect(f.finish()).To(Equal(v1.RunPending))
	f.Expect(f.restore.Status.Waits).To(ConsistOf(And(HaveField("Reason", v1.ReasonIndicesExist), HaveField("Message", HaveSuffix("orders")))))
	f.Expect(f.ES.Requests).To(HaveEach(HavePrefix("GET")))
}

func TestAPrimaryThatNeverArrivesIsAFailure(t *testing.T) {
	f := newFixture(t, v1.ElasticsearchRestoreSpec{})
	f.run()
	f.ES.EndRestores("orders")
	f.Expect(f.run()).To(Equal(v1.RunFailed))
	f.Expect(f.Events).To(Receive(And(HavePrefix("Warning "+v1.ReasonRestoreFailed), ContainSubstring("orders"))))
}

func TestARefusedRestoreFailsAndOpensWhatItClosedThroughAnyCrash(t *testing.T) {
	for writes := 1; ; writes++ {
		f := newFixture(t, v1.ElasticsearchRestoreSpec{ExistingIndices: v1.ReplaceExisting})
		f.addOrders()
		f.ES.Refuse[restoreRequest] = "the number of shards differs"
		f.CrashAfter(writes)
		f.Expect(f.finish()).To(Equal(v1.RunFailed), "after %d writes", writes)
		f.Expect(f.restore.Status.Waits).To(ConsistOf(HaveField("Message", ContainSubstring("the number of shards differs"))))
		f.Expect(f.ES.Indices["orders"].Closed).To(BeFalse(), "after %d writes", writes)
		if f.CrashIsDue() {
			return
		}
	}
}

func TestARestoreWaitsForADataNode(t *testing.T) {
	f := newFixture(t, v1.ElasticsearchRestoreSpec{})
	f.EditCluster(func(es *v1.Elasticsearch) { es.Status.Orchestration.Sets[0].Template.Roles = v1.Roles{"master"} })
	f.Expect(f.finish()).To(Equal(v1.RunPending))
	f.Expect(f.restore.Status.Waits).To(ConsistOf(HaveField("Message", ContainSubstring("data node"))))
}

func TestARestoreWaitsForARollButNotForItsWindowOrCanary(t *testing.T) {
	for _, reason := range []string{v1.ReasonAwaitingWindow, v1.ReasonSoaking, v1.ReasonAwaitingApproval} {
		f := newFixture(t, v1.ElasticsearchRestoreSpec{})
		report := func(reason string, members int32, changes ...v1.Change) {
			f.EditCluster(func(es *v1.Elasticsearch) {
				es.Status.Phase, es.Status.Waits, es.Status.AvailableNodes = v1.PhaseApplyingChanges, []v1.Wait{{Reason: reason}}, members
				es.Status.Orchestration.Sets[0].Size, es.Status.Orchestration.Changes = 1, changes
			})
		}
		report(v1.ReasonRecovering, 1)
		f.Expect(f.run()).To(Equal(v1.RunPending), "between two restarts")
		report(reason, 0)
		f.Expect(f.run()).To(Equal(v1.RunPending), "while a node is missing")
		report(reason, 1, v1.Change{Kind: v1.ChangeRestart})
		f.Expect(f.run()).To(Equal(v1.RunPending), "during a restart")
		report(reason, 1)
		f.Expect(f.finish()).To(Equal(v1.RunSucceeded), reason)
	}
}
