package orchestrate

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan"
)

// These bound the time between two passes while a Watch sees nothing that matters.
const (
	// restingPass applies to a green cluster at rest.
	restingPass = 5 * time.Minute
	// stillPass ends the back-off of any other, whose passes grow further apart while its status stays the same.
	stillPass = time.Minute
	// passPerCopy spaces out the passes of a large cluster during a change, up to largePass. Each reads all its shards.
	passPerCopy = 300 * time.Microsecond
	largePass   = 2 * time.Minute
)

// Watch stands in for the passes that would most likely find nothing to do. It asks Elasticsearch cheap questions
// as often as those passes would have run. It decides nothing, so the worst that it can do is to delay a pass by For.
type Watch struct {
	// For is the time until the next pass, if neither the watch nor an event calls for one sooner.
	For time.Duration

	every time.Duration
	query esstate.Query
	// atRest and everyState say what matters, besides what always does.
	atRest, everyState bool
	last               esstate.Cluster
}

// Watch returns the watch that follows a pass, or nil if the next poll should be a pass.
func (o *Outcome) Watch(c Circumstances) *Watch {
	seen := o.Observation.ES
	if seen == nil || seen.RoutingFailure != nil || o.Plan.Acts() || c.Conflicted || c.BecameReady {
		return nil
	}
	w := &Watch{
		every: o.poll(c), atRest: o.Plan.AtRest(),
		query:      esstate.Query{Watching: true, Copying: seen.Milestones != nil && seen.Milestones.Copying},
		everyState: plan.QueryAtRest(o.Observation).Routing, // The disruption budgets then depend on where each shard is.
	}
	switch {
	case c.ReadUnwatched || c.OwnWaits:
		w.For = w.every // The watch would not see the end of what is waited for.
	case w.atRest && seen.Health == v1.HealthGreen:
		w.For = restingPass
	default:
		w.For = min(c.StillFor/2, stillPass)
	}
	if !w.atRest {
		w.For = max(w.For, min(time.Duration(seen.Copies)*passPerCopy, largePass))
		w.query.Draining = plan.QueryToDecide(o.Observation).Draining
	}
	if w.For = o.untilDue(c, Sooner(max(w.For, w.every), c.RecheckAfter)); w.For <= o.RequeueAfter(c) {
		return nil
	}
	w.last = w.whatMatters(seen)
	return w
}

// Run reports true as soon as a pass is called for, and false once ctx has ended.
func (w *Watch) Run(ctx context.Context, es esstate.API) bool {
	timer := time.NewTimer(w.every)
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return false
		case <-timer.C:
		}
		start := time.Now()
		if cluster, err := es.Observe(ctx, w.query); err != nil || !reflect.DeepEqual(w.whatMatters(cluster), w.last) {
			return ctx.Err() == nil
		}
		timer.Reset(afterSlowAnswer(w.every, time.Since(start)))
	}
}

// whatMatters is an answer without the details that change while shards move or documents are written. What is left
// changes when something may have become possible, such as when a draining node is empty or the last recovery has ended.
// A field that is added to the answer matters unless it is taken out here.
func (w *Watch) whatMatters(seen *esstate.Cluster) esstate.Cluster {
	c := *seen
	c.Routing, c.Deprecations, c.Copies = nil, nil, 0
	c.Inactive = esstate.Inactive{Unassigned: min(c.Inactive.Unassigned, 1), Initializing: min(c.Inactive.Initializing, 1)}
	c.Relocating = min(c.Relocating, 1)
	if w.atRest {
		c.Relocating, c.Fetching = 0, false
	}
	// A request that fails says nothing new.
	c.Milestones = cmp.Or(c.Milestones, w.last.Milestones)
	if !w.everyState {
		c.StateID = ""
	}
	c.Disks = maps.Clone(c.Disks)
	for node, disk := range c.Disks {
		// At rest a whole percent matters, because volumes grow at a threshold. During a change, passes come soon enough for that.
		if disk.Available = disk.Percent(); !w.atRest {
			disk.Available = 0
		}
		c.Disks[node] = disk
	}
	return c
}
