package webhooks

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan"
)

const (
	planPrefix = "plan: "
	// readTimeout leaves most of the ten seconds that the API server gives a webhook.
	readTimeout = 3 * time.Second
)

// wantsPreview is true for a dry run on a cluster that the operator has taken up.
func wantsPreview(ctx context.Context, old *v1.Elasticsearch) bool {
	request, err := admission.RequestFromContext(ctx)
	return err == nil && request.DryRun != nil && *request.DryRun && old.Status.Orchestration != nil
}

// preview words the consequences of a valid spec as warnings. Whatever goes wrong, it never fails admission.
func (v validator) preview(ctx context.Context, old, es *v1.Elasticsearch) (warnings []string) {
	defer func() {
		if cause := recover(); cause != nil {
			log.FromContext(ctx).Error(fmt.Errorf("%v", cause), "The preview panicked", "stack", string(debug.Stack()))
			warnings = []string{planPrefix + "not available: see the operator's log"}
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	var sets v1.NodeSetList
	if err := v.live.List(ctx, &sets, client.InNamespace(es.Namespace), client.MatchingLabels{v1.LabelCluster: es.Name}); err != nil {
		return []string{planPrefix + "not available: reading the NodeSets: " + err.Error()}
	}
	forecast, err := plan.Preview(es, sets.Items, !equality.Semantic.DeepEqual(old.Spec.SecureSettings, es.Spec.SecureSettings))
	if err != nil {
		return []string{planPrefix + "not available: " + err.Error()}
	}
	for _, line := range forecast.Summary() {
		warnings = append(warnings, planPrefix+line)
	}
	return warnings
}
