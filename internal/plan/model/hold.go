package model

import (
	"fmt"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/kube/clip"
)

// Hold says why something may not happen yet. A check returns one, or nil if it has no objection.
//
// A hold says what it needs, and never whether the cluster is stalled. Package explain decides that, once all
// decisions are made. Message and Remedy are for people: no code reads them.
type Hold struct {
	// Reason is one of the condition reasons of the API.
	Reason  string
	Message string
	// Subject names the node, claim or shard that is waited for, where there is one.
	Subject string
	Needs   Need
	// Remedy is what a person can do. Users see it only if the hold turns out to be a stall.
	Remedy string
	// HeldTemplate names the set whose new template the hold keeps back, if it does.
	HeldTemplate string
	// Until is when a hold that needs its Schedule ends, or zero if that is up to the user.
	Until time.Time
}

// Need is what has to happen for a hold to end.
type Need int

// The needs. All but Time, Person and Schedule may be met by work that is already under way, or else need a person.
const (
	// Time is for a hold that ends by itself.
	Time Need = iota
	// Person is for a hold that does not.
	Person
	// OtherWork is for a hold that only other changes can end, and so needs a person once none is under way.
	OtherWork
	// Room is for a drain: some other node has to take the shards of the Subject.
	Room
	// AllCopies is for a change that needs every copy of every shard to be in its place.
	AllCopies
	// Primary is for a shard that has no active copy.
	Primary
	// Replica is for a shard that has only one active copy.
	Replica
	// Copy is for a shard whose only copy is on ephemeral storage, whether or not it is meant to have replicas.
	Copy
	// DiskSpace is for a node whose disk is too full, which shards that are moving may yet change.
	DiskSpace
	// Votes is for a change that needs more masters to be voting.
	Votes
	// Surge is for a node that can go only once maxSurge has let its replacement in.
	Surge
	// LargerQuorum is for a master that can join as soon as the quorum has been raised for it.
	LargerQuorum
	// SnapshotGap is for a change that needs a moment in which no snapshot or restore runs.
	SnapshotGap
	// Schedule is for a wait that the user has asked for: a window, a soak or an approval. It is never a stall.
	Schedule
)

// Wait makes a hold that needs only time.
func Wait(reason, format string, args ...any) *Hold {
	return &Hold{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Need returns the hold with another need, and with the remedy for when that takes a person.
func (h Hold) Need(need Need, remedy string, args ...any) *Hold {
	h.Needs, h.Remedy = need, fmt.Sprintf(remedy, args...)
	return &h
}

// Scheduled returns the hold as one that the user has asked for.
func (h Hold) Scheduled(until time.Time) *Hold {
	h.Needs, h.Until = Schedule, until
	return &h
}

// About returns the hold with a subject.
func (h Hold) About(subject string) *Hold {
	h.Subject = subject
	return &h
}

// HoldFromStatus reads a wait that another controller has explained and stored.
func HoldFromStatus(w v1.Wait) Hold {
	h := Hold{Reason: w.Reason, Message: w.Message, Remedy: w.Remedy}
	if w.Stalls() {
		h.Needs = Person
	}
	return h
}

// Notice is a decision that people should hear about. It becomes a Kubernetes event.
type Notice struct {
	Warning         bool
	Reason, Message string
}

// Brief lists the first few items, so that a message stays readable on a large cluster.
func Brief(items []string) string { return clip.List(items) }
