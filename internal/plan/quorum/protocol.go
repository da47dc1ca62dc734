// Package quorum knows how a cluster elects its master, and so which masters it can spare.
//
// From 7.0 on, Elasticsearch keeps a voting configuration by itself, and the operator only excludes the
// masters that are to go. That is in voting.go and voting_exclusions.go. On 6.8, whose protocol is called zen1, the
// operator has to keep the quorum as a number. That, and the migration from 6.8 to 7, is in the files whose
// names begin with zen1. The rest of the planner sees either through Protocol, so a reader who does not
// care about 6.8 can skip those files.
package quorum

import (
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/settings"
)

// Protocol is one way of electing a master. In its checks, what describes the action that is asked about,
// as the subject of a message.
type Protocol interface {
	membership
	upgrades
	bookkeeping
}

// membership holds the checks on adding, stopping and removing masters.
type membership interface {
	// AcceptsNewMaster holds a new master of a set that can join only after other nodes have left or been upgraded.
	AcceptsNewMaster(name string, set *model.Set) *model.Hold
	// AcceptsRemoval holds the removal of a master while the number of masters has to stay as it is.
	AcceptsRemoval(what string, n *model.Node) *model.Hold
	// LastChangeOver holds a master change until nothing is left of the one before.
	LastChangeOver(what string) *model.Hold
	// ReadyForJoin is the last check before a master is added.
	ReadyForJoin(what string) *model.Hold
	// SurvivesStop checks that a master can still be elected while one is stopped for a while.
	SurvivesStop(what string, n *model.Node) *model.Hold
	// MayWithdraw is the last check before the withdrawal of a master that is to go for good.
	MayWithdraw(what string, n *model.Node) *model.Hold
	// Withdrawn is the evidence that elections no longer need that master.
	Withdrawn(n *model.Node) *model.Hold
	// MayChangeMasterRole checks that a set can gain or lose the master role in place.
	MayChangeMasterRole(what string, set *model.Set) *model.Hold
	// Demotes reports whether masters can be taken out of voting before they lose their role.
	Demotes() bool
}

// upgrades holds what a change of version has to ask.
type upgrades interface {
	// MayUpgradeMasters checks that a set of masters can get the spec's version. It lists the other sets
	// that must be free to get it at the same time.
	MayUpgradeMasters(set *model.Set) (together []*model.Set, hold *model.Hold)
	// MustRestartWithOthers reports whether the upgrade of the other masters has to wait for one that is down.
	MustRestartWithOthers(n *model.Node) bool
	// VersionCounts reports whether the version that a node has started on may go on its claim's stamp yet.
	VersionCounts(n *model.Node) bool
	// NeedsBootstrapList reports whether masters that have elected nobody will do so once they have a list.
	NeedsBootstrapList() bool
}

// bookkeeping keeps the protocol's part of the ledger and of the cluster settings. Only a phase has the Tx to call it with.
type bookkeeping interface {
	// NoteAnswer takes in an answer of the elected master.
	NoteAnswer(tx *model.Tx)
	// BeforeJoin, BeforeWithdrawal and BeforeTemplate come just before those decisions.
	BeforeJoin(tx *model.Tx, set *model.Set)
	BeforeWithdrawal(tx *model.Tx, n *model.Node)
	BeforeTemplate(tx *model.Tx, set *model.Set)
	// AfterDecisions records what starting nodes are to be told.
	AfterDecisions(tx *model.Tx)
	// Configure edits the cluster settings, and returns the calls that have to follow them.
	Configure(edit *settings.Edit) []model.Step
}

// Of is the protocol of a cluster.
func Of(c *model.Cluster) Protocol {
	if c.OnZen1() {
		return zen1{c}
	}
	return voting{c}
}
