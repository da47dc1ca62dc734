package elasticsearch

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/attached"
	"github.com/shardwright/shardwright/internal/backup"
	"github.com/shardwright/shardwright/internal/kube/conditions"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// This file is all that the cluster controller knows of backups, which have controllers of their own.

// checkRepositoryClaims keeps a claim that pods could not mount out of their template. The backup controller reports it.
func (p *pass) checkRepositoryClaims(ctx context.Context) error {
	if p.invalid {
		return nil
	}
	unusable, err := attached.UnusableClaims(ctx, unwatched{p}, p.es)
	p.unusableClaims = slices.Collect(maps.Keys(unusable))
	return err
}

// awaitGlobalState begins no change while a restore has yet to put the operator's cluster settings back.
func (p *pass) awaitGlobalState(ctx context.Context) error {
	restores, err := attached.OpenRestores(ctx, p.Client, p.es)
	for _, restore := range restores {
		if restore.Status.KeptSettings != "" && restore.Status.ClusterUUID == p.es.Status.ClusterUUID {
			p.specFrozen = true
			p.waits = append(p.waits, v1.Wait{Reason: v1.ReasonRestoring, Message: "the ElasticsearchRestore " + restore.Name + " is replacing the cluster settings"})
		}
	}
	return err
}

func (p *pass) observeUpgradeSnapshot(ctx context.Context, _ reader, o *model.Observation) error {
	name := backup.UpgradeSnapshotName(p.es)
	if name == "" {
		return nil
	}
	snapshot := &v1.ElasticsearchSnapshot{}
	if err := p.Client.Get(ctx, client.ObjectKey{Namespace: p.es.Namespace, Name: name}, snapshot); err != nil {
		return client.IgnoreNotFound(err)
	}
	switch {
	case backup.ServesUpgrade(p.es, snapshot, o.Now):
		o.UpgradeSnapshot = &model.UpgradeSnapshot{Succeeded: snapshot.Status.Phase == v1.RunSucceeded}
		if i := slices.IndexFunc(snapshot.Status.Waits, v1.Wait.Stalls); i >= 0 {
			o.UpgradeSnapshot.Obstacle = snapshot.Status.Waits[i].Message
		}
	case !metav1.IsControlledBy(snapshot, p.es):
		o.UpgradeSnapshot = &model.UpgradeSnapshot{Obstacle: "an ElasticsearchSnapshot that the operator did not make has its name"}
	}
	return nil
}

// describeBackups sets the condition SnapshotsHealthy from what the backup controller has reported.
func describeBackups(es *v1.Elasticsearch) {
	backups := es.Status.Snapshots
	if backups == nil {
		meta.RemoveStatusCondition(&es.Status.Conditions, v1.ConditionSnapshotsHealthy)
		return
	}
	healthy := conditions.Condition{True: true, Reason: v1.ReasonReady, Message: "every repository is verified, and no snapshot has failed"}
	if len(backups.Problems) > 0 {
		healthy = conditions.Condition{Reason: backups.Problems[0].Reason, Message: backups.Problems[0].String()}
	} else if i := slices.IndexFunc(backups.Repositories, func(r v1.RepositoryStatus) bool { return r.Wait != nil }); i >= 0 {
		healthy = conditions.Condition{Reason: v1.ReasonAwaitingRepository, Message: backups.Repositories[i].Wait.Message}
	}
	conditions.Set(&es.Status.Conditions, es.Generation, v1.ConditionSnapshotsHealthy, healthy)
}
