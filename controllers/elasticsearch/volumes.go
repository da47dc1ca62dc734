package elasticsearch

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/observed"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

// +kubebuilder:rbac:groups="",resources=persistentvolumes,verbs=get
// +kubebuilder:rbac:groups="",resources=nodes,verbs=list
// +kubebuilder:rbac:groups=storage.k8s.io,resources=storageclasses,verbs=list

// findDefaultClass tells the planner which class a changed claim template stands for if it names none.
func (p *pass) findDefaultClass(ctx context.Context, _ reader, o *model.Observation) error {
	if !slices.ContainsFunc(o.Desired.Sets, func(set desired.Set) bool {
		granted := o.Ledger.Set(set.Name)
		return granted != nil && !v1.SameClaims(granted.Claims, set.Claims)
	}) {
		return nil
	}
	var classes storagev1.StorageClassList
	if err := (unwatched{p}).List(ctx, &classes); err != nil {
		return fmt.Errorf("reading the storage classes: %w", err)
	}
	o.DefaultClass = observed.DefaultClass(classes.Items)
	return nil
}

// findTies says where the volumes are of the pods that cannot be scheduled, and whether they still exist. That is rare,
// so it asks the API server. A question that fails leaves the claim as it is: only an answer can show that a volume is lost.
func (p *pass) findTies(ctx context.Context, _ reader, o *model.Observation) error {
	for _, pod := range o.Pods {
		if pod.Problem == nil || pod.Problem.Reason != v1.ReasonUnschedulable {
			continue
		}
		for i := range o.Claims {
			claim := p.seen.claims[o.Claims[i].Name]
			if o.Claims[i].Node != pod.Name || claim.Status.Phase != corev1.ClaimBound {
				continue
			}
			if tie, err := p.tieOf(ctx, claim); err != nil {
				log.FromContext(ctx).Error(err, "Could not find out where a volume is", "claim", claim.Name)
			} else {
				o.Claims[i].Tie = tie
			}
		}
	}
	return nil
}

func (p *pass) tieOf(ctx context.Context, claim *corev1.PersistentVolumeClaim) (model.Tie, error) {
	var volume corev1.PersistentVolume
	if err := (unwatched{p}).Get(ctx, client.ObjectKey{Name: claim.Spec.VolumeName}, &volume); err != nil {
		return model.Tie{Lost: apierrors.IsNotFound(err)}, client.IgnoreNotFound(err)
	}
	place, host := observed.Place(&volume)
	if host == nil {
		return model.Tie{Place: place}, nil
	}
	exists, err := p.hostExists(ctx, *host)
	return model.Tie{Place: place, Lost: !exists}, err
}

// hostExists also looks for a node of that name, because a storage driver's label can be missing while the driver starts.
func (p *pass) hostExists(ctx context.Context, host observed.Host) (bool, error) {
	ways := []client.ListOption{client.MatchingFields{"metadata.name": host.Value}}
	if host.Label != "" {
		ways = slices.Insert(ways, 0, client.ListOption(client.MatchingLabels{host.Label: host.Value}))
	}
	for _, way := range ways {
		nodes := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "NodeList"}}
		if err := (unwatched{p}).List(ctx, nodes, way); err != nil {
			return false, fmt.Errorf("looking for the host %s: %w", host.Value, err)
		}
		if len(nodes.Items) > 0 {
			return true, nil
		}
	}
	return false, nil
}
