package backups

import (
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/attached"
	"github.com/shardwright/shardwright/internal/backup"
	"github.com/shardwright/shardwright/internal/kube/owned"
)

// This file makes and deletes ElasticsearchSnapshot objects. Deleting one deletes nothing in a repository.

// keptRuns is how many of a schedule's ended runs keep their objects.
const keptRuns = 3

func (p *pass) createSnapshot(ctx context.Context, name, schedule, repository string, indices []string) error {
	snapshot := &v1.ElasticsearchSnapshot{
		ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: p.es.Namespace},
		Spec:       v1.ElasticsearchSnapshotSpec{ClusterRef: v1.ClusterRef{Name: p.es.Name}, Repository: repository, Indices: indices},
	}
	if schedule != "" {
		snapshot.Labels = map[string]string{v1.LabelSchedule: schedule}
	}
	owned.Mark(p.es, snapshot)
	return client.IgnoreAlreadyExists(p.Client.Create(ctx, snapshot))
}

func (p *pass) deleteSnapshot(ctx context.Context, snapshot *v1.ElasticsearchSnapshot) error {
	return client.IgnoreNotFound(p.Client.Delete(ctx, snapshot, client.Preconditions{UID: &snapshot.UID}))
}

// serveUpgrade asks for the snapshot that an upgrade waits for, and for another once that one is too old to count.
func (p *pass) serveUpgrade(ctx context.Context) error {
	name := backup.UpgradeSnapshotName(p.es)
	if _, wanted := attached.Waiting(p.es, v1.ReasonAwaitingSnapshot); !wanted || name == "" {
		return nil
	}
	if i := slices.IndexFunc(p.snapshots, func(s *v1.ElasticsearchSnapshot) bool { return s.Name == name }); i >= 0 {
		if existing := p.snapshots[i]; metav1.IsControlledBy(existing, p.es) && !backup.ServesUpgrade(p.es, existing, p.now) {
			return p.deleteSnapshot(ctx, existing)
		}
		return nil
	}
	return p.createSnapshot(ctx, name, "", p.es.Spec.Snapshots.BeforeUpgrade.Repository, nil)
}

// noteFailedSnapshots reports the newest failure of each schedule until it succeeds again, and that of
// the other snapshots until any does. A run that needs a person before it can begin is reported too.
func (p *pass) noteFailedSnapshots() {
	settled := map[string]bool{}
	for _, snapshot := range slices.Backward(p.snapshots) {
		schedule, phase := snapshot.Labels[v1.LabelSchedule], snapshot.Status.Phase
		stall := slices.IndexFunc(snapshot.Status.Waits, v1.Wait.Stalls)
		switch {
		case phase == v1.RunSucceeded:
			settled[schedule], settled[""] = true, true
		case stall >= 0 && !settled[schedule] && (phase == v1.RunFailed || schedule != ""):
			settled[schedule] = true
			p.note(attached.Wait(v1.ReasonSnapshotFailed, "%s", snapshot.Status.Waits[stall].Message).
				Stall("Remove the cause. This problem clears with the next successful snapshot, or when the ElasticsearchSnapshot %s is deleted", snapshot.Name))
		}
	}
}

// tidySnapshots deletes the objects of old runs, and of runs that an edit of the schedules has left behind.
func (p *pass) tidySnapshots(ctx context.Context) (err error) {
	newer := map[string]int{}
	for _, snapshot := range slices.Backward(p.snapshots) {
		schedule, phase := snapshot.Labels[v1.LabelSchedule], snapshot.Status.Phase
		if schedule == "" || !metav1.IsControlledBy(snapshot, p.es) || phase == v1.RunRunning {
			continue
		}
		current := slices.ContainsFunc(p.es.Spec.Snapshots.Schedules, func(s v1.Schedule) bool {
			return s.Name == schedule && s.Repository == snapshot.Spec.Repository
		})
		if phase.Ended() {
			newer[schedule]++
		}
		if !current || (phase.Ended() && newer[schedule] > keptRuns) {
			err = errors.Join(err, p.deleteSnapshot(ctx, snapshot))
		}
	}
	return err
}
