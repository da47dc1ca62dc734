package explain

import (
	"errors"
	"strings"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
)

// This file says what is wrong with the cluster as a whole: no master answers, it does not say where the shards are, or health is red.

func clusterHolds(c *model.Cluster) []model.Hold {
	switch {
	case c.ES == nil:
		return []model.Hold{*whyNoAnswer(c)}
	case c.ES.RoutingFailure != nil:
		return []model.Hold{*model.Wait(v1.ReasonShardsUnknown, "health is %s, but it is not known where the shards are: %v", c.ES.Health, c.ES.RoutingFailure)}
	case c.ES.Health == v1.HealthRed:
		return []model.Hold{*redHealth(c)}
	}
	return nil
}

func whyNoAnswer(c *model.Cluster) *model.Hold {
	keepsState := func(n *model.Node) bool { return n.Master() && n.Claim != nil && n.Claim.Stamped() && c.Owns(n.Claim) }
	switch {
	case !c.Formed() && c.Bootstrapping():
		return model.Wait(v1.ReasonBootstrapping, "waiting for the initial masters, %s, to form the cluster", model.Brief(c.Discovery().InitialMasters))
	case quorum.Masterless(c) && !c.Any(keepsState):
		return check.MasterStorageLost(c)
	case quorum.Masterless(c) && !c.Any(func(n *model.Node) bool { return !n.LockedOut() && (n.HasPodProblem() || n.Has(v1.ChangeRestart)) }):
		return model.Wait(v1.ReasonNoMaster, "every master is running, and none has been elected").Need(model.Person, "Read their logs, which say whose votes are missing")
	case errors.Is(c.ESError, esstate.ErrNoMaster) || !quorum.SomeMasterRuns(c):
		return model.Wait(v1.ReasonNoMaster, "no master is elected").About(awaitingRepair(c))
	}
	if unled, ok := errors.AsType[*esstate.UnledError](c.ESError); ok {
		return model.Wait(v1.ReasonNoMaster, "%s answers, but knows of no elected master (%v)", unled.Node, unled.Cause).About(awaitingRepair(c))
	}
	return model.Wait(v1.ReasonUnreachable, "Elasticsearch does not answer: %v", c.ESError)
}

// awaitingRepair is the subject of a wait for a master. It changes with each pod that gets its granted template, so
// that the wait does not become overdue while the operator is working its way towards the masters.
func awaitingRepair(c *model.Cluster) string {
	return strings.Join(model.Names(c.Filter(func(n *model.Node) bool { return n.HasLivePod() && n.Outdated() })), ",")
}

// followsFromNoAnswer reports whether a wait lasts only because no master answers, which has a wait of its own.
func followsFromNoAnswer(c *model.Cluster, w Wait) bool {
	if c.ES != nil {
		return false
	}
	switch n := c.Node(w.Subject); w.Reason {
	case v1.ReasonUnreachable:
		return whyNoAnswer(c).Reason != w.Reason
	case v1.ReasonReplacing, v1.ReasonMasterJoining:
		return n != nil && n.Running() && (n.ReplacingAt(v1.StageRejoining) || n.Has(v1.ChangeJoin))
	}
	return false
}
