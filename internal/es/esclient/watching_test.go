package esclient

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
)

var watching = esstate.Query{Watching: true}

// watched returns a client that has been watching a cluster of two masters, on a clock that stands still.
func watched(t *testing.T, change func(master *node)) (client *Client, master, other *node) {
	t.Helper()
	master, other = newMaster(t, "8.19.21"), newNode(t, "m-1", believes("U1", "m-0"))
	edit(t, master, statePath, `"attributes"`, `"version":"8.19.21","attributes"`)
	change(master)
	client = clientOf(t, master, other)
	now := time.Now()
	client.now = func() time.Time { return now }
	for range 2 {
		NewWithT(t).Expect(client.Observe(t.Context(), watching)).To(HaveField("Master", "m-0"))
	}
	master.taken()
	other.taken()
	return client, master, other
}

func asItIs(*node) {}

func TestWatchingAnUnchangedClusterTakesOneRequest(t *testing.T) {
	g := NewWithT(t)
	client, master, other := watched(t, asItIs)
	g.Expect(client.Observe(t.Context(), watching)).To(And(HaveField("StateID", "S7"), HaveField("Members", HaveLen(3)), HaveField("Transient", HaveLen(1))))
	g.Expect(master.taken()).To(HaveExactElements(And(HavePrefix(stateIDPath), ContainSubstring("local=true"))))
	g.Expect(other.taken()).To(BeEmpty())
	g.Expect(client.Flush(t.Context())).To(MatchError(errUnobserved), "nothing is written on the strength of it")
}

func TestWatchingKeepsAConnectionOnlyToTheElectedMaster(t *testing.T) {
	g := NewWithT(t)
	_, master, other := watched(t, asItIs)
	g.Eventually(other.open.Load).Should(BeZero())
	g.Eventually(master.open.Load).Should(BeEquivalentTo(1))
}

func TestWatchingReadsAChangedState(t *testing.T) {
	g := NewWithT(t)
	client, master, other := watched(t, asItIs)
	edit(t, master, stateIDPath, "S7", "S8")
	edit(t, master, healthPath, "yellow", "red")
	g.Expect(client.Observe(t.Context(), watching)).To(HaveField("Health", v1.HealthRed))
	g.Expect(other.taken()).To(BeEmpty())
}

func TestADecisionUsesNothingAgain(t *testing.T) {
	g := NewWithT(t)
	client, master, other := watched(t, asItIs)
	edit(t, master, healthPath, "yellow", "red")
	g.Expect(client.Observe(t.Context(), esstate.Query{})).To(HaveField("Health", v1.HealthRed))
	g.Expect(other.taken()).To(HaveExactElements(HavePrefix(probePath)))
}

func TestWatchingAsksEveryMasterOnceTheLastOneIsInDoubt(t *testing.T) {
	for from, to := range map[string]string{`"idM0"`: "null", "idM0": "idM1", "U1": "U2", "state_uuid": "other", "{": "<"} {
		g := NewWithT(t)
		client, master, other := watched(t, asItIs)
		edit(t, master, stateIDPath, from, to)
		master.replies[probePath], other.replies[probePath] = believes("U1", "")[probePath], believes("U1", "")[probePath]
		g.Expect(client.Observe(t.Context(), watching)).Error().To(MatchError(esstate.ErrNoMaster), to)
	}
}

func TestWatchingSeesAFetchEnd(t *testing.T) {
	client, master, _ := watched(t, func(master *node) { edit(t, master, healthPath, `fetch":0`, `fetch":2`) })
	edit(t, master, healthPath, `fetch":2`, `fetch":0`)
	NewWithT(t).Expect(client.Observe(t.Context(), watching)).To(HaveField("Fetching", false))
}

func TestWatchingAsksForAVersionOncePerPod(t *testing.T) {
	g := NewWithT(t)
	client, master, _ := watched(t, asItIs)
	master.replies[statePath] = ok(state7)
	edit(t, master, stateIDPath, "S7", "S8")
	g.Expect(client.Observe(t.Context(), watching)).To(HaveField("Members", HaveEach(HaveField("Version", Not(BeZero())))))
	g.Expect(master.taken()).NotTo(ContainElement(HavePrefix(versionPath)))

	edit(t, master, stateIDPath, "S8", "S9")
	edit(t, master, statePath, "uid-d1", "uid-d1-again")
	g.Expect(client.Observe(t.Context(), watching)).To(HaveField("Members", ContainElement(HaveField("Version", BeZero()))))
	g.Expect(master.taken()).To(ContainElement(HavePrefix(versionPath)))
}

func TestWatchingADrainCountsItsShards(t *testing.T) {
	g := NewWithT(t)
	client, master, _ := watched(t, func(master *node) {
		master.replies["GET /_cat/allocation/idD0,idD1"] = ok(`[{"node":"d-1","shards":"0"},{"node":"d-0","shards":"2"},{"node":"UNASSIGNED","shards":"0"}]`)
	})
	query := esstate.Query{Watching: true, Draining: []string{"d-0", "d-1", "gone"}}
	g.Expect(client.Observe(t.Context(), query)).To(HaveField("Milestones.Emptied", []string{"d-1"}))
	g.Expect(master.taken()).NotTo(ContainElement(HavePrefix(routingPath)))
	g.Expect(client.Observe(t.Context(), query)).To(HaveField("Milestones.Emptied", []string{"d-1"}))
	g.Expect(master.taken()).To(HaveLen(1))
}

func TestWatchingAsksAgainAfterAFailure(t *testing.T) {
	g := NewWithT(t)
	client, master, _ := watched(t, asItIs)
	query := esstate.Query{Watching: true, Copying: true}
	g.Expect(client.Observe(t.Context(), query)).To(HaveField("Milestones", BeNil()))
	master.replies["GET /_cluster/state/customs"] = ok(`{"snapshots":{"snapshots":[{"repository":"r","snapshot":"s","state":"STARTED"}]}}`)
	g.Expect(client.Observe(t.Context(), query)).To(HaveField("Milestones.Copying", true))
}
