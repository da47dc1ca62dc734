package elasticsearch

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/kube/clip"
	"github.com/shardwright/shardwright/internal/kube/esobject"
	"github.com/shardwright/shardwright/internal/orchestrate"
	"github.com/shardwright/shardwright/internal/plan/explain"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// report is the one place where the status, apart from the ledger, is written.
func (p *pass) report(ctx context.Context, outcome *orchestrate.Outcome) error {
	for _, notice := range outcome.Plan.Notices {
		p.announce(ctx, p.es, notice)
	}
	status := &p.es.Status
	if status.Orchestration == nil {
		status.ClusterUUID = "" // It was read from the claims for this pass, and the planner has not yet accepted it.
	}
	before := *status
	before.Conditions = slices.Clone(status.Conditions)

	status.SecureSettings = p.access.SecureSettings
	p.describe(outcome)
	if equality.Semantic.DeepEqual(&before, status) {
		return nil
	}
	if err := p.saveStatus(ctx); err != nil {
		return err
	}
	for _, notice := range transitions(&before, &p.es.Status) {
		p.announce(ctx, p.es, notice)
	}
	return nil
}

// describe brings the status in memory up to date with a pass. The phase comes last, because it sums up the rest.
func (p *pass) describe(outcome *orchestrate.Outcome) {
	status := &p.es.Status
	describeMembers(status, outcome.Observation)
	describePods(status, outcome.Observation)
	describeShards(p.es, outcome)
	diskWaits := describeDisks(p.es, outcome)
	describeAwareness(p.es, outcome.Observation)
	describeSpread(p.es, outcome.Observation)
	describeBackups(p.es)
	waits := p.session.timers.Finalize(p.allWaits(outcome), status.Waits, outcome.Observation.Now)
	setPhaseAndConditions(p.es, append(waits, diskWaits...), outcome)
}

// allWaits puts the controller's own waits before the planner's.
func (p *pass) allWaits(outcome *orchestrate.Outcome) (waits []explain.Wait) {
	for _, w := range p.waits {
		waits = append(waits, explain.Wait{Wait: w})
	}
	if p.es.Status.Phase == v1.PhaseReady && outcome.Plan.Upkeep {
		return waits
	}
	return append(waits, outcome.Plan.Waits...)
}

func (p *pass) saveStatus(ctx context.Context) error {
	replaced := p.es.ResourceVersion
	if err := esobject.UpdateStatus(ctx, p.Client, p.es); err != nil {
		return fmt.Errorf("%w: %w", errStatusNotSaved, err)
	}
	if p.es.ResourceVersion != replaced {
		p.session.replaced, p.session.changedAt = append(p.session.replaced, replaced), time.Now()
	}
	return nil
}

// transitions turns changes of the conditions into events.
func transitions(before, now *v1.ElasticsearchStatus) (notices []model.Notice) {
	if now.Phase == v1.PhaseReady && before.Phase != v1.PhaseReady {
		notices = append(notices, model.Notice{Reason: v1.ReasonReady, Message: meta.FindStatusCondition(now.Conditions, v1.ConditionReady).Message})
	}
	for _, w := range now.Waits {
		if w.Stalls() && !slices.ContainsFunc(before.Waits, func(old v1.Wait) bool { return old.Stalls() && old.Reason == w.Reason }) {
			notices = append(notices, model.Notice{Warning: true, Reason: w.Reason, Message: w.String()})
			break
		}
	}
	for _, alarm := range newAlarms(before, now) {
		if !slices.ContainsFunc(notices, func(stall model.Notice) bool { return stall.Reason == alarm.Reason }) {
			notices = append(notices, alarm)
		}
	}
	return notices
}

// maxEventNote is a little under the API server's limit.
const maxEventNote = 1000

func (p *pass) announce(ctx context.Context, about client.Object, notice model.Notice) {
	kind := corev1.EventTypeNormal
	if notice.Warning {
		kind = corev1.EventTypeWarning
	}
	log.FromContext(ctx).Info(notice.Message, "reason", notice.Reason)
	p.events.Eventf(about, nil, kind, notice.Reason, "Reconcile", "%s", clip.To(maxEventNote, notice.Message))
}
