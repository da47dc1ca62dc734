package model

import v1 "github.com/shardwright/shardwright/api/v1"

// Effects is what the open changes of a node imply for the rest of the planner.
type Effects struct {
	// HoldsLock keeps every other restart, master change and removal waiting.
	HoldsLock bool
	// HoldsLockWhileVoting does the same, but only until the node is seen to have lost its vote.
	HoldsLockWhileVoting bool
	// HoldsLockAsMaster does the same, but only if the node is a master.
	HoldsLockAsMaster bool
	// ExpectedToJoin is for a node whose new pod is waited for, however long it takes.
	ExpectedToJoin bool
	// DelaysReallocation keeps the node's replicas from being rebuilt elsewhere while it is away.
	DelaysReallocation bool
	// MovesShards has the operator ask Elasticsearch how the node's drain is going.
	MovesShards bool
	// NoShards excludes the node from shard allocation, and NoVote from voting.
	NoShards, NoVote bool
	// LosesVolumes is for a node that stays granted, and whose pod and claims may go at any moment.
	LosesVolumes bool
	// Committed is for a node that is no longer granted. Its pod may stop at any moment.
	Committed bool
	// Gone is for a node whose pod has stopped and that has left the cluster. It no longer counts as present.
	Gone bool
}

type kindAndStage struct {
	kind  v1.ChangeKind
	stage v1.Stage
}

// effectsOf has a row for every kind and stage of change.
var effectsOf = map[kindAndStage]Effects{
	{v1.ChangeJoin, ""}:                     {HoldsLock: true, ExpectedToJoin: true},
	{v1.ChangeRestart, ""}:                  {HoldsLock: true, ExpectedToJoin: true, DelaysReallocation: true},
	{v1.ChangeLeave, v1.StageDraining}:      {NoShards: true, MovesShards: true},
	{v1.ChangeLeave, v1.StageWithdrawing}:   {HoldsLock: true, NoShards: true, NoVote: true},
	{v1.ChangeLeave, v1.StageCommitted}:     {HoldsLock: true, NoShards: true, NoVote: true, Committed: true},
	{v1.ChangeLeave, v1.StageReleasing}:     {Committed: true, Gone: true},
	{v1.ChangeReplace, v1.StageDraining}:    {NoShards: true, MovesShards: true},
	{v1.ChangeReplace, v1.StageWithdrawing}: {HoldsLock: true, NoShards: true, NoVote: true},
	{v1.ChangeReplace, v1.StageDeleting}:    {HoldsLock: true, NoShards: true, MovesShards: true, NoVote: true, LosesVolumes: true},
	{v1.ChangeReplace, v1.StageRejoining}:   {HoldsLockAsMaster: true, ExpectedToJoin: true},
	{v1.ChangeDemote, ""}:                   {HoldsLockWhileVoting: true, NoVote: true},
}

// EffectsOf is what one change implies. The change may be nil. One that the table lacks, such as a later
// release may have recorded, holds the lock, so that nothing else is disrupted beside it.
func EffectsOf(change *v1.Change) Effects {
	if change == nil {
		return Effects{}
	}
	if effects, known := effectsOf[kindAndStage{change.Kind, change.Stage}]; known {
		return effects
	}
	return Effects{HoldsLock: true}
}

// with adds the effects of a demotion, which a node can have beside any other change.
func (e Effects) with(o Effects) Effects {
	return Effects{
		e.HoldsLock || o.HoldsLock, e.HoldsLockWhileVoting || o.HoldsLockWhileVoting, e.HoldsLockAsMaster || o.HoldsLockAsMaster, e.ExpectedToJoin || o.ExpectedToJoin,
		e.DelaysReallocation || o.DelaysReallocation, e.MovesShards || o.MovesShards, e.NoShards || o.NoShards,
		e.NoVote || o.NoVote, e.LosesVolumes || o.LosesVolumes, e.Committed || o.Committed, e.Gone || o.Gone,
	}
}
