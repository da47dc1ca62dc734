// Package plan decides. Next is a pure function from an observation of one cluster to the next decisions
// and writes, or to the reasons for waiting.
//
// Its safety rests on four things:
//
//   - Every decision goes into the ledger before anything acts on it, so a crash loses none.
//   - The ledger holds only intent. A step that stops a node is planned only from an observation that shows
//     it to be safe, and what an observation does not show is taken to be unsafe.
//   - Master changes, restarts and the end of a leave share one disruption lock, so no two of them count on
//     the same spare node.
//   - What the operator sets in Elasticsearch is derived from the ledger on every pass, and recorded there
//     as its own, so that nothing is left behind and nothing of an administrator's is lost.
//
// docs/internals/architecture.md describes the packages below this one, and protocol.md beside it the whole protocol.
package plan

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/derive"
	"github.com/shardwright/shardwright/internal/plan/explain"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/phase"
)

// Next plans the next steps for a cluster.
func Next(o *model.Observation) Plan {
	tx := model.Begin(o)
	// Nothing may be planned without a ledger, or for another cluster than the one that it is about.
	if !phase.Open(tx) {
		return Plan{Ledger: o.Ledger, ClusterUUID: o.ClusterUUID, Steps: tx.Steps(), Waits: explain.Halted(tx.Holds())}
	}
	c := tx.Cluster()

	// These go on during a pause, so that a pause forgets nothing and leaves nothing half-way.
	phase.NoteFacts(tx)
	phase.WatchTrials(tx)
	phase.FinishChanges(tx) // before any change opens, because it frees the disruption lock

	if c.Desired.AllowsChanges() {
		phase.EmptySetsForNewClaims(tx) // first, because it changes how many nodes the later phases want
		// A rebuilt ledger is recorded before anything is decided from it, and starting over replaces all other work.
		if !c.Rebuilt() && !phase.StartOver(tx) {
			phase.RecoverMasters(tx)     // first, because almost every other check needs an elected master
			phase.ApplyTemplates(tx)     // before ScaleUp, so that an empty set starts on the new template
			phase.EndTrials(tx)          // after ApplyTemplates, because going back to a template that still runs ends at once
			phase.AutoGrow(tx)           // before ChangeVolumes and ScaleUp, which carry out what it decides
			phase.ChangeVolumes(tx)      // before ScaleUp, so that new nodes get the new claim templates
			phase.ChooseReplacements(tx) // before ScaleUp, because a replacement can need one more node
			phase.GrowMeanwhile(tx)      // after ChooseReplacements, because a node that is being drained needs no more room
			missing := phase.ScaleUp(tx) // before ScaleDown, so that new nodes arrive before old ones leave
			phase.ScaleDown(tx, missing) // before Restart, so that a leave gets the lock first
			phase.Replace(tx, missing)   // before Restart, because only an urgent replacement is open beside a roll
			phase.Demote(tx, missing)    // before Restart, which has to know who votes
			phase.Repair(tx)             // before Restart, because pods that are down use up its budget
			phase.Restart(tx)            // last of the disruptions, because it is the one that can always wait
			phase.RemoveEmptySets(tx)    // last, when no phase needs them any more
		}
	}
	phase.NoteOutcome(tx) // after all decisions, because it depends on them

	// All that remains follows from the ledger: first the writes, and then what users are told.
	derived := derive.From(c)
	phase.ResetDemotions(tx, derived.Steps) // the one exception: clearing voting exclusions undoes demotions
	steps := slices.Concat(tx.Steps(), derived.Steps)
	return newPlan(tx, steps, explain.Cluster(c, slices.Concat(tx.Holds(), derived.Holds), steps))
}

// Plan is what to do next.
type Plan struct {
	// Ledger and ClusterUUID are the state after this plan's decisions.
	Ledger      *v1.Orchestration
	ClusterUUID string
	// Decided is whether they differ from the observation's. If so, they are recorded before any step.
	Decided bool
	Steps   []model.Step
	// Upkeep is whether the steps only let disruption budgets and stamps follow a cluster that is as the spec
	// wants, as when health turns yellow. A ready cluster stays ready through that.
	Upkeep bool
	// Waits is what keeps the cluster from its spec, the most serious first.
	Waits []explain.Wait
	// MayGoSoon names the claims that work which is under way may delete. If one cannot grow, no person is called yet.
	MayGoSoon []string
	// Notices announce decisions, once each.
	Notices  []model.Notice
	Progress v1.Progress
	Rollout  v1.RolloutStatus
	// onSchedule is whether all that is left waits for a window, a soak or an approval.
	onSchedule bool
}

func newPlan(tx *model.Tx, steps []model.Step, report explain.Report) Plan {
	p := Plan{ClusterUUID: tx.Cluster().UUID(), Steps: steps, Waits: report.Waits, Notices: tx.Notices(), Progress: report.Progress,
		Rollout: report.Rollout, MayGoSoon: report.MayGoSoon, onSchedule: report.OnSchedule}
	p.Ledger, p.Decided = tx.Ledger()
	if len(p.Waits) == 0 && p.Acts() {
		p.Upkeep = !p.Decided && !slices.ContainsFunc(steps, changesCluster)
		p.Waits = explain.Applying()
	}
	return p
}

func changesCluster(step model.Step) bool {
	switch step.(type) {
	case model.WritePDBs, model.StampClaim:
		return false
	}
	return true
}

// Acts reports whether the plan writes anything.
func (p *Plan) Acts() bool { return p.Decided || len(p.Steps) > 0 }

// Settled reports whether the cluster has reached its spec.
func (p *Plan) Settled() bool { return !p.Acts() && len(p.Waits) == 0 }

// AtRest reports whether there is nothing to do, now or until a window opens, a soak ends or a person approves.
func (p *Plan) AtRest() bool { return p.Settled() || (!p.Acts() && p.onSchedule) }

// WakeAt is when the next window opens or soak ends, or zero.
func (p *Plan) WakeAt() (at time.Time) {
	for _, t := range [...]*metav1.Time{p.Rollout.NextWindow, p.Rollout.SoakEnds} {
		if t != nil && (at.IsZero() || t.Time.Before(at)) {
			at = t.Time
		}
	}
	return at
}
