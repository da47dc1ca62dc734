package restore

import (
	"context"
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/attached"
	"github.com/shardwright/shardwright/internal/backup"
	"github.com/shardwright/shardwright/internal/es/esconfig"
)

// readRecord first finishes what a crash may have left half done: the global state holds another time's notes.
func (p *pass) readRecord(ctx context.Context) error {
	if err := p.putSettingsBack(ctx, nil); err != nil {
		return err
	}
	settings, err := p.session.Settings(ctx)
	if err != nil {
		return err
	}
	record := backup.ReadRecord(settings.Persistent, p.restore.Name, p.session.UUID)
	if record == nil {
		if p.restore.Status.Phase.Begun() {
			p.record = backup.NewRecord(p.restore, p.session.UUID, p.restore.Status.SnapshotName)
			return p.end(ctx, "the cluster setting in which the operator tracks it was removed while it ran, so its outcome is not known")
		}
		return nil
	}
	if record.Spec != backup.SpecDigest(&p.restore.Spec) {
		return attached.Wait(v1.ReasonNameTaken, "another restore named %s has run on this cluster, from the snapshot %s", record.Name, record.Snapshot).
			Stall("Give this one another name")
	}
	p.adopt(record)
	return nil
}

// adopt takes up a record that is stored in the cluster.
func (p *pass) adopt(record *backup.Record) {
	p.record = record
	status := &p.restore.Status
	status.Phase, status.SnapshotName, status.ClusterUUID = record.Phase, record.Snapshot, record.Cluster
	if status.StartTime == nil {
		status.StartTime = new(metav1.NewTime(p.Clock.Now()))
	}
}

// end records the outcome, which is a success if there is no failure.
func (p *pass) end(ctx context.Context, failure string) error {
	p.record.Phase, p.record.Failure = v1.RunSucceeded, failure
	if failure != "" {
		p.record.Phase = v1.RunFailed
	}
	if err := p.session.ChangeSettings(ctx, p.record.Change()); err != nil {
		return err
	}
	p.adopt(p.record)
	return p.conclude()
}

// conclude reports a record that has ended.
func (p *pass) conclude() error {
	p.restore.Status.CompletionTime = new(metav1.NewTime(p.Clock.Now()))
	if p.record.Phase == v1.RunSucceeded {
		return nil
	}
	return attached.Wait(v1.ReasonRestoreFailed, "the restore of %s has failed: %s", p.record.Snapshot, p.record.Failure).
		Stall("Remove the cause, and create a restore with another name. Give it existingIndices: Replace to overwrite what this one has left")
}

// restoreGlobalState saves the operator's own settings in the status, lets Elasticsearch replace them, and puts
// them back in one change with the record.
func (p *pass) restoreGlobalState(ctx context.Context, record *backup.Record) error {
	settings, err := p.session.Settings(ctx)
	if err != nil {
		return err
	}
	kept := p.restore.DeepCopy()
	// Braces stand for no settings, because an empty field means that none are kept.
	kept.Status.KeptSettings, kept.Status.ClusterUUID = "{}", p.session.UUID
	if steered := backup.Steered(settings.Persistent); len(steered) > 0 {
		kept.Status.KeptSettings = steered.JSON()
	}
	if err := p.Client.Status().Update(ctx, kept); err != nil {
		return err
	}
	p.restore.ResourceVersion, p.restore.Status.KeptSettings, p.restore.Status.ClusterUUID = kept.ResourceVersion, kept.Status.KeptSettings, p.session.UUID
	if err := p.session.Restore(ctx, p.restore.Spec.Repository, p.snapshot.Name, backup.GlobalStateRequest(p.version())); err != nil {
		return err
	}
	return p.putSettingsBack(ctx, record.Change())
}

// putSettingsBack does nothing unless the status holds settings.
func (p *pass) putSettingsBack(ctx context.Context, also esconfig.Changes) error {
	status := &p.restore.Status
	if status.KeptSettings == "" {
		return nil
	}
	kept, err := esconfig.Parse([]byte(status.KeptSettings))
	if err != nil {
		return err
	}
	now, err := p.session.Settings(ctx)
	if err != nil {
		return err
	}
	// With this restore's record in place, they have been put back already.
	if backup.ReadRecord(now.Persistent, p.restore.Name, p.session.UUID) == nil {
		changes := backup.PutBack(kept, now.Persistent)
		if maps.Copy(changes, also); len(changes) > 0 {
			if err := p.session.ChangeSettings(ctx, changes); err != nil {
				return err
			}
		}
	}
	status.KeptSettings = ""
	return nil
}
