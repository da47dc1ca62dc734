// Package esstate describes an Elasticsearch cluster, and the calls made to it, in the operator's own
// types. It has no client, so that the planner can use it and the simulation can implement it.
package esstate

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
)

// ErrNoMaster means that every master that was asked answered, and that none knows an elected master.
// Silence is never ErrNoMaster.
var ErrNoMaster = errors.New("no master is elected")

// ErrSplit means that the nodes belong to more than one cluster.
var ErrSplit = errors.New("the nodes belong to different clusters")

// ErrRefused matches an answer that trying again will not change.
var ErrRefused = errors.New("refused by Elasticsearch")

// API is all that the operator asks of a cluster. Every call goes to the elected master and is tried once.
type API interface {
	// Observe returns an answer or an error. Of what safety rests on, only the routing can be missing, and then all of it is.
	Observe(ctx context.Context, query Query) (*Cluster, error)
	// PutSettings changes cluster settings in one request.
	PutSettings(ctx context.Context, change SettingsChange) error
	// ExcludeVoters asks to take nodes, given by name or else by ID, out of the voting configuration.
	// It does not wait, and success proves nothing: observe Cluster.Voters.
	ExcludeVoters(ctx context.Context, names, ids []string) error
	// ClearVotingExclusions clears everyone's exclusions without waiting for the nodes to leave.
	ClearVotingExclusions(ctx context.Context) error
	// Flush shortens the recovery after a restart.
	Flush(ctx context.Context) error
}

// Query says which of the costly parts of a Cluster to fetch.
type Query struct {
	// Watching says that nothing will be written on the strength of the answer. Only the master that was elected last
	// time is asked then, and what it said then is used again if its cluster state has not changed.
	Watching bool
	// Routing fetches Cluster.Routing.
	Routing bool
	// Draining names the nodes for which to fill in Milestones.Emptied and, with Routing, Shard.Bytes and Routing.Stuck.
	Draining []string
	// Leaving names the nodes that are to be drained later. Why they cannot take a shard is of no interest.
	Leaving []string
	// Copying fetches Milestones.Copying without the routing.
	Copying bool
	// Deprecations fetches Cluster.Deprecations.
	Deprecations bool
}

// Cluster is the elected master's view.
type Cluster struct {
	UUID   string
	Master string // the elected master's name
	// StateID changes whenever the cluster state does. It was read before all else, and may be empty.
	StateID string
	Health  v1.Health
	// Copies counts all shard copies, and Relocating those that are moving.
	Copies, Relocating int
	// Inactive says why it is not green.
	Inactive Inactive
	// Fetching is whether the master is still asking nodes for their shard copies, or about to allocate them.
	Fetching bool
	Members  []Member
	// Voters holds the node IDs in the last committed voting configuration. It is empty on zen1.
	Voters []string
	// Reconfiguring is whether the last accepted voting configuration differs from the committed one.
	Reconfiguring    bool
	VotingExclusions []VotingExclusion
	// Persistent and Transient are the cluster settings, with flat keys, and lists joined by commas.
	Persistent, Transient map[string]string
	// Routing is nil unless it was asked for. It is from a cluster state that had the same Members.
	Routing *Routing
	// RoutingFailure is why Routing is nil although it was asked for, as when the answer takes too long.
	// The rest is enough for the operator to take back its own settings.
	RoutingFailure error
	// Milestones say when the routing is worth reading, and are never evidence. They are nil if they could not be read.
	Milestones *Milestones
	// Disks holds, by name, the disk of each data node that has reported one. It is read anew when Routing is
	// asked for, and may otherwise be half a minute old.
	Disks map[string]Disk
	// WriteBlocked names, sorted, the indices that have the block which Elasticsearch sets at the flood stage.
	WriteBlocked []string
	// Deprecations is nil unless it was asked for.
	Deprecations *Deprecations
}

// Milestones is the little of the routing that shows a wait to be over.
type Milestones struct {
	// Emptied names, sorted, the draining members that have no shard left.
	Emptied []string
	// Copying is whether a snapshot or a restore is running.
	Copying bool
}

// Setting is the value in force: transient masks persistent.
func (c *Cluster) Setting(key string) (string, bool) {
	if value, ok := c.Transient[key]; ok {
		return value, true
	}
	value, ok := c.Persistent[key]
	return value, ok
}

// Member is a node in the cluster state.
type Member struct {
	Name, ID string
	PodUID   types.UID // the attribute v1.AttributePodUID
	// Version is zero if the node did not report it in time.
	Version    esversion.Version
	Attributes map[string]string
}

// Absent stands in a VotingExclusion for the ID or name of a node that was not a member.
const Absent = "_absent_"

// VotingExclusion keeps a node out of the voting configuration.
type VotingExclusion struct{ ID, Name string }

// ShardState is the state of one copy of a shard.
type ShardState uint8

// The states of a copy.
const (
	Unassigned ShardState = iota + 1
	Initializing
	Started
	Relocating
)

func (s ShardState) String() string {
	return [...]string{"in an unknown state", "unassigned", "initializing", "started", "relocating"}[s]
}

// Shard is one copy of a shard. A relocation is one Shard, with both ends.
// There can be a million of them, so the fields of one byte stand together.
type Shard struct {
	Index   string
	Number  int
	Node    string // by name; empty if unassigned
	Target  string // by name; where it is relocating to
	Bytes   int64
	State   ShardState
	Primary bool
	// New is true for an inactive primary that has never held data, so that no disk has a copy of it.
	New bool
	// Delayed is true for an unassigned replica that is waiting for its node to return.
	Delayed bool
}

// Active reports whether the copy serves requests.
func (s Shard) Active() bool { return s.State == Started || s.State == Relocating }

func (s Shard) String() string { return fmt.Sprintf("shard %d of index %s", s.Number, s.Index) }

// Routing is where the shards are.
type Routing struct {
	// Shards is sorted by index and number, so that the copies of a shard are adjacent.
	Shards []Shard
	// Unrouted names the indices without routing: those closed before 7.2, whose shards may be on any disk.
	Unrouted []string
	// Stuck holds, by draining node, a shard that Elasticsearch says it cannot move anywhere.
	Stuck map[string]Stuck
	// AwaitsReroute is whether a draining node has a shard that is free to move, and yet none is moving off it.
	AwaitsReroute bool
	// Snapshots are the snapshots and restores that are running, whoever began them.
	Snapshots []Snapshot
}

// Snapshot is a snapshot that is being taken, or being restored.
type Snapshot struct {
	Repository, Name string
	Restore          bool
}

func (s Snapshot) String() string {
	text := fmt.Sprintf("snapshot %q in repository %q", s.Name, s.Repository)
	if s.Restore {
		return "the restore of " + text
	}
	return text
}

// DeciderSnapshot is the Decider of a shard that can move as soon as a snapshot has copied it.
const DeciderSnapshot = "snapshot_in_progress"

// Stuck is Elasticsearch's own account of a shard that cannot move.
type Stuck struct {
	Shard Shard
	// Decider is the most telling of the deciders that said no, such as same_shard, awareness, filter,
	// data_tier or disk_threshold. It is empty if there is no other node.
	Decider     string
	Explanation string
}

// Deprecations is what stands in the way of the next major version. A server that cannot tell has none.
type Deprecations struct {
	Critical []string
	// Failure is why a server that can tell did not. Nothing is then known.
	Failure error
}

// SettingsChange sets cluster settings. A nil value resets one.
type SettingsChange struct{ Persistent, Transient map[string]*string }
