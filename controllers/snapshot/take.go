package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/attached"
	"github.com/shardwright/shardwright/internal/backup"
	"github.com/shardwright/shardwright/internal/es/esclient"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/security/credentials"
	"github.com/shardwright/shardwright/internal/spec/validation"
)

// redPatience is how long a snapshot waits for missing primaries that no change of the operator's explains.
const redPatience = 5 * time.Minute

// pass is one reconciliation. Its methods return what the snapshot waits for, or nil once it has succeeded.
type pass struct {
	attached.Env
	snapshot *v1.ElasticsearchSnapshot
	es       *v1.Elasticsearch
	session  *esclient.Session
}

func (p *pass) advance(ctx context.Context) (err error) {
	status := &p.snapshot.Status
	status.Phase, status.SnapshotName = cmp.Or(status.Phase, v1.RunPending), backup.SnapshotName(p.snapshot)
	if err := attached.Invalid(validation.Attached(p.snapshot)); err != nil {
		return err
	}
	if p.es, err = p.Cluster(ctx, attached.ClusterOf(p.snapshot)); err != nil {
		return err
	}
	if err := p.checkRepository(); err != nil {
		return err
	}
	session, hangUp, err := p.Connect(ctx, p.es, credentials.Backups)
	if err != nil {
		return err
	}
	defer hangUp()
	p.session = session

	stored, err := session.Snapshot(ctx, p.snapshot.Spec.Repository, status.SnapshotName)
	switch {
	case err != nil && status.Phase.Begun():
		return err
	case err != nil:
		return p.failIfRefused(err)
	case stored != nil:
		return p.follow(ctx, stored)
	case status.Phase.Begun():
		return p.fail("it was deleted or aborted, and the repository has no record of it")
	}
	return p.begin(ctx)
}

func (p *pass) checkRepository() error {
	name := p.snapshot.Spec.Repository
	repository := p.es.Spec.Snapshots.Repository(name)
	switch begun := p.snapshot.Status.Phase.Begun(); {
	case begun && repository == nil && p.es.Status.Snapshots.Repository(name) == nil:
		return p.fail("its repository was removed before the operator saw whether it succeeded")
	case begun:
		return nil
	case repository != nil && repository.ReadOnly:
		return attached.Wait(v1.ReasonAwaitingRepository, "the repository %q is read-only", name).Stall("Name one that this cluster writes to")
	}
	return attached.AwaitRepository(p.es, name)
}

// begin holds the cluster's lock, so that no pod is stopped between the checks and the request.
func (p *pass) begin(ctx context.Context) error {
	unlock, err := p.Locks.Lock(ctx, attached.ClusterOf(p.snapshot))
	if err != nil {
		return err
	}
	defer unlock()
	if err := p.awaitTurn(ctx); err != nil {
		return err
	}
	repository, name := p.snapshot.Spec.Repository, p.snapshot.Status.SnapshotName
	if refused := p.session.TakeSnapshot(ctx, repository, name, backup.SplitIndices(p.snapshot.Spec.Indices)); refused != nil {
		// An earlier request, whose answer was lost, may have taken the name.
		stored, err := p.session.Snapshot(ctx, repository, name)
		if stored != nil {
			return p.follow(ctx, stored)
		}
		// Before 7.9 a cluster takes one snapshot at a time.
		if _, final := esclient.AsRefusal(refused); !final {
			if running, _ := p.session.Running(ctx); len(running) > 0 {
				return attached.Wait(v1.ReasonSnapshotInProgress, "waiting for %s", running[0])
			}
		}
		return p.failIfRefused(cmp.Or(err, refused))
	}
	p.markBegun(p.Clock.Now())
	return p.copying()
}

// awaitTurn lets a restart that has waited for another snapshot go first, and lets it bring its primaries back.
func (p *pass) awaitTurn(ctx context.Context) error {
	if wait, found := attached.Waiting(p.es, v1.ReasonSnapshotInProgress); found && !wait.Stalls() {
		return attached.Wait(v1.ReasonSnapshotInProgress, "the snapshot waits for a change to the cluster that was waiting first: %s", wait.Message)
	}
	if err := cmp.Or(p.awaitChoices(ctx), p.AwaitNoStoppingPod(ctx, p.es)); err != nil {
		return err
	}
	health, err := p.session.Health(ctx)
	ledger := p.es.Status.Orchestration
	changing := ledger != nil && len(ledger.Changes) > 0 && p.es.Status.Phase == v1.PhaseApplyingChanges
	if health == v1.HealthRed && (changing || p.Clock.Since(p.snapshot.CreationTimestamp.Time) < redPatience) {
		return attached.Wait(v1.ReasonHealthRed, "waiting for every primary shard to be assigned")
	}
	return err
}

// awaitChoices keeps a snapshot of a cluster that is still empty from becoming the latest for the restore that is to fill it.
func (p *pass) awaitChoices(ctx context.Context) error {
	restores, err := attached.OpenRestores(ctx, p.Client, p.es)
	for _, restore := range restores {
		stuck := slices.ContainsFunc(restore.Status.Waits, func(w v1.Wait) bool { return w.Stalls() && w.Reason != v1.ReasonAwaitingRepository })
		if restore.Spec.Repository == p.snapshot.Spec.Repository && restore.Status.SnapshotName == "" && !stuck {
			return attached.Wait(v1.ReasonRestoring, "waiting for the ElasticsearchRestore %s to choose its snapshot", restore.Name)
		}
	}
	return err
}

func (p *pass) follow(ctx context.Context, stored *esstate.StoredSnapshot) error {
	status := &p.snapshot.Status
	p.markBegun(cmp.Or(stored.Start, p.Clock.Now()))
	if stored.State == esstate.SnapshotRunning {
		progress, err := p.session.SnapshotProgress(ctx, p.snapshot.Spec.Repository, stored.Name)
		status.Progress = cmp.Or(progress, status.Progress)
		return cmp.Or(err, p.copying())
	}
	status.Progress = cmp.Or(status.Progress, &v1.CopyProgress{})
	status.Progress.DoneShards, status.Progress.TotalShards = stored.Shards-stored.FailedShards, stored.Shards
	if stored.State != esstate.SnapshotSucceeded {
		return p.fail(fmt.Sprintf("it is %s, with %d of %d shards: %s", stored.State, status.Progress.DoneShards, stored.Shards, stored.Failure))
	}
	status.Progress.DoneBytes = status.Progress.TotalBytes
	status.Phase, status.CompletionTime = v1.RunSucceeded, new(metav1.NewTime(cmp.Or(stored.End, p.Clock.Now())))
	return nil
}

func (p *pass) markBegun(at time.Time) {
	if status := &p.snapshot.Status; !status.Phase.Begun() {
		status.Phase, status.ClusterUUID, status.StartTime = v1.RunRunning, p.session.UUID, new(metav1.NewTime(at))
	}
}

func (p *pass) copying() error {
	return attached.Wait(v1.ReasonSnapshotInProgress, "copying the snapshot %s%s", p.snapshot.Status.SnapshotName, backup.DescribeProgress(p.snapshot.Status.Progress))
}

// failIfRefused passes over a missing registration, which the backup controller makes again.
func (p *pass) failIfRefused(err error) error {
	if refusal, ok := esclient.AsRefusal(err); ok && refusal.Kind != "repository_missing_exception" {
		return p.fail(refusal.Reason)
	}
	return err
}

func (p *pass) fail(why string) error {
	status := &p.snapshot.Status
	status.Phase, status.CompletionTime = v1.RunFailed, new(metav1.NewTime(p.Clock.Now()))
	return attached.Wait(v1.ReasonSnapshotFailed, "the snapshot %s has failed: %s", status.SnapshotName, why).
		Stall("Remove the cause, and take another snapshot")
}
