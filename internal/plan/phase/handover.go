package phase

import (
	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// A StatefulSet has one template. To give a template on trial to some pods alone, one plan records a handover,
// a later one sees the StatefulSet follow and deletes those pods, and the first that sees their successors ends it.

// handOver chooses nodes for their sets' granted templates, and reports whether their next pods would now get those.
func handOver(tx *model.Tx, nodes ...*model.Node) (ready bool) {
	c := tx.Cluster()
	for _, n := range nodes {
		if !n.Set.OnTrial() {
			continue
		}
		var wasDown string
		if n.Pod == nil {
			wasDown = v1.ReasonPodRefused
		} else if n.OnLastGood() {
			wasDown = check.Trouble(c, n)
		}
		tx.ChooseForTrial(n, wasDown)
	}
	ready = true
	for _, n := range nodes {
		switch {
		case !n.Set.HasLastGood():
		case tx.Held(check.MayHandOver(c, n.Set)):
			ready = false
		case !n.Set.HandingOver():
			tx.Hold(check.AwaitingStatefulSet(n.Set))
			ready = false
		}
	}
	return ready
}

// settleHandovers keeps each handover as short as it can be. It ends early if another pod is lost meanwhile.
// The chosen nodes may then come back on the last good template too, and get their turn again later.
func settleHandovers(tx *model.Tx) {
	c := tx.Cluster()
	for _, set := range c.Sets() {
		// This plan may have given the set a template or a node.
		if dropUnusableLastGood(tx, set); set.HasLastGood() {
			due := c.Any(func(n *model.Node) bool {
				return n.Set == set && (n.AwaitsHandover() || (n.TriesTemplate() && n.AwaitsPod()))
			})
			tx.SetHandingOver(set, due && set.Trial().Failure == nil && check.MayHandOver(c, set) == nil)
		}
	}
}
