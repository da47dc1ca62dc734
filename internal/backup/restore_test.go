package backup

import (
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esconfig"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/es/esversion"
)

type restoreSpec = v1.ElasticsearchRestoreSpec

// shop is a snapshot with two indices, a data stream, and what a cluster makes for itself.
func shop() *esstate.StoredSnapshot {
	return &esstate.StoredSnapshot{
		Name: "shop", State: esstate.SnapshotSucceeded, Version: esversion.Of("7.17.29"), End: today, GlobalState: true,
		Indices:     []string{"orders", "users", ".ds-clicks-2026.03.19-000001", ".security-7", ".hidden", ".ds-ilm-history-5-2026.03.19-000001"},
		DataStreams: []string{"clicks", "ilm-history-5"},
		Features:    map[string][]string{"security": {".security-7"}},
	}
}

func TestWhatPatternsSelect(t *testing.T) {
	for situation, c := range map[string]struct{ patterns, requested []string }{
		"by default, all that the cluster does not make for itself": {nil, []string{"clicks", "orders", "users"}},
		"an exclusion alone starts from all":                        {[]string{"-users"}, []string{"clicks", "orders"}},
		"an item may hold several names":                            {[]string{"orders, u*"}, []string{"orders", "users"}},
		"the last match decides":                                    {[]string{"_all", "-*s", "users"}, []string{"users"}},
		"a dot must be asked for, and never gives a system index":   {[]string{".*"}, []string{".hidden"}},
	} {
		NewWithT(t).Expect(Select(&restoreSpec{Indices: c.patterns}, shop()).Requested).To(Equal(c.requested), situation)
	}
}

func TestRenamingGivesTheNamesThatElasticsearchWill(t *testing.T) {
	g := NewWithT(t)
	targets := Select(&restoreSpec{Indices: []string{"orders", "clicks"}, Rename: &v1.Rename{Pattern: "(.+)", Replacement: "old_$1_copy"}}, shop())
	g.Expect(targets.Streams).To(Equal([]string{"old_clicks_copy"}))
	g.Expect(targets.Indices).To(Equal([]string{".ds-old_clicks-2026.03.19-000001_copy", "old_orders_copy"}))
}

func TestWhichSnapshotsCanBeRestored(t *testing.T) {
	partial := func(s *esstate.StoredSnapshot) { s.State, s.Incomplete = "PARTIAL", []string{"users"} }
	unchanged := func(*esstate.StoredSnapshot) {}
	for _, c := range []struct {
		situation, version string
		spec               restoreSpec
		edit               func(*esstate.StoredSnapshot)
		refusal            string
	}{
		{"on its own version", "7.17.29", restoreSpec{}, unchanged, ""},
		{"on the next major version", "8.19.21", restoreSpec{}, unchanged, ""},
		{"the whole indices of a partial one", "7.17.29", restoreSpec{Indices: []string{"-users"}}, partial, ""},
		{"on an older version", "7.17.28", restoreSpec{}, unchanged, "was taken on 7.17.29"},
		{"two major versions on", "9.0.0", restoreSpec{}, unchanged, "too old for 9.0.0"},
		{"an index that lacks a shard", "7.17.29", restoreSpec{}, partial, "lacks shards of users"},
		{"a system index that lacks one", "7.17.29", restoreSpec{IncludeGlobalState: true},
			func(s *esstate.StoredSnapshot) { s.State, s.Incomplete = "PARTIAL", []string{".security-7"} }, "lacks shards of .security-7"},
		{"a failed one", "7.17.29", restoreSpec{}, func(s *esstate.StoredSnapshot) { s.State = "FAILED" }, "is FAILED"},
		{"a misspelt index", "7.17.29", restoreSpec{Indices: []string{"orders", "usres"}}, unchanged, "does not contain usres"},
		{"a pattern that matches nothing", "7.17.29", restoreSpec{Indices: []string{"x*"}}, unchanged, "contains no index"},
		{"two indices under one name", "7.17.29", restoreSpec{Rename: &v1.Rename{Pattern: ".+", Replacement: "copy"}}, unchanged, "gives one name"},
		{"a global state that it lacks", "7.17.29", restoreSpec{IncludeGlobalState: true}, func(s *esstate.StoredSnapshot) { s.GlobalState = false }, "without the global state"},
	} {
		t.Run(c.situation, func(t *testing.T) {
			g, snapshot := NewWithT(t), shop()
			c.edit(snapshot)
			wait := CheckSnapshot(&c.spec, snapshot, Select(&c.spec, snapshot), esversion.Of(c.version))
			if c.refusal == "" {
				g.Expect(wait).To(BeNil())
				return
			}
			g.Expect(wait).To(HaveValue(And(HaveField("Message", ContainSubstring(c.refusal)), HaveField("Remedy", Not(BeEmpty())))))
		})
	}
}

func TestOnlyReplaceTouchesAnIndexThatExists(t *testing.T) {
	g := NewWithT(t)
	targets := Select(&restoreSpec{}, shop())
	catalog := &esstate.Catalog{Indices: map[string]esstate.Index{"orders": {Open: true}, "users": {}, "other": {Open: true}}}

	toClose, wait := CheckExisting(&restoreSpec{}, targets, catalog)
	g.Expect(toClose).To(BeEmpty())
	g.Expect(wait.Message).To(And(ContainSubstring("orders"), ContainSubstring("users")))

	replace := &restoreSpec{ExistingIndices: v1.ReplaceExisting}
	g.Expect(CheckExisting(replace, targets, catalog)).To(Equal([]string{"orders"}))

	catalog.Streams = map[string][]string{"clicks": {".ds-clicks-2026.03.20-000001"}}
	toClose, wait = CheckExisting(replace, targets, catalog)
	g.Expect(toClose).To(BeEmpty())
	g.Expect(wait.Message).To(HaveSuffix("clicks"))
}

func TestTheOperatorsSettingsSurviveAGlobalState(t *testing.T) {
	const theirs = "indices.recovery.max_bytes_per_sec"
	before := esconfig.Settings{esconfig.KeyAwareness: esconfig.Text("zone"), theirs: esconfig.Text("1mb")}
	restored := esconfig.Settings{esconfig.KeyExclude: esconfig.Text("ghost"), esconfig.NotePrefix + "old": esconfig.Text("note"), theirs: esconfig.Text("2mb")}
	NewWithT(t).Expect(PutBack(Steered(before), restored)).To(Equal(esconfig.Changes{
		esconfig.KeyAwareness: new(esconfig.Text("zone")), esconfig.KeyExclude: nil, esconfig.NotePrefix + "old": nil,
	}))
}

func TestARecordCountsOnlyOnItsOwnCluster(t *testing.T) {
	g := NewWithT(t)
	stored := esconfig.Settings{"cluster.metadata.shardwright.restore.496168c8f3672cfe": esconfig.Text(
		`{"name":"recovery","cluster":"one","spec":"x","snapshot":"shop","phase":"Succeeded","accepted":true}`)}
	g.Expect(ReadRecord(stored, "recovery", "one")).To(Equal(&Record{
		Name: "recovery", Cluster: "one", Spec: "x", Snapshot: "shop", Phase: v1.RunSucceeded, Accepted: true,
	}), "the record is a stored format")
	g.Expect(ReadRecord(stored, "recovery", "another")).To(BeNil())
	g.Expect(ReadRecord(stored, "recovery-2", "one")).To(BeNil())
}

func TestADataStreamIsRestoredWhateverItsIndicesAreCalled(t *testing.T) {
	snapshot := &esstate.StoredSnapshot{Indices: []string{".ds-clicks-2026.03.19-000001-copy"}, DataStreams: []string{"clicks-copy"}}
	NewWithT(t).Expect(Select(&restoreSpec{}, snapshot).Requested).To(Equal([]string{"clicks-copy"}))
}

func TestEveryIndexThatComesAlongIsJudged(t *testing.T) {
	g := NewWithT(t)
	const backing, shrunk = ".ds-clicks-2026.03.19-000001", "shrink-abcd-.ds-clicks-2026.03.01-000000"
	lacking := esstate.Index{Open: true, Shards: 1, Loading: 1, Failure: "corrupt"}
	targets := Select(&restoreSpec{Indices: []string{"clicks"}, IncludeGlobalState: true}, shop())
	done, total, failures := Count(targets, &esstate.Catalog{
		Indices: map[string]esstate.Index{backing: {Open: true, Shards: 2}, shrunk: lacking, ".security-7": lacking, "someone-elses": lacking},
		Streams: map[string][]string{"clicks": {shrunk, backing}},
	})
	g.Expect([]int32{done, total}).To(Equal([]int32{2, 4}))
	g.Expect(failures).To(ConsistOf(".security-7 (corrupt)", shrunk+" (corrupt)"))
}

func TestAnotherRestoreOfTheSnapshotIsNotTakenForThisOne(t *testing.T) {
	targets := Select(&restoreSpec{IncludeGlobalState: true}, shop())
	catalog := &esstate.Catalog{Indices: map[string]esstate.Index{"orders": {}, ".security-7": {Open: true}}}
	NewWithT(t).Expect(Landed(shop(), targets, catalog, true)).To(BeFalse())
}
