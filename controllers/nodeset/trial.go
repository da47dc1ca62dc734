package nodeset

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/render"
)

// forPods is the NodeSet with the one template from which pods are to be made just now. While a template is
// on trial, that is mostly the last good one.
func forPods(set *v1.NodeSet) *v1.NodeSet {
	shallow := *set
	shallow.Spec.Grant = set.Spec.Grant.ForPods()
	return &shallow
}

// checkTemplateOnTrial asks the API server whether it would accept a template that the StatefulSet does not
// have yet. So a refusal is reported at once, and not when a window has opened and a restart is prepared.
func (p *pass) checkTemplateOnTrial(ctx context.Context) error {
	revision := p.set.Spec.Grant.Revision
	if revision == p.memo.revision || revision == p.memo.accepted {
		return nil
	}
	sts, err := render.StatefulSet(p.set, p.platform())
	if err != nil {
		return &refusal{err}
	}
	// Validation comes before the check of the name.
	switch err := client.IgnoreAlreadyExists(p.Client.Create(ctx, sts, client.DryRunAll)); {
	case apierrors.IsInvalid(err):
		p.memo.statefulSetRefused = true
		return &refusal{err}
	case err != nil:
		return fmt.Errorf("checking the new template of StatefulSet %s: %w", sts.Name, err)
	}
	p.memo.accepted = revision
	return nil
}
