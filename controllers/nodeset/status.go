package nodeset

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/kube/conditions"
	"github.com/shardwright/shardwright/internal/render"
)

const (
	maxWaits = 10
	// maxMessage bounds what Kubernetes wrote, which can quote a whole template.
	maxMessage = 1024
)

// report writes the status if it has changed. applied is whether the StatefulSet carries out the grant.
func (p *pass) report(ctx context.Context, applied bool) error {
	spec := &p.set.Spec
	status := v1.NodeSetStatus{
		ObservedGeneration: p.set.Generation,
		Selector:           labels.Set(render.SetLabels(spec.Cluster, spec.Set)).String(),
		Waits:              conditions.Limit(p.waits, maxWaits, maxMessage),
		Conditions:         slices.Clone(p.set.Status.Conditions),
	}
	for i := range p.pods {
		pod := &p.pods[i]
		status.Replicas++
		if ready(pod) {
			status.ReadyReplicas++
		}
		if pod.Labels[v1.LabelRevision] == spec.Grant.Revision {
			status.UpdatedReplicas++
		}
	}
	summarize(&status, applied, spec.Grant.Size).Write(&status.Conditions, status.ObservedGeneration)

	if equality.Semantic.DeepEqual(status, p.set.Status) {
		return nil
	}
	p.set.Status = status
	if err := p.Client.Status().Update(ctx, p.set); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("writing the status of NodeSet %s: %w", p.set.Name, err)
	}
	return nil
}

func summarize(status *v1.NodeSetStatus, applied bool, size int32) conditions.Summary {
	if len(status.Waits) > 0 {
		return conditions.FromWaits(status.Waits)
	}
	message := fmt.Sprintf("the set should run %d pods now; %d exist, %d are ready and %d are up to date",
		size, status.Replicas, status.ReadyReplicas, status.UpdatedReplicas)
	if applied && status.Replicas == size && status.ReadyReplicas == size && status.UpdatedReplicas == size {
		return conditions.Ready(message)
	}
	return conditions.Reconciling(v1.ReasonApplying, message)
}

func ready(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}
