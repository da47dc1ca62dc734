package elasticsearch

import (
	"context"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/shardwright/shardwright/internal/orchestrate"
	"github.com/shardwright/shardwright/internal/security/credentials"
)

// debounce gathers the events of one change into one pass.
const debounce = time.Second

// scheduleNext returns how long to wait if no event comes, and starts the watch that may cut that short.
func (p *pass) scheduleNext(ctx context.Context, outcome *orchestrate.Outcome) time.Duration {
	circumstances := orchestrate.Circumstances{
		Conflicted:     p.conflicted,
		BecameReady:    !p.wasReady && credentials.ClusterReady(p.es),
		InvalidAndIdle: p.invalid && !p.seen.anyRunning,
		OwnWaits:       len(p.waits) > 0,
		Phase:          p.es.Status.Phase,
		RecheckAfter:   orchestrate.Sooner(p.seen.recheckAfter, p.session.timers.RecheckAfter(outcome.Observation.Now)),
		ESWaitTime:     p.seen.esWaitTime,
		RenewAt:        p.access.RenewAt,
		ReadUnwatched:  p.readUnwatched,
		StillFor:       time.Since(p.session.changedAt),
	}
	watch := outcome.Watch(circumstances)
	if watch == nil {
		return outcome.RequeueAfter(circumstances)
	}
	// The watch must not keep the pass alive, with all that it has read.
	key, es, wake := client.ObjectKeyFromObject(p.es), p.seen.client, p.wake
	p.session.beginWatch(ctx, func(ctx context.Context) {
		if watch.Run(ctx, es) {
			wake(key)
		}
	})
	return watch.For
}

// unwatched reads from the API server what the cache does not hold. No event tells of a change to such an object,
// so a pass that has read one is repeated at every poll.
type unwatched struct{ *pass }

// Get implements client.Reader.
func (u unwatched) Get(ctx context.Context, key client.ObjectKey, obj client.Object, options ...client.GetOption) error {
	u.readUnwatched = true
	return u.Live.Get(ctx, key, obj, options...)
}

// List implements client.Reader.
func (u unwatched) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	u.readUnwatched = true
	return u.Live.List(ctx, list, options...)
}

// workers bounds how many passes use the CPU and the API server at once.
type workers chan struct{}

func (w workers) acquire() { w <- struct{}{} }
func (w workers) release() { <-w }
