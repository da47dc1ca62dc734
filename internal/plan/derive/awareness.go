package derive

import (
	"slices"
	"strings"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esconfig"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/settings"
)

// usualCopies is the most copies of a shard for which awareness of hosts must leave room: two replicas.
const usualCopies = 3

// awareness switches attributes on and off. During a pause it only says that it would.
func (r *Result) awareness(c *model.Cluster, edit *settings.Edit) {
	switch {
	case c.Desired.AllowsChanges():
		r.Holds = append(r.Holds, editAwareness(c, edit)...)
	case !c.Desired.Unusable:
		unused := settings.NewEdit(c.ES)
		holds := editAwareness(c, unused)
		if change, _ := unused.Change(); change.Persistent != nil || len(holds) > 0 {
			r.hold(model.Wait(v1.ReasonPaused, "changes to volumes or awareness are paused"))
		}
	}
}

func editAwareness(c *model.Cluster, edit *settings.Edit) (holds []model.Hold) {
	var on []string
	for _, a := range c.Desired.Awareness {
		if !check.Steers(c, a.Name) {
			if hold := check.AllReport(c, a.Name); hold != nil {
				holds = append(holds, *hold)
				continue
			}
		}
		on = append(on, a.Name)
		edit.ShareList(esconfig.KeyForced(a.Name), settings.OurForcedPrefix+a.Name, a.Forced)
	}
	for _, layer := range [...]map[string]string{c.ES.Persistent, c.ES.Transient} {
		for key := range layer {
			if name, ok := strings.CutPrefix(key, settings.OurForcedPrefix); ok && !slices.Contains(on, name) {
				edit.ShareList(esconfig.KeyForced(name), key, nil)
			}
		}
	}
	if len(edit.Persistent.Theirs(settings.Awareness, settings.OurAwareness)) == 0 && roomOnHosts(c) {
		on = append(on, v1.AttributeHost)
	}
	edit.ShareList(settings.Awareness, settings.OurAwareness, on)
	return holds
}

// roomOnHosts reports whether copies can be kept on different Kubernetes nodes without leaving any
// unassigned. Elasticsearch allows ceil(copies / hosts) on a host, and counts the hosts of draining nodes
// and of other tiers, so an uneven layout has no room.
func roomOnHosts(c *model.Cluster) bool {
	var hosts, roles []string
	data := c.Filter(func(n *model.Node) bool { return n.Member != nil && n.Roles().Data() })
	for _, n := range data {
		hosts = settings.Union(hosts, []string{n.Member.Attributes[v1.AttributeHost]})
		roles = settings.Union(roles, n.Roles())
	}
	return len(hosts) == len(data) || !slices.ContainsFunc(roles, func(role string) bool {
		return strings.HasPrefix(role, "data") && !roomInTier(data, role, len(hosts))
	})
}

func roomInTier(data []*model.Node, tier string, hosts int) bool {
	perHost, total := map[string]int{}, 0
	for _, n := range data {
		if n.Staying() && !n.Set.LosesShards() && (slices.Contains(n.Roles(), tier) || slices.Contains(n.Roles(), "data")) {
			perHost[n.Member.Attributes[v1.AttributeHost]]++
			total++
		}
	}
	for copies := 2; copies <= min(total, usualCopies); copies++ {
		places := 0
		for _, nodes := range perHost {
			places += min(nodes, (copies+hosts-1)/hosts)
		}
		if places < copies {
			return false
		}
	}
	return true
}
