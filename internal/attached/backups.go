package attached

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/backup"
)

// This file has what the controllers of backups, snapshots and restores share with each other, and with the cluster's.

// AwaitRepository returns nil once the nodes have been seen to reach a repository as the spec now describes it.
func AwaitRepository(es *v1.Elasticsearch, name string) error {
	spec, status := es.Spec.Snapshots.Repository(name), es.Status.Snapshots.Repository(name)
	switch {
	case spec == nil:
		return Wait(v1.ReasonAwaitingRepository, "Elasticsearch %s has no repository %q", es.Name, name).
			Stall("Add it to the cluster's spec.snapshots.repositories, or name one that is there")
	case status != nil && status.Verified == backup.Fingerprint(spec):
		return nil
	case status != nil && status.Wait != nil:
		return &WaitError{v1.Wait{Reason: v1.ReasonAwaitingRepository, Message: status.Wait.Message, Remedy: status.Wait.Remedy}}
	}
	return Wait(v1.ReasonAwaitingRepository, "waiting for the repository %q to be registered and verified", name)
}

// AwaitNoStoppingPod returns nil unless a member is about to leave. It asks the API server, and the
// caller holds the cluster's lock, so the operator has stopped no pod that this does not see.
func (e Env) AwaitNoStoppingPod(ctx context.Context, es *v1.Elasticsearch) error {
	members, err := Members(ctx, e.Live, es)
	for _, pod := range members {
		if pod.DeletionTimestamp != nil {
			return Wait(v1.ReasonRestarting, "waiting for pod %s to finish stopping, because a snapshot or restore that began now could fail on its shards", pod.Name)
		}
	}
	return err
}

// UnusableClaims says, by claim, why the claim of a repository cannot be mounted. It asks the API server only
// about those that no node set has been given, so a claim that is in use is never taken away from the pods.
func UnusableClaims(ctx context.Context, live client.Reader, es *v1.Elasticsearch) (map[string]v1.Wait, error) {
	unusable := map[string]v1.Wait{}
	for _, name := range es.Spec.Snapshots.Claims() {
		if backup.EverGranted(es, name) {
			continue
		}
		claim := &corev1.PersistentVolumeClaim{}
		if err := live.Get(ctx, client.ObjectKey{Namespace: es.Namespace, Name: name}, claim); apierrors.IsNotFound(err) {
			claim = nil
		} else if err != nil {
			return nil, fmt.Errorf("reading the claim %s: %w", name, err)
		}
		if wait := backup.CheckClaim(name, claim); wait != nil {
			unusable[name] = *wait
		}
	}
	return unusable, nil
}

// OpenRestores lists the restores that have not ended on a cluster.
func OpenRestores(ctx context.Context, cache client.Reader, es *v1.Elasticsearch) ([]*v1.ElasticsearchRestore, error) {
	restores, err := List[*v1.ElasticsearchRestore](ctx, cache, &v1.ElasticsearchRestoreList{}, client.ObjectKeyFromObject(es))
	return slices.DeleteFunc(restores, func(r *v1.ElasticsearchRestore) bool { return r.EndedOn(es.Status.ClusterUUID) }), err
}
