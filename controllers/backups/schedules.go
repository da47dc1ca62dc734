package backups

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/attached"
	"github.com/shardwright/shardwright/internal/backup"
	"github.com/shardwright/shardwright/internal/es/esclient"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/kube/digest"
	"github.com/shardwright/shardwright/internal/spec/schedule"
)

// deletionsPerPass bounds the requests of one pass, so that a long backlog delays no scheduled run for long.
const deletionsPerPass = 10

// runSchedules does nothing in the repositories while a restore is under way: a snapshot would hold half of
// the data, and retention could delete the one that is being read.
func (p *pass) runSchedules(ctx context.Context) error {
	restores, err := attached.OpenRestores(ctx, p.Client, p.es)
	if err != nil {
		return err
	}
	restoring := slices.ContainsFunc(restores, func(r *v1.ElasticsearchRestore) bool { return !slices.ContainsFunc(r.Status.Waits, v1.Wait.Stalls) })

	var statuses []v1.ScheduleStatus
	for i := range p.es.Spec.Snapshots.Schedules {
		spec := &p.es.Spec.Snapshots.Schedules[i]
		status := v1.ScheduleStatus{Name: spec.Name, Since: metav1.NewTime(p.now)}
		if i := slices.IndexFunc(p.status.Schedules, func(s v1.ScheduleStatus) bool { return s.Name == spec.Name }); i >= 0 {
			status = p.status.Schedules[i]
		}
		zone, _ := schedule.ParseZone(spec.TimeZone) // Validation has read both.
		cron, _ := schedule.ParseCron(spec.Schedule, zone)
		if busy := p.readRuns(spec, &status); !busy && !restoring && p.es.Status.ClusterUUID != "" {
			if p.usable(spec.Repository) {
				p.note(p.prune(ctx, spec, &status, restores))
			}
			// A run is made even if it cannot begin yet, so that it says why.
			p.note(p.beginRun(ctx, spec, &status, cron))
		}
		covered := status.Since.Time
		if status.LastSuccess != nil {
			covered = status.LastSuccess.Time.Time
		}
		status.NextRun, status.NextSuccessDue = new(metav1.NewTime(cron.Next(p.now))), new(metav1.NewTime(cron.Next(covered)))
		statuses = append(statuses, status)
	}
	p.status.Schedules = statuses
	return nil
}

// readRuns brings a status up to date with the schedule's objects, and reports whether one is unfinished.
func (p *pass) readRuns(spec *v1.Schedule, status *v1.ScheduleStatus) (busy bool) {
	series := backup.SeriesOf(p.es, spec.Name)
	for _, run := range p.snapshots {
		slot, ours := series.Slot(run.Name)
		if !ours {
			continue
		}
		busy = busy || (!run.Status.Phase.Ended() && run.Spec.Repository == spec.Repository)
		noteRun(status, slot)
		if run.Status.Phase == v1.RunSucceeded && run.Status.StartTime != nil {
			noteSuccess(status, run.Status.SnapshotName, run.Status.StartTime.Time)
		}
	}
	return busy
}

func noteRun(status *v1.ScheduleStatus, slot time.Time) {
	if status.LastRun == nil || slot.After(status.LastRun.Time) {
		status.LastRun = new(metav1.NewTime(slot))
	}
}

func noteSuccess(status *v1.ScheduleStatus, name string, at time.Time) {
	if last := status.LastSuccess; last == nil || (last.SnapshotName != name && at.After(last.Time.Time)) {
		status.LastSuccess = &v1.SnapshotSuccess{SnapshotName: name, Time: metav1.NewTime(at)}
	}
}

// beginRun makes up for any number of missed times with one run. The time is in the run's name, so no time runs twice.
func (p *pass) beginRun(ctx context.Context, spec *v1.Schedule, status *v1.ScheduleStatus, cron schedule.Cron) error {
	since := status.Since
	if status.LastRun != nil {
		since = *status.LastRun
	}
	slot := cron.Last(since.Time, p.now)
	if slot.IsZero() {
		return nil
	}
	err := p.createSnapshot(ctx, backup.SeriesOf(p.es, spec.Name).Name(slot), spec.Name, spec.Repository, spec.Indices)
	if err == nil {
		noteRun(status, slot)
	}
	return err
}

// pruneKey changes whenever there may be something new to delete.
func (p *pass) pruneKey(spec *v1.Schedule, status *v1.ScheduleStatus) string {
	retention, _ := json.Marshal(spec.Retention) // Strings and numbers cannot fail to encode.
	var success string
	if status.LastSuccess != nil {
		success = status.LastSuccess.SnapshotName
	}
	return digest.Of(p.es.Status.ClusterUUID, spec.Repository, string(retention), success)
}

// prune lists the schedule's snapshots once after each success, and when it first sees the schedule, which
// also finds the last success after a lost status. It spares what a stalled restore has chosen.
func (p *pass) prune(ctx context.Context, spec *v1.Schedule, status *v1.ScheduleStatus, restores []*v1.ElasticsearchRestore) error {
	if status.Pruned == p.pruneKey(spec, status) {
		return nil
	}
	series := backup.SeriesOf(p.es, spec.Name)
	stored, err := p.session.SnapshotNames(ctx, spec.Repository, series.Prefix)
	for _, snapshot := range stored {
		if slot, ours := series.Slot(snapshot.Name); ours && snapshot.State == esstate.SnapshotSucceeded {
			noteRun(status, slot)
			noteSuccess(status, snapshot.Name, slot)
		}
	}
	expired := slices.DeleteFunc(series.Expired(stored, spec.Retention, p.now), func(name string) bool {
		return slices.ContainsFunc(restores, func(r *v1.ElasticsearchRestore) bool { return r.Status.SnapshotName == name })
	})
	for requests := 0; err == nil && len(expired) > 0; requests++ {
		if requests == deletionsPerPass {
			return attached.Wait(v1.ReasonSnapshotInProgress, "the schedule %q has %d more snapshots to delete", spec.Name, len(expired))
		}
		var deleted int
		deleted, err = p.session.DeleteSnapshots(ctx, spec.Repository, expired)
		expired = expired[deleted:]
	}
	// A snapshot that is missing was deleted by an earlier request, whose answer came too late.
	if refusal, ok := esclient.AsRefusal(err); ok && refusal.Kind != "snapshot_missing_exception" {
		return attached.Wait(v1.ReasonRetentionFailed, "the old snapshots of the schedule %q could not be deleted: %s", spec.Name, refusal.Reason).
			Stall("Check that the nodes may list and delete in the repository %q. The operator tries again", spec.Repository)
	} else if ok {
		return attached.Wait(v1.ReasonSnapshotInProgress, "an old snapshot of the schedule %q had been deleted already, so the operator looks again for those to delete", spec.Name)
	}
	if err == nil {
		status.Pruned = p.pruneKey(spec, status)
	}
	return err
}
