package elasticsearch

import (
	"time"

	"github.com/shardwright/shardwright/internal/orchestrate"
)

// debounce gathers the events of one change into one pass.
const debounce = time.Second

// requeueAfter is how long to wait if no event comes.
func (p *pass) requeueAfter(outcome *orchestrate.Outcome) time.Duration {
	return outcome.RequeueAfter(orchestrate.Circumstances{
		Conflicted:     p.conflicted,
		InvalidAndIdle: p.invalid && !p.seen.anyRunning,
		OwnWaits:       len(p.waits) > 0,
		Phase:          p.es.Status.Phase,
		RecheckAfter:   p.seen.recheckAfter,
		ESWaitTime:     p.seen.esWaitTime,
		RenewAt:        p.access.RenewAt,
	})
}

// workers bounds how many passes use the CPU and the API server at once.
type workers chan struct{}

func (w workers) acquire() { w <- struct{}{} }
func (w workers) release() { <-w }
