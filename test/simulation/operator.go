package simulation

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/orchestrate"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

var (
	errConflict = errors.New("the object has changed")
	errInjected = errors.New("the call failed")
	errCrashed  = errors.New("the operator has crashed")
)

// pass is one run of the cluster controller. It implements orchestrate.World.
type pass struct {
	*world
	// object is the Elasticsearch as the pass found it in the cache, or last wrote it.
	object *object
	// seen is what the last observation read, for the preconditions of writes.
	seen struct {
		fresh        bool
		nodeSets     []*nodeSet
		statefulSets []*statefulSet
		pods         []*pod
		ready        []bool
		claims       []*claim
		discovery    *v1.Discovery
	}
	// invalid is what validation found wrong with the object as the pass began.
	invalid field.ErrorList
	crashed bool
}

func (w *world) runOperator() {
	w.endOverdueContainers()
	p := &pass{world: w, object: only(w.kube.objects.read(w, false))}
	if w.dequeue(); p.object == nil {
		return
	}
	p.invalid = w.invalidity(p.object)
	outcome, err := orchestrate.Pass(context.Background(), p)
	switch {
	case p.crashed:
		w.happen("operator", "crashes")
		w.kube.rewind(w)
		w.forgetProcess()
	case err == nil:
		outcome.Plan.Waits = p.withInvalidity(outcome.Plan.Waits)
		p.report(outcome.Observation)
		w.noteOutcome(outcome)
		w.outcome = outcome
		w.monitor.passed(outcome)
		p.finish(&w.outcome)
	}
}

// Observe reads each kind at a moment of its own, as the controller does.
func (p *pass) Observe(_ context.Context, fresh bool) (*model.Observation, error) {
	k, seen := &p.kube, &p.seen
	between := func() {
		if fresh {
			p.meanwhile()
		}
	}
	between()
	seen.fresh = fresh
	seen.nodeSets = k.nodeSets.read(p.world, fresh)
	seen.discovery = only(k.discovery.read(p.world, fresh))
	pdbs := only(k.pdbs.read(p.world, fresh))
	seen.statefulSets = k.statefulSets.read(p.world, fresh)
	between()
	seen.pods = k.pods.read(p.world, fresh)
	between()
	seen.claims = k.claims.read(p.world, fresh)
	if fresh && k.object() != p.object {
		return nil, errConflict
	}

	observation := &model.Observation{
		Now: p.now, Desired: p.wanted(seen.nodeSets), Ledger: p.object.ledger, ClusterUUID: p.object.clusterUUID,
		NodeSets:     make(map[string]model.NodeSet, len(seen.nodeSets)),
		StatefulSets: make(map[string]model.StatefulSet, len(seen.statefulSets)),
		Pods:         make([]model.Pod, len(seen.pods)),
		Claims:       make([]model.Claim, len(seen.claims)),
		Discovery:    seen.discovery, PDBs: pdbs, DefaultClass: defaultClass,
	}
	for _, n := range seen.nodeSets {
		observation.NodeSets[n.set] = n.NodeSet
	}
	for _, s := range seen.statefulSets {
		observation.StatefulSets[s.set] = model.StatefulSet{
			Sequence: s.grant.Sequence, Replicas: s.grant.Size, Revision: s.grant.Revision,
			Observed: s.acting == s.grant && !s.terminating,
		}
	}
	seen.ready = make([]bool, len(seen.pods))
	k.recheckAfter = 0
	for i, pod := range seen.pods {
		read := pod.read(named(seen.claims, pod.Name), p.now)
		observation.Pods[i], seen.ready[i] = read.Pod, pod.ready()
		if left := read.until.Sub(p.now); left > 0 && (k.recheckAfter == 0 || left < k.recheckAfter) {
			k.recheckAfter = left
		}
	}
	for i, claim := range seen.claims {
		observation.Claims[i] = claim.read()
		// As the controller does, it looks at a volume only if its pod cannot be scheduled.
		unschedulable := func(pod model.Pod) bool {
			return pod.Name == claim.Node && pod.Problem != nil && pod.Problem.Reason == v1.ReasonUnschedulable
		}
		if claim.Bound && (k.localVolumes || claim.hostGone) && slices.ContainsFunc(observation.Pods, unschedulable) {
			observation.Claims[i].Tie = model.Tie{Place: "its host", Lost: claim.hostGone}
		}
	}
	return observation, nil
}

// desiredWith is the desired cluster, with the sizes of scaled sets taken from their NodeSets.
func (o *object) desiredWith(nodeSets []*nodeSet) *desired.Cluster {
	want := o.desired
	for i, set := range o.spec.sets {
		if !set.scaled {
			continue
		}
		size := set.count
		if n := named(nodeSets, set.name); n != nil && n.Scaled {
			size = n.Replicas
		} else if granted := o.ledger.Set(set.name); granted != nil {
			size = granted.Size
		}
		if want == o.desired {
			want = new(*o.desired)
			want.Sets = slices.Clone(want.Sets)
		}
		want.Sets[i].Size = min(max(size, set.count), set.count+scaleRange)
	}
	return want
}

// Record saves the ledger under the object's resource version.
func (p *pass) Record(_ context.Context, ledger *v1.Orchestration, clusterUUID string) error {
	return p.write(func() error {
		old := p.object
		if p.kube.object() != old {
			return errConflict
		}
		p.object = p.kube.objects.update(old, func(o *object) { o.ledger, o.clusterUUID = ledger, clusterUUID })
		p.noteRecord(old, p.object)
		p.monitor.recorded(old, p.object)
		return nil
	})
}

// write makes one write. It may fail before or after it takes effect, and the operator may crash after it.
func (p *pass) write(effect func() error) error {
	if p.crashed {
		return errCrashed
	}
	if !p.seen.fresh {
		p.violate(ruleFreshEvidence, "a write follows an observation through the cache")
	}
	p.meanwhile()
	if p.chance(p.faults / 2) {
		p.note("operator", "loses a write")
		return errInjected
	}
	if err := effect(); err != nil {
		p.note("operator", "fails to write:", err.Error())
		return err
	}
	p.changes++
	p.writes++
	p.monitor.checkMinimumMasters()
	if p.writes == p.crashAfter || p.chance(p.faults/2) {
		p.crashed = true
		return errCrashed
	}
	if p.chance(p.faults / 2) {
		p.note("operator", "is told that this write failed")
		return errInjected
	}
	return nil
}
