package esclient

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/shardwright/shardwright/internal/es/esstate"
)

const (
	disksPath = "GET /_nodes/data:true/stats/fs"
	filePath  = "GET /_nodes/_local/settings"

	gb = int64(1) << 30
)

func fs(role string, total, available int64) string {
	return fmt.Sprintf(`{"roles":[%q],"fs":{"total":{"total_in_bytes":%d,"available_in_bytes":%d}}}`, role, total, available)
}

// flat turns "low=80% high=90%" into the JSON of those watermarks.
func flat(settings string) string {
	var entries []string
	for setting := range strings.FieldsSeq(settings) {
		key, value, _ := strings.Cut(setting, "=")
		if key != "threshold_enabled" {
			key = "watermark." + key
		}
		entries = append(entries, fmt.Sprintf("%q:%q", diskSettings+key, value))
	}
	return "{" + strings.Join(entries, ",") + "}"
}

func masterWithDisks(t *testing.T) *node {
	t.Helper()
	master := newMaster(t, "7.17.29")
	master.replies[disksPath] = ok(`{"nodes":{"idD0":` + fs("data", 100, 12) + `,"idD1":` + fs("data_hot", 100, 60) + `,"idM0":` + fs("master", 100, 1) + `}}`)
	master.replies[filePath] = ok(`{"nodes":{"idM0":{"name":"m-0"}}}`)
	return master
}

func TestWatermarks(t *testing.T) {
	const below, low, high, flood = esstate.BelowWatermarks, esstate.LowWatermark, esstate.HighWatermark, esstate.FloodStage
	for name, tc := range map[string]struct {
		version, file, persistent, transient string
		total, free                          int64 // in GB
		sole, frozen                         bool
		want                                 esstate.Watermark
	}{
		"exactly at a watermark":          {version: "7.17.29", total: 100, free: 15, want: below},
		"low by default":                  {version: "6.8.23", total: 100, free: 14, want: low},
		"high by default":                 {version: "7.17.29", total: 100, free: 9, want: high},
		"flood stage by default":          {version: "8.19.21", total: 100, free: 4, want: flood},
		"no headroom before 8.5":          {version: "8.4.3", total: 10000, free: 300, want: flood},
		"default headroom":                {version: "8.5.0", total: 10000, free: 300, want: below},
		"past the default headroom":       {version: "8.19.21", total: 10000, free: 120, want: high},
		"a set watermark has no headroom": {version: "8.19.21", file: "low=85%", total: 10000, free: 300, want: low},
		"a set headroom":                  {version: "8.19.21", persistent: "low=85% low.max_headroom=0.25T", total: 10000, free: 300, want: below},
		"headroom switched off":           {version: "8.19.21", persistent: "low.max_headroom=-1", total: 10000, free: 300, want: low},
		"ratios":                          {version: "7.17.29", persistent: "low=0.5 high=0.6", total: 100, free: 39, want: high},
		"bytes mean free space":           {version: "6.8.23", file: "low=50gb high=40960MB flood_stage=1b", total: 100, free: 39, want: high},
		"bytes beyond the disk":           {version: "7.17.29", file: "low=3pb high=2pb flood_stage=1pb", total: 100, free: 100, want: flood},
		"persistent masks the file":       {version: "7.17.29", file: "low=10%", persistent: "low=80%", total: 100, free: 50, want: below},
		"transient masks persistent":      {version: "7.17.29", persistent: "low=80%", transient: "low=10.5%", total: 100, free: 50, want: low},
		"switched off":                    {version: "8.19.21", file: "threshold_enabled=false", total: 100, want: below},
		"a sole node before 8":            {version: "7.17.29", sole: true, total: 100, free: 9, want: below},
		"a sole node is still blocked":    {version: "6.8.23", sole: true, total: 100, free: 4, want: flood},
		"a sole node that opted in":       {version: "7.17.29", file: "enable_for_single_data_node=true", sole: true, total: 100, free: 9, want: high},
		"a sole node from 8":              {version: "8.0.0", sole: true, total: 100, free: 9, want: high},
		"a frozen node's cache":           {version: "8.19.21", frozen: true, total: 100, free: 4, want: below},
	} {
		t.Run(name, func(t *testing.T) {
			master := newMaster(t, tc.version)
			role, other := "data", `,"idD1":`+fs("data", gb, gb)
			if tc.sole {
				other = ""
			} else if tc.frozen {
				role = "data_frozen"
			}
			master.replies[disksPath] = ok(`{"nodes":{"idD0":` + fs(role, tc.total*gb, tc.free*gb) + other + `}}`)
			master.replies[filePath] = ok(`{"nodes":{"idM0":{"name":"m-0","settings":` + flat(tc.file) + `}}}`)
			master.replies[settingPath] = ok(`{"persistent":` + flat(tc.persistent) + `,"transient":` + flat(tc.transient) + `}`)

			NewWithT(t).Expect(clientOf(t, master).Observe(t.Context(), esstate.Query{})).To(HaveField("Disks",
				HaveKeyWithValue("d-0", esstate.Disk{Total: tc.total * gb, Available: tc.free * gb, Passed: tc.want})))
		})
	}
}

func TestDisksAreRememberedAtRest(t *testing.T) {
	g := NewWithT(t)
	master, memory, now := masterWithDisks(t), &Memory{}, time.Now()
	observe := func(query esstate.Query) map[string]esstate.Disk {
		master.taken()
		client := clientOf(t, master).Remember(memory)
		client.now = func() time.Time { return now }
		cluster, err := client.Observe(t.Context(), query)
		g.Expect(err).NotTo(HaveOccurred())
		return cluster.Disks
	}
	first := map[string]esstate.Disk{"d-0": {Total: 100, Available: 12, Passed: esstate.LowWatermark}, "d-1": {Total: 100, Available: 60}}
	g.Expect(observe(esstate.Query{})).To(Equal(first))

	edit(t, master, disksPath, `:12`, `:11`)
	now = now.Add(disksMaxAge - time.Second)
	g.Expect(observe(esstate.Query{})).To(Equal(first))
	g.Expect(master.taken()).NotTo(ContainElement(Or(HavePrefix(disksPath), HavePrefix(filePath))))

	g.Expect(observe(esstate.Query{Routing: true})["d-0"].Available).To(BeEquivalentTo(11))
	g.Expect(master.taken()).NotTo(ContainElement(HavePrefix(filePath)), "the file changes only with the master's pod")

	edit(t, master, statePath, "uid-d0", "uid-d0-again")
	g.Expect(observe(esstate.Query{})).To(And(HaveLen(1), HaveKey("d-1")), "a new pod may have another disk")

	edit(t, master, statePath, "uid-m0", "uid-m0-again")
	now = now.Add(disksMaxAge)
	g.Expect(observe(esstate.Query{})).To(HaveLen(2))
	g.Expect(master.taken()).To(ContainElement(HavePrefix(filePath)))
}

func TestDisksThatCannotBeReadAreLeftOut(t *testing.T) {
	for name, tc := range map[string]struct {
		path  string
		reply reply
	}{
		"no right":           {disksPath, reply{403, `{"error":{"type":"security_exception"}}`}},
		"no answer":          {disksPath, silence},
		"no available bytes": {disksPath, ok(`{"nodes":{"idD0":{"roles":["data"],"fs":{"total":{"total_in_bytes":100}}}}}`)},
		"no file settings":   {filePath, ok(`{}`)},
		"an unknown unit":    {filePath, ok(`{"nodes":{"idM0":{"settings":` + flat("low=3zb") + `}}}`)},
	} {
		t.Run(name, func(t *testing.T) {
			master := masterWithDisks(t)
			master.replies[tc.path] = tc.reply
			client := clientOf(t, master)
			client.limits.optional = 300 * time.Millisecond
			NewWithT(t).Expect(client.Observe(t.Context(), esstate.Query{Routing: true})).To(HaveField("Disks", BeEmpty()))
		})
	}
}
