package elasticsearch

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/shardwright/shardwright/internal/kube/owned"
	"github.com/shardwright/shardwright/internal/render"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

// annotationNodeFiles makes a kubelet refresh the node Secret at once, and not a minute or two later.
const annotationNodeFiles = "shardwright.io/node-files"

// reconcileSupportingObjects writes the objects on which no decision of the planner depends: the HTTP Service,
// the user's own PDB, and the annotation that makes kubelets refresh the mounted files.
func (p *pass) reconcileSupportingObjects(ctx context.Context) {
	ledger := p.es.Status.Orchestration
	if ledger == nil {
		return
	}
	for _, pod := range p.seen.pods {
		p.noteError(ctx, p.refreshFiles(ctx, pod))
	}
	if p.invalid {
		return
	}
	p.reconcileHTTPService(ctx, desired.ClientsAvoidMasters(ledger))
	p.noteError(ctx, p.reconcileUserPDB(ctx))
	// The planner writes the discovery ConfigMap only when its content is wrong. One that an earlier
	// Elasticsearch left with the right content still needs its new owner.
	if d := p.seen.discovery; d != nil && !owned.By(p.es, d) && owned.Check(p.es, d) == nil {
		p.noteError(ctx, p.Update(ctx, p.es, d, render.Discovery(p.es, render.ReadDiscovery(d))))
	}
}

func (p *pass) refreshFiles(ctx context.Context, pod *corev1.Pod) error {
	if pod.Annotations[annotationNodeFiles] == p.access.Mounted || pod.Status.Phase != corev1.PodRunning || pod.DeletionTimestamp != nil {
		return nil
	}
	patch := fmt.Appendf(nil, `{"metadata":{"uid":%q,"annotations":{%q:%q}}}`, pod.UID, annotationNodeFiles, p.access.Mounted)
	err := p.Client.Patch(ctx, &corev1.Pod{ObjectMeta: p.meta(pod.Name)}, client.RawPatch(types.MergePatchType, patch))
	if apierrors.IsNotFound(err) || apierrors.IsInvalid(err) { // the pod is gone, or is another by now
		return nil
	}
	return err
}
