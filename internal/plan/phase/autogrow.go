package phase

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/policy"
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
			recallGrownSize(tx, set, nodes)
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

// growsWhileOutdated reports whether a set's data claims are to change only their class, and have to wait for that.
func growsWhileOutdated(c *model.Cluster, set *model.Set) bool {
	if set.Desired.AutoGrow == nil || !set.HasDesiredClaims() {
		return false
	}
	_, want := templatesOf(set, v1.DataVolume)
	return sizeOf(want) >= set.Grant().SizesBefore[v1.DataVolume] && policy.Open(c, set) != nil
}

// recallGrownSize takes the size that all of a set's data claims have, after the ledger was lost or a smaller size reverted.
func recallGrownSize(tx *model.Tx, set *model.Set, nodes []*model.Node) {
	if to, _ := set.Grown(); to > 0 || !set.HasDataClaims() || !set.HasDesiredClaims() || len(set.Grant().OutdatedClaims) > 0 {
		return
	}
	var sizes []int64
	for _, n := range nodes {
		if n.Claim != nil && n.Claim.Stamped() {
			sizes = append(sizes, min(n.Claim.Request, n.Claim.Capacity))
		}
	}
	if _, want := templatesOf(set, v1.DataVolume); len(sizes) > 0 && slices.Min(sizes) > sizeOf(want) {
		tx.SetGrown(set, slices.Min(sizes), 0)
	}
}

// growIfFull raises the size by half once some disk is past the threshold, and has grown since the last time.
func growIfFull(tx *model.Tx, set *model.Set, nodes []*model.Node) {
	rule := set.Desired.AutoGrow
	_, grownFrom := set.Grown()
	for _, n := range nodes {
		disk, known := diskOf(tx.Cluster(), n)
		if !known || n.Claim == nil || !n.Staying() || (n.VolumesOutdated() && !growsWhileOutdated(tx.Cluster(), set)) || disk.Percent() < rule.AtPercent {
			continue
		}
		size := max(n.Claim.Capacity, disk.Total)
		if n.VolumeGrowing() || n.Claim.Capacity < grownSize(set) || disk.Total <= grownFrom || size >= rule.MaxBytes {
			continue
		}
		next := min(roundUp(size+size/2), rule.MaxBytes)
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
