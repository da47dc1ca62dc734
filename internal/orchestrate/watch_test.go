package orchestrate

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/explain"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

func resting() *Outcome {
	return &Outcome{Observation: &model.Observation{
		Now: time.Now(), Desired: &desired.Cluster{}, Pods: []model.Pod{{Running: true}},
		ES: &esstate.Cluster{
			Master: "a", StateID: "first", Health: v1.HealthGreen, Copies: 300, Members: []esstate.Member{{Name: "a"}, {Name: "b"}},
			Disks: map[string]esstate.Disk{"a": {Total: 1000, Available: 500}}, Milestones: &esstate.Milestones{},
		},
	}}
}

func draining(copies int) *Outcome {
	o := resting()
	o.Plan.Waits = []explain.Wait{{Wait: v1.Wait{Reason: v1.ReasonDraining}}}
	o.Observation.ES.Copies, o.Observation.ES.Relocating, o.Observation.ES.Routing = copies, 2, &esstate.Routing{}
	return o
}

func with(o *Outcome, change func(*Outcome)) *Outcome {
	change(o)
	return o
}

func TestHowLongAWatchStandsIn(t *testing.T) {
	long := Circumstances{StillFor: time.Hour}
	for name, tc := range map[string]struct {
		outcome *Outcome
		given   Circumstances
		want    time.Duration // zero for no watch
	}{
		"at rest":                        {resting(), Circumstances{}, restingPass},
		"yellow at rest":                 {with(resting(), func(o *Outcome) { o.Observation.ES.Health = v1.HealthYellow }), long, stillPass},
		"a pod's problem comes of age":   {resting(), Circumstances{RecheckAfter: time.Minute}, time.Minute},
		"an object that sends no events": {resting(), Circumstances{ReadUnwatched: true}, 0},
		"a missing Secret":               {resting(), Circumstances{OwnWaits: true, StillFor: time.Hour}, 0},
		"a conflict":                     {resting(), Circumstances{Conflicted: true}, 0},
		"it has just become ready":       {resting(), Circumstances{BecameReady: true}, 0},
		"after a decision":               {with(resting(), func(o *Outcome) { o.Plan.Decided = true }), long, 0},
		"no answer":                      {with(resting(), func(o *Outcome) { o.Observation.ES = nil }), long, 0},
		"no routing":                     {with(draining(300), func(o *Outcome) { o.Observation.ES.RoutingFailure = errors.New("slow") }), long, 0},
		"a small drain that moves":       {draining(300), Circumstances{}, 0},
		"a small drain that slows":       {draining(300), Circumstances{StillFor: 20 * time.Second}, 10 * time.Second},
		"a small drain that stands":      {draining(300), long, stillPass},
		"a large drain":                  {draining(200_000), Circumstances{}, time.Minute},
		"a very large drain":             {draining(1_000_000), Circumstances{}, largePass},
	} {
		t.Run(name, func(t *testing.T) {
			var got time.Duration
			if watch := tc.outcome.Watch(tc.given); watch != nil {
				got = watch.For
			}
			NewWithT(t).Expect(got).To(Equal(tc.want))
		})
	}
}

func TestAWatchEndsWhenACertificateIsDue(t *testing.T) {
	o := resting()
	NewWithT(t).Expect(o.Watch(Circumstances{RenewAt: o.Observation.Now.Add(time.Minute)})).To(HaveField("For", time.Minute))
}

// answer is an Elasticsearch that always says the same to a query that is only watching.
type answer struct {
	esstate.API
	cluster esstate.Cluster
}

func (a *answer) Observe(_ context.Context, query esstate.Query) (*esstate.Cluster, error) {
	if !query.Watching || query.Routing || a.cluster.Master == "" {
		return nil, esstate.ErrNoMaster
	}
	return &a.cluster, nil
}

func TestWhatCallsForAPass(t *testing.T) {
	disk := func(available int64, passed esstate.Watermark) func(*esstate.Cluster) {
		return func(c *esstate.Cluster) {
			c.Disks = map[string]esstate.Disk{"a": {Total: 1000, Available: available, Passed: passed}}
		}
	}
	for name, tc := range map[string]struct {
		change           func(*esstate.Cluster)
		atRest, inADrain bool
	}{
		"another state that reads the same": {func(c *esstate.Cluster) { c.StateID, c.Copies = "second", c.Copies+2 }, false, false},
		"a lost node":                       {func(c *esstate.Cluster) { c.Members = slices.Clone(c.Members[:1]) }, true, true},
		"no master":                         {func(c *esstate.Cluster) { c.Master = "" }, true, true},
		"other health":                      {func(c *esstate.Cluster) { c.Health = v1.HealthYellow }, true, true},
		"a changed setting":                 {func(c *esstate.Cluster) { c.Transient = map[string]string{"a": "b"} }, true, true},
		"other voters":                      {func(c *esstate.Cluster) { c.Voters = []string{"a"} }, true, true},
		"more shards move":                  {func(c *esstate.Cluster) { c.Relocating += 2 }, false, false},
		"no shard moves":                    {func(c *esstate.Cluster) { c.Relocating = 0 }, false, true},
		"an empty node":                     {func(c *esstate.Cluster) { c.Milestones = &esstate.Milestones{Emptied: []string{"b"}} }, true, true},
		"no count of shards":                {func(c *esstate.Cluster) { c.Milestones = nil }, false, false},
		"a few more bytes":                  {disk(495, esstate.BelowWatermarks), false, false},
		"another percent":                   {disk(490, esstate.BelowWatermarks), true, false},
		"a watermark":                       {disk(500, esstate.LowWatermark), true, true},
	} {
		t.Run(name, func(t *testing.T) {
			expectPass(t, resting(), tc.change, tc.atRest, SettledPoll)
			expectPass(t, draining(200_000), tc.change, tc.inADrain, changingPoll)
		})
	}
}

func TestEveryStateMattersForPodsWithoutVolumes(t *testing.T) {
	for poll, o := range map[time.Duration]*Outcome{SettledPoll: resting(), changingPoll: draining(200_000)} {
		o.Observation.Desired.OwnPDBs = true
		o.Observation.Pods = []model.Pod{{Running: true, Ephemeral: true, Roles: v1.Roles{"data"}}}
		expectPass(t, o, func(*esstate.Cluster) {}, false, 0)
		expectPass(t, o, func(c *esstate.Cluster) { c.StateID = "second" }, true, poll)
	}
}

func TestTheEndOfASnapshotCallsForAPass(t *testing.T) {
	o := draining(200_000)
	o.Observation.ES.Milestones.Copying = true
	NewWithT(t).Expect(o.Watch(Circumstances{}).query.Copying).To(BeTrue())
	expectPass(t, o, func(*esstate.Cluster) {}, false, 0)
	expectPass(t, o, func(c *esstate.Cluster) { c.Milestones = &esstate.Milestones{} }, true, changingPoll)
}

// expectPass runs the watch that follows an outcome, over an answer that has changed since.
func expectPass(t *testing.T, o *Outcome, change func(*esstate.Cluster), want bool, after time.Duration) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		g := NewWithT(t)
		watch, es, start := o.Watch(Circumstances{}), &answer{cluster: *o.Observation.ES}, time.Now()
		es.cluster.Routing = nil
		change(&es.cluster)
		ctx, cancel := context.WithTimeout(t.Context(), watch.For)
		defer cancel()
		g.Expect(watch.Run(ctx, es)).To(Equal(want))
		if want {
			g.Expect(time.Since(start)).To(Equal(after))
		}
	})
}
