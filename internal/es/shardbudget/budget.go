// Package shardbudget bounds how many shard copies the operator has in memory at once, over all clusters, so
// that a few large clusters cannot take it down. A pass holds its share from before it reads the routing table until it ends.
package shardbudget

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// Limit is the number of copies in the budget, and so the most that one cluster can have. A copy takes 80 bytes, and up to 50 more for the name of its index.
	Limit = 2_200_000
	// free is how many copies any pass may have besides, so that a small cluster never waits for a large one.
	free = 2_000
	// collectFrom is the size from which a share's memory is collected before it is given back. Otherwise the next
	// routing table would be built beside the remains of the last.
	collectFrom = 300_000
	// patience is how long a pass waits for its share. It then does what it can without the routing table.
	patience = 30 * time.Second
)

// ErrBusy means that other clusters' passes are using the budget.
var ErrBusy = errors.New("the operator is busy with the shards of other large clusters")

// Budget is safe for concurrent use.
type Budget struct{ copies *semaphore.Weighted }

// New returns a budget of which nothing is used.
func New() Budget { return Budget{semaphore.NewWeighted(Limit)} }

// Share is one pass's part of a budget. It is not for concurrent use.
type Share struct {
	budget Budget
	held   int
}

// Share returns a share that holds nothing yet.
func (b Budget) Share() *Share { return &Share{budget: b} }

// Copies is how many copies the share has room for.
func (s *Share) Copies() int { return s.held + free }

// needed leaves room for the indices that are created between counting the copies and reading them.
func needed(copies int) int { return min(max(copies+copies/20-free, 0), Limit) }

// Await waits, in turn, for room for so many copies. If none comes in time, Take reports it.
func (s *Share) Await(ctx context.Context, copies int) {
	if needed(copies) <= s.held || copies > Limit {
		return
	}
	s.Release() // Two passes that each waited while holding a part could wait for each other.
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if s.budget.copies.Acquire(ctx, int64(needed(copies))) == nil {
		s.held = needed(copies)
	}
}

// Take makes room for so many copies, without waiting.
func (s *Share) Take(copies int) error {
	switch more := needed(copies) - s.held; {
	case copies > Limit:
		return fmt.Errorf("the cluster has more than %d shard copies, which is the most that the operator reads", Limit)
	case more > 0 && s.budget.copies.TryAcquire(int64(more)):
		s.held += more
	case copies > s.Copies():
		return ErrBusy
	}
	return nil
}

// Release gives the share back. Call it once nothing refers to the copies any more.
func (s *Share) Release() {
	if s.held >= collectFrom {
		runtime.GC()
	}
	s.budget.copies.Release(int64(s.held))
	s.held = 0
}
