package esclient

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/elastic/go-elasticsearch/v8/esapi"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
)

// disksMaxAge is how long the sizes of disks are remembered. The elected master samples them just as often.
const disksMaxAge = 30 * time.Second

// nodeDisk is one node's part of _nodes/stats/fs.
type nodeDisk struct {
	Roles v1.Roles
	FS    struct {
		Total struct {
			Total     int64  `json:"total_in_bytes"`
			Available *int64 `json:"available_in_bytes"`
		}
	}
}

// onlyCaches reports whether the node is in the frozen tier alone. Its cache fills the disk on purpose, and no watermark applies.
func (d nodeDisk) onlyCaches() bool { return !d.Roles.HoldsShards() }

// disks returns the disks of the members that are data nodes, or nil if they cannot be read. Only the sizes are
// remembered, so a watermark that is changed through the API shows at once.
func (c *Client) disks(ctx context.Context, master Endpoint, cluster *esstate.Cluster, anew bool) map[string]esstate.Disk {
	remembered := &c.memory.disks
	if now := c.now(); anew || now.Sub(remembered.at) >= disksMaxAge {
		// A failure is remembered too, so that a node that hangs does not slow down every pass.
		read := rememberedDisks{at: now}
		if byNode := c.readDisks(ctx, master, cluster.Members); len(byNode) > 0 && c.readFileSettings(ctx, master, cluster) {
			read.byNode = byNode
		}
		if ctx.Err() == nil {
			*remembered = read
		}
	}
	if len(remembered.byNode) == 0 {
		return nil
	}
	settings := map[string]string{}
	for _, layer := range []map[string]string{c.memory.fileSettings.values, cluster.Persistent, cluster.Transient} {
		maps.Copy(settings, layer)
	}
	marks, err := parseWatermarks(settings, master.Version, len(remembered.byNode))
	if err != nil {
		return nil
	}
	disks := make(map[string]esstate.Disk, len(remembered.byNode))
	for _, member := range cluster.Members {
		if node, reported := remembered.byNode[incarnationOf(member)]; reported {
			disk := esstate.Disk{Total: node.FS.Total.Total, Available: *node.FS.Total.Available}
			if !node.onlyCaches() {
				disk.Passed = marks.passed(disk)
			}
			disks[member.Name] = disk
		}
	}
	return disks
}

// readDisks leaves out a node that does not answer in time.
func (c *Client) readDisks(ctx context.Context, master Endpoint, members []esstate.Member) map[incarnation]nodeDisk {
	request := esapi.NodesStatsRequest{
		NodeID:     []string{"data:true"},
		Metric:     []string{"fs"},
		Timeout:    c.limits.optional / 2,
		FilterPath: []string{"nodes.*.roles", "nodes.*.fs.total.total_in_bytes", "nodes.*.fs.total.available_in_bytes"},
	}
	var answer struct{ Nodes map[string]nodeDisk }
	if c.call(ctx, master, "for the disks", c.limits.optional, request, &answer) != nil {
		return nil
	}
	byNode := make(map[incarnation]nodeDisk, len(answer.Nodes))
	for _, member := range members {
		if node := answer.Nodes[member.ID]; node.Roles.Data() && node.FS.Total.Total > 0 && node.FS.Total.Available != nil {
			byNode[incarnationOf(member)] = node
		}
	}
	return byNode
}

// readFileSettings remembers the disk settings in the elected master's elasticsearch.yml, and reports whether
// they are known. The defaults that _cluster/settings can list would not do: they do not say whether a watermark
// was set, on which the headroom depends, and the master would render every other default with them.
func (c *Client) readFileSettings(ctx context.Context, master Endpoint, cluster *esstate.Cluster) bool {
	elected := cluster.Members[slices.IndexFunc(cluster.Members, func(m esstate.Member) bool { return m.Name == master.Node })]
	if c.memory.fileSettings.of == incarnationOf(elected) {
		return true
	}
	request := esapi.NodesInfoRequest{
		NodeID:       []string{"_local"},
		Metric:       []string{"settings"},
		FlatSettings: new(true),
		FilterPath:   []string{"nodes.*.name", "nodes.*.settings.cluster*allocation*disk*"},
	}
	var answer struct {
		Nodes map[string]struct{ Settings map[string]*settingValue }
	}
	err := c.call(ctx, master, "for its disk settings", c.limits.optional, request, &answer)
	node, answered := answer.Nodes[elected.ID]
	if err != nil || !answered {
		return false
	}
	c.memory.fileSettings = rememberedSettings{of: incarnationOf(elected), values: texts(node.Settings)}
	return true
}
