package elasticsearch

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/kube/owned"
	"github.com/shardwright/shardwright/internal/observed"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// Claims have no owner, so that the garbage collector can never take them. Under the one policy that
// deletes them with the cluster, a finalizer does.

func (p *pass) deletesClaims() bool {
	return p.es.Spec.VolumeClaimDeletePolicy == v1.DeleteOnScaledownAndClusterDeletion
}

func (p *pass) reconcileFinalizer(ctx context.Context) error {
	return p.setFinalizer(ctx, p.deletesClaims())
}

func (p *pass) setFinalizer(ctx context.Context, wanted bool) error {
	if controllerutil.ContainsFinalizer(p.es, v1.FinalizerDeleteClaims) == wanted {
		return nil
	}
	before := p.es.DeepCopy()
	if wanted {
		controllerutil.AddFinalizer(p.es, v1.FinalizerDeleteClaims)
	} else {
		controllerutil.RemoveFinalizer(p.es, v1.FinalizerDeleteClaims)
	}
	if err := p.Client.Patch(ctx, p.es, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("updating the finalizers: %w", err)
	}
	return nil
}

func (p *pass) finalize(ctx context.Context) error {
	if !controllerutil.ContainsFinalizer(p.es, v1.FinalizerDeleteClaims) {
		return nil
	}
	// Without a ledger, any claims are from an earlier cluster that this one never took up.
	if p.deletesClaims() && p.es.Status.Orchestration != nil {
		if err := p.deleteClaims(ctx); err != nil {
			return err
		}
	}
	return p.setFinalizer(ctx, false)
}

func (p *pass) deleteClaims(ctx context.Context) error {
	from := p.reader(true)
	p.specFrozen = true // The spec of a deleted cluster no longer counts, and need not be valid.
	var o model.Observation
	var list corev1.PersistentVolumeClaimList
	if err := p.observeNodeSets(ctx, from, &o); err != nil {
		return err
	}
	if err := from.list(ctx, &list); err != nil {
		return err
	}
	if err := p.confirmUnchanged(ctx, from, nil); err != nil {
		return err
	}
	if p.orphaning() {
		return nil
	}
	for i := range list.Items {
		claim := &list.Items[i]
		if ownsClaim(&p.es.Status, claim) && claim.DeletionTimestamp == nil {
			if err := p.deleteObserved(ctx, claim); err != nil {
				return err
			}
		}
	}
	return nil
}

// ownsClaim reports whether a claim that has the cluster's label is the cluster's own. A claim without a stamp
// is, if its set is in the ledger. A cluster that never formed has stamped nothing, so it takes all such claims.
func ownsClaim(status *v1.ElasticsearchStatus, claim *corev1.PersistentVolumeClaim) bool {
	read := model.Claim{Stamp: observed.Stamp(claim), Labelled: status.Orchestration.Set(claim.Labels[v1.LabelNodeSet]) != nil}
	neverFormed := status.ClusterUUID == ""
	return read.BelongsTo(status.ClusterUUID, neverFormed)
}

// orphaning reports whether the Elasticsearch was deleted so as to leave its nodes running. The garbage
// collector removes its own finalizer once it has taken the owner off everything.
func (p *pass) orphaning() bool {
	if controllerutil.ContainsFinalizer(p.es, metav1.FinalizerOrphanDependents) {
		return true
	}
	// StatefulSets would not tell: a foreground deletion takes the Elasticsearch off those, as they have a second owner.
	for _, set := range p.seen.nodeSets {
		if !owned.By(p.es, set) {
			return true
		}
	}
	return false
}
