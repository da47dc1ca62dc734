// Package orchestrate runs one pass of the cluster controller: observe, plan, record, apply.
// The controller runs it on Kubernetes and Elasticsearch, and the simulation on a model of them.
package orchestrate

import (
	"context"
	"fmt"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// World is one cluster's Kubernetes objects.
type World interface {
	// Observe fills in all of an observation but ES and ESError. A fresh one is read past every cache, and
	// fails unless the Elasticsearch is still as it was when the pass began, once all else has been read.
	Observe(ctx context.Context, fresh bool) (*model.Observation, error)
	// Elasticsearch reaches the pods of the last observation.
	Elasticsearch() esstate.API
	// Record saves a decision, unless the Elasticsearch has changed since the pass began.
	Record(ctx context.Context, ledger *v1.Orchestration, clusterUUID string) error
	// Apply carries out a step on Kubernetes.
	Apply(ctx context.Context, step model.Step) error
}

// Outcome is what a pass saw, planned and failed to do.
type Outcome struct {
	Observation *model.Observation
	Plan        plan.Plan
	Failures    []Failure
}

// Failure is a step that reported an error. It may have taken effect all the same.
type Failure struct {
	Step model.Step
	Err  error
}

// Pass takes a cluster one step towards its spec. Caches only ever tell it that there is nothing to do:
// whatever it writes was planned from a fresh observation.
func Pass(ctx context.Context, world World) (Outcome, error) {
	out, err := observeAndPlan(ctx, world, false)
	if err == nil && (out.Plan.Acts() || (out.Observation.ES != nil && !out.Plan.AtRest())) {
		out, err = observeAndPlan(ctx, world, true)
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

func observeAndPlan(ctx context.Context, world World, fresh bool) (Outcome, error) {
	observed, err := world.Observe(ctx, fresh)
	if err != nil {
		return Outcome{}, err
	}
	query := plan.QueryAtRest(observed)
	if fresh {
		query = plan.QueryToDecide(observed)
	}
	observed.ES, observed.ESError = world.Elasticsearch().Observe(ctx, query)
	return Outcome{Observation: observed, Plan: plan.Next(observed)}, nil
}

// apply goes on past a failure, except to steps that rest on the one that failed: grants rest on
// discovery, and each call to Elasticsearch on those before it.
func apply(ctx context.Context, world World, steps []model.Step) []Failure {
	var failures []Failure
	var discoveryFailed, callFailed bool
	call := func(send func(esstate.API) error) (err error) {
		if !callFailed {
			err = send(world.Elasticsearch())
			callFailed = err != nil
		}
		return err
	}
	for _, step := range steps {
		var err error
		switch step := step.(type) {
		case model.PutSettings:
			err = call(func(es esstate.API) error { return es.PutSettings(ctx, step.Change) })
		case model.ExcludeVoters:
			err = call(func(es esstate.API) error { return es.ExcludeVoters(ctx, step.Names, step.IDs) })
		case model.ClearVotingExclusions:
			err = call(func(es esstate.API) error { return es.ClearVotingExclusions(ctx) })
		case model.Flush:
			err = call(func(es esstate.API) error { return es.Flush(ctx) })
		case model.WriteDiscovery:
			err = world.Apply(ctx, step)
			discoveryFailed = err != nil
		case model.WriteNodeSet:
			if !discoveryFailed {
				err = world.Apply(ctx, step)
			}
		case model.RemoveSet, model.WritePDBs, model.DeletePod, model.StampClaim, model.GrowClaim, model.EditClaim, model.DeleteClaim:
			err = world.Apply(ctx, step)
		default:
			err = fmt.Errorf("the step %T is unknown", step)
		}
		if err != nil {
			failures = append(failures, Failure{step, err})
		}
	}
	return failures
}
