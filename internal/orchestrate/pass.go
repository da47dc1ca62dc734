// Package orchestrate runs one pass of the cluster controller: observe, plan, record, apply.
// The controller runs it on Kubernetes and Elasticsearch, and the simulation on a model of them.
package orchestrate

import (
	"context"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/esstate"
	"github.com/shardwright/shardwright/internal/plan"
)

// World is one cluster's Kubernetes objects.
type World interface {
	// Observe fills in all of a snapshot but ES and Silence. A fresh one is read past every cache, and
	// fails unless the Elasticsearch is still as it was when the pass began, once all else has been read.
	Observe(ctx context.Context, fresh bool) (*plan.Snapshot, error)
	// Elasticsearch reaches the pods of the last snapshot.
	Elasticsearch() esstate.API
	// Record saves a decision, unless the Elasticsearch has changed since the pass began.
	Record(ctx context.Context, ledger *v1.Orchestration, clusterUUID string) error
	// Apply carries out a step on Kubernetes.
	Apply(ctx context.Context, step plan.Step) error
}

// Outcome is what a pass saw, planned and failed to do.
type Outcome struct {
	Snapshot *plan.Snapshot
	Plan     plan.Plan
	Failures []Failure
}

// Failure is a step that reported an error. It may have taken effect all the same.
type Failure struct {
	Step plan.Step
	Err  error
}

// Pass takes a cluster one step towards its spec. Caches only ever tell it that there is nothing to do:
// whatever it writes was planned from a fresh observation.
func Pass(ctx context.Context, world World) (Outcome, error) {
	out, err := look(ctx, world, false)
	if err == nil && (out.Plan.Acts() || (out.Snapshot.ES != nil && !out.Plan.Settled())) {
		out, err = look(ctx, world, true)
	}
	if err != nil {
		return Outcome{}, err
	}
	if out.Plan.Decided {
		if err := world.Record(ctx, out.Plan.Ledger, out.Plan.ClusterUUID); err != nil {
			return Outcome{}, err
		}
	}
	out.Failures = apply(ctx, world, out.Plan.Steps)
	return out, nil
}

func look(ctx context.Context, world World, fresh bool) (Outcome, error) {
	snapshot, err := world.Observe(ctx, fresh)
	if err != nil {
		return Outcome{}, err
	}
	query := esstate.Query{Routing: plan.NeedsRouting(snapshot)}
	if fresh {
		query = plan.QueryFor(snapshot)
	}
	snapshot.ES, snapshot.Silence = world.Elasticsearch().Observe(ctx, query)
	return Outcome{Snapshot: snapshot, Plan: plan.Next(snapshot)}, nil
}

// apply goes on past a failure, except to steps that rest on the one that failed: grants rest on
// discovery, and each call to Elasticsearch on those before it.
func apply(ctx context.Context, world World, steps []plan.Step) []Failure {
	var failures []Failure
	var discoveryFailed, callFailed bool
	for _, step := range steps {
		var err error
		switch step.(type) {
		case plan.PutSettings, plan.ExcludeVoters, plan.ClearVotingExclusions, plan.Flush:
			if !callFailed {
				err = call(ctx, world.Elasticsearch(), step)
				callFailed = err != nil
			}
		case plan.WriteDiscovery:
			err = world.Apply(ctx, step)
			discoveryFailed = err != nil
		case plan.WriteNodeSet:
			if !discoveryFailed {
				err = world.Apply(ctx, step)
			}
		default:
			err = world.Apply(ctx, step)
		}
		if err != nil {
			failures = append(failures, Failure{step, err})
		}
	}
	return failures
}

func call(ctx context.Context, es esstate.API, step plan.Step) error {
	switch step := step.(type) {
	case plan.PutSettings:
		return es.PutSettings(ctx, step.Change)
	case plan.ExcludeVoters:
		return es.ExcludeVoters(ctx, step.Names, step.IDs)
	case plan.ClearVotingExclusions:
		return es.ClearVotingExclusions(ctx)
	default:
		return es.Flush(ctx)
	}
}
