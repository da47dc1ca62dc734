package phase

import (
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// settleTime is how long a node that the data has needed stays at least. Disk use can fall for a moment
// even while the data grows, and the node would then be drained as soon as it has joined.
const settleTime = 15 * time.Minute

// setUse is how full a set's disks are as a whole. That is what counts for its size, since Elasticsearch moves shards
// from a full disk to an empty one.
type setUse struct {
	// used and total are sums over the nodes that have reported.
	used, total int64
	// withData counts the nodes that have a disk, and staying those that are not being drained to leave.
	withData, staying int32
	// unread is whether some member has not reported.
	unread bool
	// settling is whether the last node that the data has needed is younger than settleTime.
	settling bool
	// cannotGrow is whether all nodes are members at rest, with volumes of the largest size.
	cannotGrow bool
}

func useOf(c *model.Cluster, set *model.Set, nodes []*model.Node) setUse {
	use := setUse{cannotGrow: true}
	for _, n := range nodes {
		disk, known := diskOf(c, n)
		if known {
			use.used, use.total = use.used+disk.Used(), use.total+disk.Total
		}
		if !n.NeverHadDisk() {
			use.withData++
		}
		if !n.Has(v1.ChangeLeave) {
			use.staying++
		}
		if n.Ordinal == set.NeededNodes()-1 && n.Pod != nil {
			use.settling = c.Now.Sub(n.Pod.Created) < settleTime
		}
		use.unread = use.unread || (n.Joined() && n.Roles().Data() && !known)
		use.cannotGrow = use.cannotGrow && known && !n.Changing() && n.Claim != nil && max(n.Claim.Capacity, disk.Total) >= set.Desired.AutoGrow.MaxBytes
	}
	return use
}

// percentOn is how full some number of nodes would be. A node that is down is taken to be as full as the others.
func (u setUse) percentOn(nodes int32) int64 {
	return u.used * 100 / max(u.total, 1) * int64(u.withData) / int64(max(nodes, 1))
}

// sizeForData keeps a set with scaling at the size in which its data fits.
func sizeForData(tx *model.Tx, set *model.Set, nodes []*model.Node) {
	rule := set.Desired.AutoGrow
	use, least := useOf(tx.Cluster(), set, nodes), max(set.SpecSize(), 1)
	// Nodes that the set has only for a replacement are not for keeping, and nor are those that have yet to come.
	has := min(use.staying, set.Size()-set.ExtraNodes())
	needed := min(max(has, set.NeededNodes()), rule.MaxNodes)
	switch {
	case use.unread:
		// Until the disks have been read, no node goes.
	case set.Size() == 0:
	case use.percentOn(needed) >= rule.AtPercent && needed < min(set.Size()-set.ExtraNodes(), rule.MaxNodes):
		needed++ // The data has grown since a node began to leave.
	case use.percentOn(needed) >= rule.AtPercent && use.cannotGrow && needed == set.Size() && needed < rule.MaxNodes && !set.HasExtraNode():
		needed++
	case !use.settling:
		// A node goes only if that leaves a tenth of the threshold to spare, so that it is not needed again at once.
		for needed > least && use.percentOn(needed-1) < rule.AtPercent*9/10 {
			needed--
		}
	}
	// Whether the last node may go is for its drain to show.
	if needed <= least && needed <= has {
		needed = 0
	}
	if needed > set.SpecSize() && needed != set.NeededNodes() && !use.unread {
		tx.Announce(v1.ReasonDiskFull, "node set %q is to have %d nodes and not %d, because on fewer its data would come close to %d%% of the disks",
			set.Name, needed, set.SpecSize(), rule.AtPercent)
	}
	tx.SetNeededNodes(set, needed)
}
