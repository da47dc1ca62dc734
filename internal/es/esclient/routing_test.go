package esclient

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/es/shardbudget"
)

// expectNoRouting requires that all of the routing is missing, and that the operator can still take back its settings.
func expectNoRouting(t *testing.T, client *Client, master *node, fault string) {
	t.Helper()
	g := NewWithT(t)
	g.Expect(client.Observe(t.Context(), esstate.Query{Routing: true, Draining: []string{"d-0"}})).To(And(
		HaveField("Routing", BeNil()), HaveField("Milestones", BeNil()), HaveField("RoutingFailure", MatchError(ContainSubstring(fault))),
		HaveField("Members", HaveLen(3)), HaveField("Transient", HaveLen(1))))
	master.replies["PUT /_cluster/settings"] = ok(`{"acknowledged":true}`)
	g.Expect(client.PutSettings(t.Context(), esstate.SettingsChange{Persistent: map[string]*string{"a": nil}})).To(Succeed())
}

func TestTheRoutingIsWholeOrMissing(t *testing.T) {
	const replica = `{"state":"STARTED","primary":false,"node":"idD0","relocating_node":null},`
	for name, tc := range map[string]struct{ path, from, to, fault string }{
		"state not recovered":        {routingPath, `"blocks":{`, `"blocks":{"global":{"1":{}},`, "has not recovered"},
		"deposed meanwhile":          {routingPath, `"master_node":"idM0"`, `"master_node":"idD0"`, "m-0 is no longer the elected master"},
		"another cluster":            {routingPath, "U1", "U2", "m-0 is no longer the elected master"},
		"a node that restarts":       {routingPath, `"first"`, `"second"`, "nodes keep joining or leaving"},
		"a node that leaves":         {routingPath, `"idD0":{`, `"idX":{"name":"x"},"idD0":{`, "nodes keep joining or leaving"},
		"no routing table":           {routingPath, "routing_table", "other", "lacks the routing table"},
		"an index without shards":    {routingPath, `"fresh":{"shards"`, `"fresh":{"other"`, "lacks the routing of index fresh"},
		"an index twice":             {routingPath, `"fresh":{`, `"logs-2024.01":{`, "index logs-2024.01, or has it twice"},
		"a shard skipped":            {routingPath, `"1":[`, `"2":[`, "lacks the primary of shard 1 of index logs-2024.01"},
		"a negative shard":           {routingPath, `"1":[`, `"-1":[`, "lacks the primary of shard 0 of index logs-2024.01"},
		"no primary":                 {routingPath, `"primary":true,"node":"idD1"`, `"primary":false,"node":"idD1"`, "lacks the primary of shard 0"},
		"a shard on a stranger":      {routingPath, `"node":"idD1"`, `"node":"idX"`, "shard 0 of index logs-2024.01 on a node that is not a member"},
		"a move to a stranger":       {routingPath, `"relocating_node":"idM0"`, `"relocating_node":"idX"`, "on a node that is not a member"},
		"an unknown state":           {routingPath, "RELOCATING", "SPLITTING", "shard 1 of index logs-2024.01 in an unknown state"},
		"a truncated answer":         {routingPath, `]}}}}}`, "", "not the JSON that was expected"},
		"too many bytes":             {routingPath, `"fresh"`, strings.Repeat(" ", 2*mediumAnswer) + `"fresh"`, "the answer is larger than 16 MiB"},
		"more copies than counted":   {routingPath, replica, strings.Repeat(replica, 3000), "many more shard copies than the health has just counted"},
		"more copies than the limit": {healthPath, `"active_shards":3`, `"active_shards":3000000`, "more than 2200000 shard copies"},
	} {
		t.Run(name, func(t *testing.T) {
			master := newMaster(t, "7.17.29")
			edit(t, master, tc.path, tc.from, tc.to)
			expectNoRouting(t, clientOf(t, master), master, tc.fault)
		})
	}
}

func TestARoutingThatTakesTooLong(t *testing.T) {
	master := newMaster(t, "7.17.29")
	master.replies[routingPath] = silence
	client := clientOf(t, master).Within(2*time.Second, shardbudget.New().Share())
	expectNoRouting(t, client, master, "no answer in time. If it is only slow, raise the operator's --elasticsearch-timeout")
}

func TestARoutingThatHasNoRoom(t *testing.T) {
	master, budget := newMaster(t, "7.17.29"), shardbudget.New()
	edit(t, master, healthPath, `"active_shards":3`, `"active_shards":30000`)
	NewWithT(t).Expect(budget.Share().Take(shardbudget.Limit)).To(Succeed())
	expectNoRouting(t, clientOf(t, master).Within(DefaultTimeout, budget.Share()), master, "busy with the shards of other large clusters")
	NewWithT(t).Expect(master.taken()).NotTo(ContainElement(HavePrefix(routingPath)))
}

func TestNoRequestAsksForTheMetadataOfAnIndex(t *testing.T) {
	g := NewWithT(t)
	master := newMaster(t, "7.17.29")
	g.Expect(clientOf(t, master).Observe(t.Context(), esstate.Query{Routing: true})).To(HaveField("Routing", Not(BeNil())))
	g.Expect(master.taken()).To(HaveEach(Or(Not(ContainSubstring("metadata")), HavePrefix(statePath))))
}
