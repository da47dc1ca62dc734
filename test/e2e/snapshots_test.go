//go:build e2e

package e2e

import (
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

func TestSnapshots(t *testing.T) {
	t.Parallel()
	for _, version := range []string{harness.Version7, harness.Version8, harness.Version6} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			c := harness.NewCluster(t, "snapshots"+version[:1])
			createSharedClaim(t, c)
			c.Run("a cluster and its volumes are destroyed, and come back from manifests", withVault(version, "disaster", 700), func(s *harness.Scenario) {
				s.NeedSandbox("a default storage class whose volumes can be shared")
				recoverFromDisaster(s, withVault(version, "disaster", 700))
			})
			c.Run("a live cluster refuses, renames, replaces and reports failures", withVault(version, "live", 700), func(s *harness.Scenario) {
				s.NeedSandbox("a default storage class whose volumes can be shared")
				restoreIntoLiveCluster(s)
				failRepository(s, withVault(version, "live", 700))
			})
			c.Run("a schedule keeps its own snapshots, and a roll waits for one", withVault(version, "schedule", 700), func(s *harness.Scenario) {
				s.NeedSandbox("a default storage class whose volumes can be shared")
				runSchedule(s, version, "schedule")
			})
		})
	}
}

func TestSnapshotsUnderKills(t *testing.T) {
	t.Parallel()
	c := harness.NewCluster(t, "snapshotkills")
	createSharedClaim(t, c)
	c.RunAlone("schedules, restores and an upgrade survive the operator's deaths", withVault(harness.Version7, "kills", 700), func(s *harness.Scenario) {
		s.NeedSandbox("a default storage class whose volumes can be shared")
		s.PrepareKills()
		stop := s.KillOperatorOften()
		runSchedule(s, harness.Version7, "kills")
		restoreIntoLiveCluster(s)
		taken := upgradeAfterSnapshot(s)

		s.Wipe()
		restore := submitRestore(s, "into-8", v1.ElasticsearchRestoreSpec{Snapshot: taken, IncludeGlobalState: true})
		s.Apply(readOnly(withVault(harness.Version8, "kills", 700)))
		s.Settle(harness.Moves{Join: slices.Concat(s.Nodes("a", 0), s.Nodes("b", 0))})
		awaitRun(s, restore, v1.ReasonReady)
		s.Expect(countOf(s, invoices)).To(Equal(invoiceCount))
		s.CreateIndex(harness.Docs+"-after", 1, 1)
		kills := stop()
		s.Logf("the operator was killed %d times", kills)
		s.Expect(kills).To(BeNumerically(">", 10))
	})
}

func readOnly(spec v1.ElasticsearchSpec) v1.ElasticsearchSpec {
	spec.Snapshots.Repositories[0].ReadOnly = true
	return spec
}

func recoverFromDisaster(s *harness.Scenario, spec v1.ElasticsearchSpec) {
	const theirs, exclude, enable = "indices.recovery.max_bytes_per_sec", "cluster.routing.allocation.exclude._name", "cluster.routing.allocation.enable"
	s.Expect(slices.Compact([]string{s.Pods()[0].Spec.NodeName, s.Pods()[1].Spec.NodeName})).To(HaveLen(2), "the hosts of pods that share a claim")
	fillInvoices(s)
	s.Call(http.MethodPut, "/_cluster/settings", fmt.Sprintf(`{"persistent": {%q: "77mb", %q: "ghost", %q: "primaries"}}`, theirs, exclude, enable), nil)
	snapshot := submitSnapshot(s, "by-hand")
	awaitRun(s, snapshot, v1.ReasonReady)
	clearRuns(s)

	s.Wipe()
	wanted := v1.ElasticsearchRestoreSpec{IncludeGlobalState: true}
	restore := submitRestore(s, "recovery", wanted)
	awaitRun(s, restore, v1.ReasonAwaitingCluster)
	s.Apply(readOnly(spec))
	awaitRun(s, restore, v1.ReasonReady)
	s.Expect(restore.Status.SnapshotName).To(Equal(snapshot.Status.SnapshotName))
	s.Expect(restore.Status.Progress).To(HaveValue(And(HaveField("DoneShards", BeEquivalentTo(5)), HaveField("DoneBytes", BeNumerically(">", 0)))))
	s.Expect(countOf(s, invoices)).To(Equal(invoiceCount))
	s.Expect(s.Settings()).To(And(HaveKeyWithValue(theirs, "77mb"), Not(HaveKey(exclude)), Not(HaveKey(enable))))
	s.Call(http.MethodPut, "/_cluster/settings", fmt.Sprintf(`{"persistent": {%q: null}}`, theirs), nil)
	s.Settle(harness.Moves{Join: slices.Concat(s.Nodes("a", 0), s.Nodes("b", 0))})

	// An object that is made again has no status, and must not bring the index back.
	clearRuns(s)
	s.Call(http.MethodDelete, "/"+invoices, "", nil)
	awaitRun(s, submitRestore(s, "recovery", wanted), v1.ReasonReady)
	s.Expect(s.REST.Do(s.T.Context(), http.MethodGet, "/"+invoices, "", nil)).To(MatchError(ContainSubstring("index_not_found")))
	s.Expect(s.Settings()).NotTo(HaveKey(theirs))
	clearRuns(s)
	s.CreateIndex(harness.Docs+"-after", 1, 1)
}

func restoreIntoLiveCluster(s *harness.Scenario) {
	fillInvoices(s)
	snapshot := submitSnapshot(s, "invoices", invoices)
	awaitRun(s, snapshot, v1.ReasonReady)
	s.Call(http.MethodDelete, "/"+invoices+"/_doc/1", "", nil)

	mend := submitRestore(s, "mend", v1.ElasticsearchRestoreSpec{Indices: []string{invoices}})
	s.Expect(awaitRun(s, mend, v1.ReasonIndicesExist)).To(ContainSubstring(invoices))
	awaitRun(s, submitRestore(s, "beside", v1.ElasticsearchRestoreSpec{Rename: &v1.Rename{Pattern: "(.+)", Replacement: "$1-copy"}}), v1.ReasonReady)
	s.Expect(countOf(s, invoices+"-copy")).To(Equal(invoiceCount))
	s.Expect(countOf(s, invoices)).To(Equal(invoiceCount - 1))

	// A newer snapshot lacks the document, and must not become the latest for a restore that has chosen.
	awaitRun(s, submitSnapshot(s, "newer", invoices), v1.ReasonReady)
	// An index is red for a moment when it is closed, and for good when its restore fails.
	s.ExpectOutage()
	s.AllowStall(v1.ReasonHealthRed)
	s.Eventually(func() error {
		return s.Kube.Patch(s.T.Context(), mend, client.RawPatch(client.Merge.Type(), []byte(`{"spec": {"existingIndices": "Replace"}}`)))
	}).Should(Succeed())
	awaitRun(s, mend, v1.ReasonReady)
	s.Expect(countOf(s, invoices)).To(Equal(invoiceCount))

	doomed := submitRestore(s, "doomed", v1.ElasticsearchRestoreSpec{
		Rename: &v1.Rename{Pattern: "(.+)", Replacement: "$1-doomed"}, IndexSettings: harness.Config{"index.routing.allocation.require._name": "nobody"}.Raw(),
	})
	s.Expect(awaitRun(s, doomed, v1.ReasonRestoreFailed)).To(ContainSubstring(invoices + "-doomed"))
	s.Call(http.MethodDelete, "/"+invoices+"-doomed,"+invoices+"-copy", "", nil)

	refused := submitRestore(s, "refused", v1.ElasticsearchRestoreSpec{
		ExistingIndices: v1.ReplaceExisting, IndexSettings: harness.Config{"index.number_of_shards": 7}.Raw(),
	})
	s.Expect(awaitRun(s, refused, v1.ReasonRestoreFailed)).To(ContainSubstring("number_of_shards"))
	s.AwaitGreen()
	s.Expect(countOf(s, invoices)).To(Equal(invoiceCount), "the index that was closed for a refused restore")

	awaitRun(s, submitSnapshot(s, "of-nothing", "no-such-index"), v1.ReasonSnapshotFailed)
	s.Expect(awaitBackups(s, v1.ReasonSnapshotFailed)).To(ContainSubstring("no such index"))
	clearRuns(s)
	awaitBackups(s, v1.ReasonReady)
	s.Expect(storedSnapshots(s)).To(HaveKey(snapshot.Status.SnapshotName))
	s.Settle(harness.Moves{})
}

// failRepository adds repositories that cannot work, and removes them all, beside one that is someone else's.
func failRepository(s *harness.Scenario, spec v1.ElasticsearchSpec) {
	s.Call(http.MethodPut, "/_snapshot/theirs", fmt.Sprintf(`{"type": "fs", "settings": {"location": %q}}`, names.SnapshotDir(backups)+"/theirs"), nil)
	broken := *spec.DeepCopy()
	broken.Snapshots.Repositories[0].Name = "renamed"
	broken.Snapshots.Repositories = append(broken.Snapshots.Repositories,
		v1.Repository{Name: "outside", Type: "fs", Settings: harness.Config{"location": "/elsewhere"}.Raw()},
		v1.Repository{Name: "hadoop", Type: "hdfs"})
	s.Change(broken, harness.Moves{})
	// A plan assumes that a missing claim is about to be made. This one never is, so nothing may restart for it.
	broken.Snapshots.Repositories = append(broken.Snapshots.Repositories, v1.Repository{Name: "unclaimed", Type: "fs", ClaimName: "absent"})
	s.Apply(broken)
	s.Settle(harness.Moves{})
	s.Eventually(func() []v1.Wait { return s.Get().Status.Snapshots.Problems }).Should(ConsistOf(
		HaveField("Message", ContainSubstring("path.repo")), HaveField("Message", ContainSubstring("repository-hdfs")), HaveField("Reason", v1.ReasonClaimUnusable)))

	s.Expect(registrations(s)).To(And(ContainElements("renamed", "theirs"), Not(ContainElement(vault))))
	s.Change(spec, harness.Moves{})
	s.Eventually(func() []string { return registrations(s) }).Should(ConsistOf(vault, "theirs"))
	awaitBackups(s, v1.ReasonReady)
	s.Expect(storedSnapshots(s)).NotTo(BeEmpty(), "the snapshots of a repository that was unregistered")
}

func registrations(s *harness.Scenario) []string {
	var answer map[string]struct{}
	s.Call(http.MethodGet, "/_snapshot", "", &answer)
	return slices.Collect(maps.Keys(answer))
}

func runSchedule(s *harness.Scenario, version, location string) {
	scheduled := func(queue int) v1.ElasticsearchSpec {
		spec := withVault(version, location, queue)
		spec.Snapshots.Repositories[0].Settings = harness.Config{"location": location, "max_snapshot_bytes_per_sec": "8kb"}.Raw()
		spec.Snapshots.Schedules = []v1.Schedule{{
			Name: "often", Repository: vault, Schedule: "* * * * *", Indices: []string{archive}, Retention: v1.Retention{MaxCount: new(int32(1))},
		}}
		return spec
	}
	source := s.Nodes("b", 0)
	s.Call(http.MethodPut, "/"+archive, fmt.Sprintf(`{"settings": {"number_of_shards": 1, "number_of_replicas": 0, "routing.allocation.require._name": %q}}`, source[0]), nil)
	awaitBackups(s, v1.ReasonReady)
	own := s.Name + "-often-mine"
	s.Call(http.MethodPut, "/_snapshot/"+vault+"/"+own+"?wait_for_completion=true", fmt.Sprintf(`{"indices": %q}`, archive), nil)
	var noise strings.Builder
	for noise.Len() < 150_000 {
		noise.WriteString(rand.Text() + " ")
	}
	s.Call(http.MethodPut, "/"+archive+"/_doc/noise", fmt.Sprintf(`{"text": %q}`, noise.String()), nil)

	s.Apply(scheduled(700))
	var first string
	s.Eventually(func() (running bool) {
		for name, state := range storedSnapshots(s) {
			if state == "IN_PROGRESS" {
				first, running = name, true
			}
		}
		return running
	}, 3*time.Minute).Should(BeTrue())
	s.Apply(scheduled(701))
	s.Expect(s.AwaitWait(v1.ReasonSnapshotInProgress, func() { s.Expect(s.Moves()).To(BeZero()) }).Message).To(ContainSubstring(first))
	s.Settle(harness.Moves{Restart: source})

	s.Eventually(func(g Gomega) {
		last := s.Get().Status.Snapshots.Schedules[0].LastSuccess
		g.Expect(last).To(HaveValue(HaveField("SnapshotName", Not(Equal(first)))))
		g.Expect(storedSnapshots(s)).To(Equal(map[string]string{own: "SUCCESS", last.SnapshotName: "SUCCESS"}))
	}, 4*time.Minute).Should(Succeed())
	var runs v1.ElasticsearchSnapshotList
	s.Expect(s.Kube.List(s.T.Context(), &runs, client.InNamespace(s.Namespace))).To(Succeed())
	s.Expect(runs.Items).To(And(ContainElement(HaveField("Name", first)), HaveEach(HaveField("Status.Phase", Not(Equal(v1.RunFailed))))))

	s.Apply(withVault(version, location, 701))
	s.Eventually(func() []v1.ScheduleStatus { return s.Get().Status.Snapshots.Schedules }).Should(BeEmpty())
	s.Eventually(func() map[string]string { return storedSnapshots(s) }).Should(And(HaveKey(own), HaveEach("SUCCESS"), Not(HaveLen(1))))
	s.Call(http.MethodDelete, "/"+archive, "", nil)
}

// upgradeAfterSnapshot goes from 7 to 8, and returns the name of the snapshot that was taken first.
func upgradeAfterSnapshot(s *harness.Scenario) string {
	spec := withVault(harness.Version8, "kills", 701)
	spec.Snapshots.Repositories = append(spec.Snapshots.Repositories, v1.Repository{Name: "broken", Type: "unknown"})
	spec.Snapshots.BeforeUpgrade = &v1.BeforeUpgrade{Repository: "broken"}
	s.Apply(spec)
	s.Expect(s.AwaitStall(v1.ReasonAwaitingSnapshot).Remedy).To(ContainSubstring(v1.AnnotationSkipSnapshot))
	s.Expect(s.Moves()).To(BeZero())

	s.ExpectOutage()
	spec.Snapshots.Repositories, spec.Snapshots.BeforeUpgrade.Repository = spec.Snapshots.Repositories[:1], vault
	s.Apply(spec)
	s.Settle(harness.Moves{Restart: slices.Concat(s.Nodes("a", 0), s.Nodes("b", 0))})

	var snapshot v1.ElasticsearchSnapshot
	s.Expect(s.Kube.Get(s.T.Context(), s.Key(names.UpgradeSnapshot(s.Name, harness.Version7)), &snapshot)).To(Succeed())
	var answer struct {
		Snapshots []struct{ State, Version string }
	}
	s.Call(http.MethodGet, "/_snapshot/"+vault+"/"+snapshot.Name+"*", "", &answer)
	s.Expect(answer.Snapshots).To(ConsistOf(And(HaveField("State", "SUCCESS"), HaveField("Version", harness.Version7))))
	return snapshot.Status.SnapshotName
}
