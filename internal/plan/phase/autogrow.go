package phase

import (
	"k8s.io/apimachinery/pkg/api/resource"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// AutoGrow decides how large the data claims of each set with autoGrow are to be, and how many nodes its data needs.
// ChangeVolumes and ScaleUp carry that out. It judges by the file systems, which can be larger or smaller than their claims.
func AutoGrow(tx *model.Tx) {
	c := tx.Cluster()
	for _, set := range c.DesiredSets() {
		switch {
		case set.Desired.AutoGrow == nil:
			tx.SetGrown(set, 0, 0)
			tx.SetNeededNodes(set, 0)
		case c.ES != nil:
			nodes := c.Filter(func(n *model.Node) bool { return n.Set == set && n.Granted() })
			growIfFull(tx, set, nodes)
			sizeForData(tx, set, nodes)
		}
	}
}

// grownSize is the size that autoGrow wants for the set's data claims, or zero.
func grownSize(set *model.Set) int64 {
	if set.Desired.AutoGrow == nil {
		return 0
	}
	to, _ := set.Grown()
	return min(to, set.Desired.AutoGrow.MaxBytes)
}

// growIfFull raises the size by half once some disk is past the threshold, and has grown since the last time.
func growIfFull(tx *model.Tx, set *model.Set, nodes []*model.Node) {
	policy := set.Desired.AutoGrow
	_, grownFrom := set.Grown()
	for _, n := range nodes {
		disk, known := diskOf(tx.Cluster(), n)
		if !known || n.Claim == nil || !n.Staying() || n.VolumesOutdated() || disk.Percent() < policy.AtPercent {
			continue
		}
		size := max(n.Claim.Capacity, disk.Total)
		if growing := n.Claim.Capacity < max(n.Claim.Request, grownSize(set)); growing || disk.Total <= grownFrom || size >= policy.MaxBytes {
			continue
		}
		next := min(roundUp(size+size/2), policy.MaxBytes)
		tx.SetGrown(set, next, disk.Total)
		tx.Announce(v1.ReasonVolumeResizing, "the disk of %s is %d%% full, so the data claims of node set %q grow to %s",
			n.Name, disk.Percent(), set.Name, resource.NewQuantity(next, resource.BinarySI))
		return
	}
}

// roundUp gives whole gibibytes, which many storage drivers want, or whole mebibytes for a small volume.
func roundUp(bytes int64) int64 {
	unit := int64(1 << 30)
	if bytes < unit {
		unit = 1 << 20
	}
	return (bytes + unit - 1) / unit * unit
}

func diskOf(c *model.Cluster, n *model.Node) (disk esstate.Disk, known bool) {
	disk, known = c.ES.Disks[n.Name]
	return disk, known && n.Joined()
}

// sizeForData keeps a set with scaling at the size in which its data fits. It looks at the set as a whole, since
// Elasticsearch moves shards from a full disk to an empty one. A node goes only if that leaves a tenth of the threshold to spare.
func sizeForData(tx *model.Tx, set *model.Set, nodes []*model.Node) {
	c, policy := tx.Cluster(), set.Desired.AutoGrow
	var used, total, reporting, withData int64
	var present int32
	settled := true
	for _, n := range nodes {
		disk, known := diskOf(c, n)
		if known {
			used, total, reporting = used+disk.Used(), total+disk.Total, reporting+1
		}
		if !n.NeverHadDisk() {
			withData++
		}
		if !n.Has(v1.ChangeLeave) {
			present++
		}
		settled = settled && known && !n.Changing() && n.Claim != nil && max(n.Claim.Capacity, disk.Total) >= policy.MaxBytes
	}
	if reporting == 0 || set.HasExtraNode() {
		return
	}
	// A node that is down is taken to be as full as the others.
	percentOn := func(size int32) int64 { return used * 100 / max(total, 1) * withData / int64(size) }
	needed := min(max(present, set.NeededNodes()), policy.MaxNodes)
	if settled && needed == present && needed < policy.MaxNodes && percentOn(needed) >= policy.AtPercent {
		needed++
	} else {
		for needed > max(set.SpecSize(), 1) && percentOn(needed-1) < policy.AtPercent*9/10 {
			needed--
		}
	}
	// Whether the last node may go is for its drain to show.
	if needed <= max(set.SpecSize(), 1) && needed <= present {
		needed = 0
	}
	if needed > set.SpecSize() && needed != set.NeededNodes() {
		tx.Announce(v1.ReasonDiskFull, "node set %q is to have %d nodes and not %d, because on fewer its data would come close to %d%% of the disks",
			set.Name, needed, set.SpecSize(), policy.AtPercent)
	}
	tx.SetNeededNodes(set, needed)
}
