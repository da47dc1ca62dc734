// Package webhooks adapts the operator's rules to Kubernetes' admission API.
package webhooks

import (
	"context"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/validation"
)

// With the Equivalent policy, the API server converts other versions to v1 before it asks.
// +kubebuilder:webhook:name=validate.shardwright.io,path=/validate-shardwright-io-v1-elasticsearch,mutating=false,failurePolicy=fail,matchPolicy=Equivalent,sideEffects=None,groups=shardwright.io,resources=elasticsearches,verbs=create;update,versions=v1,admissionReviewVersions=v1

const validationPath = "/validate-shardwright-io-v1-elasticsearch"

// Options configures the webhooks.
type Options struct {
	Validation validation.Options
}

// SetupValidation registers the validating webhook with the manager's server.
func SetupValidation(mgr ctrl.Manager, opts Options) error {
	// The webhook builder would also register a converter of its own at the conversion webhook's path.
	mgr.GetWebhookServer().Register(validationPath, admission.WithValidator[*v1.Elasticsearch](mgr.GetScheme(), validator{opts.Validation}))
	return nil
}

type validator struct{ rules validation.Options }

func (v validator) ValidateCreate(ctx context.Context, es *v1.Elasticsearch) (admission.Warnings, error) {
	return v.validate(ctx, &v1.Elasticsearch{}, es)
}

func (v validator) ValidateUpdate(ctx context.Context, old, es *v1.Elasticsearch) (admission.Warnings, error) {
	if !equality.Semantic.DeepEqual(old.Spec, es.Spec) {
		return v.validate(ctx, old, es)
	}
	// Labels and finalizers stay editable on an object that no longer validates.
	if !dryRun(ctx) {
		return nil, nil
	}
	// The restart annotation has consequences of its own to preview.
	warnings, _ := v.validate(ctx, old, es)
	return warnings, nil
}

func (validator) ValidateDelete(context.Context, *v1.Elasticsearch) (admission.Warnings, error) {
	return nil, nil
}

func (v validator) validate(ctx context.Context, old, es *v1.Elasticsearch) (admission.Warnings, error) {
	// History is what the operator recorded, whatever status the request carries.
	es.Status = old.Status
	errs, warnings := validation.Validate(es, v.rules)
	if len(errs) > 0 {
		return warnings, apierrors.NewInvalid(v1.GroupVersion.WithKind("Elasticsearch").GroupKind(), es.Name, errs)
	}
	return warnings, nil
}

func dryRun(ctx context.Context) bool {
	request, err := admission.RequestFromContext(ctx)
	return err == nil && request.DryRun != nil && *request.DryRun
}
