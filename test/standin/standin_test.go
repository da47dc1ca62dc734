package standin

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// zonedCluster has one master, and six data nodes in three zones that hold ten copies each.
func zonedCluster() *Cluster {
	c := New("test")
	c.Join(Node{Name: "master", Roles: v1.Roles{"master"}})
	for i := range 6 {
		c.Join(dataNode(i))
	}
	set(c, settingAwareness, ZoneAttribute)
	c.SetIndices(Indices{Copies: 60, ShardsPerIndex: 1})
	return c
}

func dataNode(i int) Node {
	return Node{Name: fmt.Sprintf("data-%d", i), Roles: v1.Roles{"data"}, Attributes: map[string]string{ZoneAttribute: fmt.Sprint(i % 3)}}
}

func ask(c *Cluster, method, target, body string) string {
	recorder := httptest.NewRecorder()
	c.handler("master").ServeHTTP(recorder, httptest.NewRequest(method, target, bytes.NewBufferString(body)))
	return recorder.Body.String()
}

func get(c *Cluster, target string) string { return ask(c, http.MethodGet, target, "") }

func set(c *Cluster, key, value string) {
	ask(c, http.MethodPut, "/_cluster/settings", fmt.Sprintf(`{"persistent":{%q:%q}}`, key, value))
}

func TestStateKeepsOnlyWhatIsAskedFor(t *testing.T) {
	const index = ".ds-logs-application.access-default-2026.01.01-000007"
	c := zonedCluster()
	for target, want := range map[string]string{
		"/nodes?filter_path=metadata,routing_table,master_node":                        `{}`,
		"/blocks?filter_path=blocks":                                                   `{"blocks":{}}`,
		"/blocks,customs?filter_path=blocks.global,snapshots.snapshots.state":          `{}`,
		"/metadata/none*?filter_path=metadata.indices.*.state,metadata.cluster_*.term": `{"metadata":{"cluster_coordination":{"term":1}}}`,
		"/metadata/*7?filter_path=metadata.indices.*007.state":                         `{"metadata":{"indices":{"` + index + `":{"state":"open"}}}}`,
		"/routing_table/" + index + "?filter_path=routing_table.indices.*.shards.*.primary": `{"routing_table":{"indices":{"` + index +
			`":{"shards":{"0":[{"primary":true},{"primary":false}]}}}}}`,
	} {
		NewWithT(t).Expect(get(c, statePath+target)).To(Equal(want), target)
	}
}

func TestStateUUIDChangesOnlyWithTheState(t *testing.T) {
	g, c := NewWithT(t), zonedCluster()
	changes := func(do func()) bool {
		before := get(c, statePath+"/version?filter_path=state_uuid")
		do()
		return get(c, statePath+"/version?filter_path=state_uuid") != before
	}
	exclude := func() { set(c, SettingExclude, "data-0") }
	g.Expect(changes(c.Step)).To(BeFalse())
	g.Expect(changes(exclude)).To(BeTrue())
	g.Expect(changes(exclude)).To(BeFalse())
	g.Expect(changes(c.Step)).To(BeTrue())
	g.Expect(changes(func() { c.Leave("data-1") })).To(BeTrue())
}

func TestExcludedNodeDrains(t *testing.T) {
	g, c := NewWithT(t), zonedCluster()
	set(c, SettingExclude, "data-5")
	for left := 10; left >= 0; left -= movesPerNode {
		g.Expect(get(c, "/_cat/allocation/"+c.ID("data-5")+"?format=json&h=node,shards")).To(Equal(fmt.Sprintf(`[{"node":"data-5","shards":"%d"}]`, left)))
		g.Expect(c.Health()).To(Equal(Health{Status: v1.HealthGreen, Primaries: 30, Active: 60, Relocating: min(left, movesPerNode)}))
		c.Step()
	}
}

func TestReplicasOfAZoneReturnOnceAllowed(t *testing.T) {
	g, c := NewWithT(t), zonedCluster()
	set(c, SettingEnable, "primaries")
	c.Leave("data-0")
	c.Leave("data-3")
	g.Expect(c.Health()).To(Equal(Health{Status: v1.HealthYellow, Primaries: 30, Active: 40, Unassigned: 20, Delayed: 20}))
	c.Join(dataNode(0))
	c.Join(dataNode(3))
	c.Step()
	g.Expect(c.Health().Unassigned).To(Equal(20))
	set(c, SettingEnable, "all")
	g.Expect(c.Health().Initializing).To(Equal(20))
	c.Step()
	g.Expect(c.Health().Status).To(Equal(v1.HealthGreen))
}

func TestUnknownRequestIsNoted(t *testing.T) {
	g, c := NewWithT(t), zonedCluster()
	g.Expect(c.Unknown()).To(BeEmpty())
	g.Expect(get(c, "/_cat/shards")).To(ContainSubstring("no handler found"))
	g.Expect(c.Unknown()).To(Equal("GET /_cat/shards"))
}
