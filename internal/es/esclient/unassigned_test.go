package esclient

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/shardwright/shardwright/internal/es/esstate"
)

func unassignedReplica(canAllocate, decider, text string) reply {
	nodes := ""
	if decider != "" {
		nodes = fmt.Sprintf(`{"node_name":"d-0","deciders":[{"decider":%q,"decision":"NO","explanation":%q}]}`, decider, text)
	}
	return ok(fmt.Sprintf(`{"index":"logs-2024.01","shard":1,"primary":false,"current_state":"unassigned","can_allocate":%q,`+
		`"allocate_explanation":"in short, 59.8s","node_allocation_decisions":[%s]}`, canAllocate, nodes))
}

func yellowMaster(t *testing.T, explanation reply) *node {
	t.Helper()
	master := newMaster(t, "7.17.29")
	edit(t, master, healthPath, `"active_shards"`, `"unassigned_shards":2,"initializing_shards":1,"active_shards"`)
	master.replies[explainPath] = explanation
	return master
}

// explanationsAsked returns the body of each request for an explanation since the last call.
func explanationsAsked(master *node) (bodies []string) {
	for _, request := range master.taken() {
		if fields := strings.Fields(request); strings.HasPrefix(request, explainPath) {
			bodies = append(bodies, strings.Join(fields[2:], " "))
		}
	}
	return bodies
}

func TestWhyAShardIsUnassigned(t *testing.T) {
	for name, tc := range map[string]struct {
		answer         reply
		obstacle, text string
	}{
		"every node has a copy": {unassignedReplica("no", "same_shard", "a copy is here [[logs][1], node[x], [P]]"), "same_shard", "a copy is here"},
		"a full disk":           {unassignedReplica("no", "disk_threshold", "above it, actual free: [1%]"), "disk_threshold", "above it"},
		"a shard too large":     {unassignedReplica("no", "disk_threshold", "would pass it (free: [3gb])"), "disk_threshold", "would pass it"},
		"no data node":          {unassignedReplica("no", "", ""), esstate.NoDataNode, "in short, 59.8s"},
		"no copy":               {unassignedReplica("no_valid_shard_copy", "", ""), esstate.NoValidCopy, "in short, 59.8s"},
		"its primary starts":    {unassignedReplica("no", "replica_after_primary_active", "not yet"), "", "not yet"},
		"its node has left":     {unassignedReplica("allocation_delayed", "", ""), "", "it waits for its node to return"},
		"throttled":             {unassignedReplica("throttled", "", ""), "", "in short, 59.8s"},
		"about to start":        {unassignedReplica("yes", "", ""), "", "Elasticsearch has found a node for it, and is about to start it there"},
		"assigned meanwhile":    {answer: ok(`{"index":"logs-2024.01","current_state":"started"}`)},
		"a failure":             {answer: reply{500, `{}`}},
	} {
		t.Run(name, func(t *testing.T) {
			want := esstate.Inactive{Unassigned: 2, Initializing: 1}
			if tc.text != "" {
				want.Why = &esstate.Unplaced{Shard: esstate.Shard{Index: "logs-2024.01", Number: 1, State: esstate.Unassigned}, Obstacle: tc.obstacle, Explanation: tc.text}
			}
			NewWithT(t).Expect(clientOf(t, yellowMaster(t, tc.answer)).Observe(t.Context(), esstate.Query{})).To(HaveField("Inactive", want))
		})
	}
}

func TestExplanationsAreAskedForSparingly(t *testing.T) {
	g := NewWithT(t)
	master, now := yellowMaster(t, unassignedReplica("no", "same_shard", "a copy is here")), time.Now()
	client := clientOf(t, master)
	client.now = func() time.Time { return now }
	askedAfter := func(wait time.Duration) []string {
		now = now.Add(wait)
		g.Expect(client.Observe(t.Context(), esstate.Query{})).To(HaveField("Inactive.Why.Obstacle", "same_shard"))
		return explanationsAsked(master)
	}
	same := []string{`{"index":"logs-2024.01","shard":1,"primary":false}`}

	g.Expect(askedAfter(0)).To(Equal([]string{""}), "at first Elasticsearch chooses the shard")
	g.Expect(askedAfter(lastingMaxAge - time.Second)).To(BeEmpty())
	g.Expect(askedAfter(time.Second)).To(Equal(same))

	edit(t, master, healthPath, `"unassigned_shards":2`, `"unassigned_shards":3`)
	g.Expect(askedAfter(time.Second)).To(BeEmpty())
	g.Expect(askedAfter(passingMaxAge)).To(Equal(same))

	edit(t, master, settingPath, "d-1", "d-0")
	g.Expect(askedAfter(0)).To(Equal(same), "a setting has changed")
	edit(t, master, statePath, "uid-d0", "uid-d0-again")
	g.Expect(askedAfter(0)).To(Equal(same), "a node has come back")

	master.replies[explainPath] = reply{429, `{}`}
	g.Expect(askedAfter(lastingMaxAge)).To(Equal(same), "the last answer outlives a failure")
}

func TestRedHealthIsExplainedByAPrimary(t *testing.T) {
	g := NewWithT(t)
	master := yellowMaster(t, unassignedReplica("no", "filter", "no"))
	edit(t, master, healthPath, "yellow", "red")
	client := clientOf(t, master)
	for _, routing := range []bool{false, true} {
		g.Expect(client.Observe(t.Context(), esstate.Query{Routing: routing})).NotTo(BeNil())
		g.Expect(slices.Equal(explanationsAsked(master), []string{`{"index":"fresh","shard":0,"primary":true}`})).To(Equal(routing))
	}
}
