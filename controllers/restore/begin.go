package restore

import (
	"cmp"
	"context"
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/attached"
	"github.com/shardwright/shardwright/internal/backup"
	"github.com/shardwright/shardwright/internal/es/esclient"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/es/esversion"
)

// findSnapshot reads the snapshot, and works out what the spec wants of it.
func (p *pass) findSnapshot(ctx context.Context) (err error) {
	spec, status := &p.restore.Spec, &p.restore.Status
	if err := attached.AwaitRepository(p.es, spec.Repository); err != nil {
		return err
	}
	switch {
	case p.record != nil:
	case cmp.Or(spec.Snapshot, v1.LatestSnapshot) != v1.LatestSnapshot:
		status.SnapshotName, status.LatestIn = spec.Snapshot, ""
	case status.LatestIn != spec.Repository:
		if status.SnapshotName, err = p.latest(ctx); err != nil {
			return err
		}
		status.LatestIn = spec.Repository
	}
	if p.snapshot, err = p.session.Snapshot(ctx, spec.Repository, status.SnapshotName); err != nil {
		return err
	}
	switch {
	case p.snapshot == nil && p.record != nil:
		return p.end(ctx, "the snapshot was deleted from the repository before the operator saw whether the restore succeeded")
	case p.snapshot == nil:
		return attached.Wait(v1.ReasonSnapshotUnusable, "the repository %q has no snapshot %s", spec.Repository, status.SnapshotName).
			Stall("Set spec.snapshot to one that \"kubectl es snapshots %s\" lists", p.es.Name)
	}
	p.targets = backup.Select(spec, p.snapshot)
	return nil
}

func (p *pass) latest(ctx context.Context) (string, error) {
	stored, err := p.session.Snapshots(ctx, p.restore.Spec.Repository)
	if err != nil {
		return "", err
	}
	for _, snapshot := range slices.Backward(stored) {
		if snapshot.State == esstate.SnapshotSucceeded {
			return snapshot.Name, nil
		}
	}
	return "", attached.Wait(v1.ReasonSnapshotUnusable, "the repository %q has no successful snapshot", p.restore.Spec.Repository).
		Stall("Check that its settings lead to where the snapshots are")
}

// version is the lowest that a node runs.
func (p *pass) version() esversion.Version {
	return esversion.Of(cmp.Or(p.es.Status.Version, p.es.Spec.Version))
}

// begin checks everything before it changes anything. It holds the cluster's lock, so that no pod is
// stopped meanwhile, and the planner does not see the settings that come with a global state.
func (p *pass) begin(ctx context.Context) error {
	if wait := backup.CheckSnapshot(&p.restore.Spec, p.snapshot, p.targets, p.version()); wait != nil {
		return &attached.WaitError{Wait: *wait}
	}
	unlock, err := p.Locks.Lock(ctx, attached.ClusterOf(p.restore))
	if err != nil {
		return err
	}
	defer unlock()
	catalog, err := p.session.Catalog(ctx)
	if err != nil {
		return err
	}
	toClose, wait := backup.CheckExisting(&p.restore.Spec, p.targets, catalog)
	if wait != nil {
		return &attached.WaitError{Wait: *wait}
	}
	if err := p.awaitTurn(ctx); err != nil {
		return err
	}
	if err := p.recordAndRequest(ctx, toClose); err != nil {
		return p.undoIfRefused(ctx, err)
	}
	return p.restoring()
}

// awaitTurn lets a new cluster gather its nodes, and a change end, unless primaries are missing: then
// the change may itself be waiting for the restore.
func (p *pass) awaitTurn(ctx context.Context) error {
	if !backup.HasDataNode(p.es) {
		return attached.Wait(v1.ReasonAwaitingNodes, "waiting for a data node to join Elasticsearch %s", p.es.Name)
	}
	if p.es.Status.Phase == v1.PhaseApplyingChanges && !rollIsResting(p.es) && p.es.Status.Health != v1.HealthRed {
		return attached.Wait(v1.ReasonAwaitingNodes, "waiting for Elasticsearch %s to finish applying its changes", p.es.Name)
	}
	running, err := p.session.Running(ctx)
	if len(running) > 0 {
		return attached.Wait(v1.ReasonSnapshotInProgress, "waiting for %s", running[0])
	}
	return cmp.Or(err, p.AwaitNoStoppingPod(ctx, p.es))
}

// rollIsResting reports whether every node is in its place while a roll waits for a window or a canary, which can take days.
func rollIsResting(es *v1.Elasticsearch) bool {
	ledger := es.Status.Orchestration
	if ledger == nil || len(ledger.Changes) > 0 {
		return false
	}
	var granted int32
	for _, set := range ledger.Sets {
		granted += set.Size
	}
	return es.Status.AvailableNodes >= granted && slices.ContainsFunc(es.Status.Waits, func(w v1.Wait) bool {
		return w.Reason == v1.ReasonAwaitingWindow || w.Reason == v1.ReasonSoaking || w.Reason == v1.ReasonAwaitingApproval
	})
}

// recordAndRequest closes before it records, so that an open target shows that the request has landed.
func (p *pass) recordAndRequest(ctx context.Context, toClose []string) (err error) {
	if err := p.session.CloseIndices(ctx, toClose); err != nil {
		return err
	}
	if p.record == nil {
		record := backup.NewRecord(p.restore, p.session.UUID, p.snapshot.Name)
		if p.restore.Spec.IncludeGlobalState {
			err = p.restoreGlobalState(ctx, record)
		} else {
			err = p.session.ChangeSettings(ctx, record.Change())
		}
		if err != nil {
			return err
		}
		p.adopt(record)
	}
	if request, needed := backup.IndicesRequest(&p.restore.Spec, p.snapshot, p.targets); needed {
		if err := p.session.Restore(ctx, p.restore.Spec.Repository, p.snapshot.Name, request); err != nil {
			return err
		}
	}
	return p.accept(ctx)
}

func (p *pass) accept(ctx context.Context) error {
	p.record.Accepted = true
	return p.session.ChangeSettings(ctx, p.record.Change())
}

// undoIfRefused ends a restore that Elasticsearch will not take.
func (p *pass) undoIfRefused(ctx context.Context, cause error) error {
	refusal, ok := esclient.AsRefusal(cause)
	if !ok {
		return cause
	}
	running, catalog, err := p.look(ctx)
	if err != nil {
		return err
	}
	// An earlier request, whose answer was lost, may be the reason.
	if p.record != nil && (p.record.Accepted || backup.Landed(p.snapshot, p.targets, catalog, running)) {
		return p.restoring()
	}
	if err := p.putSettingsBack(ctx, nil); err != nil {
		return err
	}
	// The refusal is recorded first, because an index that has been opened again looks like a restored one.
	p.record = cmp.Or(p.record, backup.NewRecord(p.restore, p.session.UUID, p.snapshot.Name))
	p.record.Failure = refusal.Reason
	if err := p.session.ChangeSettings(ctx, p.record.Change()); err != nil {
		return err
	}
	return p.reopen(ctx, catalog)
}

// reopen opens the indices that were closed for a refused restore, and ends it.
func (p *pass) reopen(ctx context.Context, catalog *esstate.Catalog) error {
	closed := slices.DeleteFunc(slices.Clone(p.targets.Indices), func(name string) bool {
		index, exists := catalog.Indices[name]
		return !exists || index.Open
	})
	if err := p.session.OpenIndices(ctx, closed); err != nil {
		return err
	}
	return p.end(ctx, p.record.Failure)
}
