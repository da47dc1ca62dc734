package derive

import (
	"slices"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
	"github.com/shardwright/shardwright/internal/plan/settings"
)

// clusterSettings derives all that the operator keeps in Elasticsearch.
func (r *Result) clusterSettings(c *model.Cluster) {
	if c.ES == nil {
		return
	}
	edit := settings.NewEdit(c.ES)
	edit.ShareList(settings.Exclude, settings.OurExclude, excludedFromAllocation(c))
	edit.Override(settings.Enable, settings.EnableWas, "primaries", check.ReallocationMustWait(c))
	promptReroute(c, edit)
	r.awareness(c, edit)
	calls := quorum.Of(c).Configure(edit)

	if change, needed := edit.Change(); needed {
		r.do(model.PutSettings{Change: change})
	}
	r.do(calls...)
	if c.Any(func(n *model.Node) bool { return n.RestartIsNew() && n.Has(v1.ChangeRestart) && n.Roles().Data() }) {
		r.do(model.Flush{})
	}
}

// excludedFromAllocation lists the nodes that must not be given shards.
func excludedFromAllocation(c *model.Cluster) (names []string) {
	recorded := settings.Recorded(c.ES, settings.OurExclude)
	for _, n := range c.Nodes() {
		wasExcluded := n.Granted() && slices.Contains(recorded, n.Name)
		// While changes are stopped, a drain for a role change neither starts nor ends.
		losesRole := wasExcluded
		if c.Desired.AllowsChanges() {
			losesRole = n.Set.LosesShards()
		}
		// A StatefulSet that lags behind its grant can still make a pod with the data role, or take one away.
		lagging := wasExcluded && !c.InSync(n.Set) && (!n.Set.Roles().HoldsShards() || !n.Staying())
		// After the ledger was lost, only a deleted claim, or a member that has outlived its pod, shows that a node was being replaced.
		losesVolume := wasExcluded && (n.DataVolumeDeleted() || (n.Member != nil && !n.Listed()))
		if lagging || (n.Data() && (n.Effects().NoShards || losesVolume || losesRole || n.NextPodDropsShards())) {
			names = append(names, n.Name)
		}
	}
	// After the ledger was lost, a pod that is on its way out is known only by the record.
	for _, pod := range c.Pods {
		if c.Node(pod.Name) == nil && slices.Contains(recorded, pod.Name) {
			names = append(names, pod.Name)
		}
	}
	slices.Sort(names)
	return names
}

// promptReroute gets a drain going again that a snapshot has held: Elasticsearch 7.17 does not look at such a
// shard again when the snapshot ends. Any change to the cluster settings makes it look, and unlike the reroute
// API that needs no right by which data could be discarded.
func promptReroute(c *model.Cluster, edit *settings.Edit) {
	if c.RoutingKnown() && c.ES.Routing.AwaitsReroute {
		edit.Persistent.Set(settings.ReroutePrompted, c.Now.Truncate(30*time.Second).UTC().Format(time.RFC3339))
	} else {
		edit.Persistent.Reset(settings.ReroutePrompted)
	}
}
