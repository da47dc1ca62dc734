package phase

import (
	"cmp"
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// chooseBatch picks the outdated members that restart next, or records why none can.
func chooseBatch(tx *model.Tx, outdated []*model.Node) []*model.Node {
	c := tx.Cluster()
	sortForRestart(c, outdated)
	var together, others []*model.Node
	for _, n := range outdated {
		if check.RestartsWithAllMasters(c, n) {
			together = append(together, n)
		} else {
			others = append(others, n)
		}
	}
	var batch []*model.Node
	var hold *model.Hold
	if len(others) > 0 {
		batch, hold = rollingBatch(tx, others)
	}
	// Masters that restart together go last, unless the others wait for a replica that has no place until the masters are upgraded,
	// or for one of those masters to be ready.
	if len(batch) == 0 && len(together) > 0 && (hold == nil || hold.Reason == v1.ReasonLastCopy || slices.ContainsFunc(together, func(n *model.Node) bool { return n.StaysUnready(c.Now) })) {
		batch, hold = together, check.MayRestart(c, together)
	}
	if tx.Held(hold) {
		return nil
	}
	return batch
}

// sortForRestart puts the nodes in upgrade order, with the elected master and its restart group last. Pods that
// are not ready go before all others, which may have to wait for them.
func sortForRestart(c *model.Cluster, nodes []*model.Node) {
	elected := c.Node(c.ES.Master)
	withElected := func(n *model.Node) bool {
		return c.Desired.RestartBy != "" && elected != nil && elected.Member != nil && elected.Roles().Data() && c.RestartGroup(n) == c.RestartGroup(elected)
	}
	slices.SortStableFunc(nodes, func(a, b *model.Node) int {
		return cmp.Or(
			model.FalseFirst(a.Pod.Ready, b.Pod.Ready),
			model.FalseFirst(a == elected, b == elected),
			model.FalseFirst(withElected(a), withElected(b)),
			model.FalseFirst(a.Master(), b.Master()),
			cmp.Compare(check.UpgradeRank(a.Roles()), check.UpgradeRank(b.Roles())),
			cmp.Compare(b.Ordinal, a.Ordinal),
		)
	})
}

// rollingBatch is a whole restart group, or as many single nodes as can stop together, or else why the first cannot.
func rollingBatch(tx *model.Tx, outdated []*model.Node) ([]*model.Node, *model.Hold) {
	c := tx.Cluster()
	batch, oneByOne := groupBatch(c, outdated)
	if batch != nil {
		return batch, nil
	}
	var first *model.Hold
	for _, n := range outdated {
		// The elected master goes last, unless the others wait for a replica that may need its restart.
		if n.Name == c.ES.Master && n.Pod.Ready && (len(batch) > 0 || (first != nil && first.Reason != v1.ReasonLastCopy)) {
			break
		}
		// A template that has yet to give a ready node is tried on one alone, whatever the budget.
		if len(batch) > 0 && (batch[0].Set.OnTrial() || n.Set.OnTrial() || !check.TemplateProven(c, batch[0].Set) || !check.TemplateProven(c, n.Set)) {
			break
		}
		hold := check.MayRestart(c, append(slices.Clip(batch), n))
		if first = cmp.Or(first, hold); hold == nil {
			batch = append(batch, n)
		}
		if len(batch) > 0 && (c.Desired.RestartBy != "" || int32(len(batch)) >= c.MaxUnavailable()) {
			break
		}
	}
	if len(batch) == 0 {
		return nil, first
	}
	if tx.Held(oneByOne) {
		tx.Announce(oneByOne.Reason, "%s", oneByOne.Message)
	}
	return batch, nil
}

// groupBatch is the data nodes that share the first one's value of restartBy, if they can all go at once.
// If they cannot, and waiting would not help, it says why.
func groupBatch(c *model.Cluster, outdated []*model.Node) (batch []*model.Node, oneByOne *model.Hold) {
	group := c.RestartGroup(outdated[0])
	if c.Desired.RestartBy == "" || !outdated[0].Roles().Data() || group == "" {
		return nil, nil
	}
	because := func(reason, cause string) *model.Hold {
		return model.Wait(reason, "the nodes with %s=%s restart one by one, because %s", c.Desired.RestartBy, group, cause)
	}
	// A canary is one node, so that a bad template never has a whole zone.
	if c.Desired.Canary.Wanted() {
		if outdated[0].Set.OnTrial() {
			return nil, nil
		}
		outdated = slices.DeleteFunc(slices.Clone(outdated), func(n *model.Node) bool { return n.Set.OnTrial() })
	}
	for _, n := range outdated {
		full := c.Desired.MaxUnavailable != nil && int32(len(batch)) >= c.MaxUnavailable()
		electedEarly := n.Name == c.ES.Master && len(batch) < len(outdated)-1
		switch {
		case !n.Roles().Data() || c.RestartGroup(n) != group || full:
		case n.Master() && slices.ContainsFunc(batch, (*model.Node).Master):
			oneByOne = because(v1.ReasonQuorum, "they are masters too")
		case !electedEarly:
			batch = append(batch, n)
		}
	}
	if len(batch) < 2 {
		return nil, oneByOne
	}
	switch hold := check.MayRestart(c, batch); {
	case hold == nil:
		return batch, nil
	case hold.Reason == v1.ReasonLastCopy:
		return nil, because(hold.Reason, hold.Message)
	}
	return nil, nil
}
