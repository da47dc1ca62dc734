package elasticsearch

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/orchestrate"
	"github.com/shardwright/shardwright/internal/plan/model"
)

var errStatusNotSaved = errors.New("the status cannot be saved")

// unsavedTime is how long every pass fails to save the status before that is reported.
const unsavedTime = 10 * time.Second

// reportUnsavedStatus tells users of a status that Kubernetes keeps refusing, for the stored one may still say
// Ready. It raises an event, and tries to save the stored status with nothing new in it but the stall.
func (p *pass) reportUnsavedStatus(ctx context.Context, failure error) {
	if !errors.Is(failure, errStatusNotSaved) {
		p.session.unsavedSince = time.Time{}
		return
	}
	if p.session.unsavedSince.IsZero() {
		p.session.unsavedSince = time.Now()
	}
	if time.Since(p.session.unsavedSince) < unsavedTime {
		return
	}
	stored := &v1.Elasticsearch{}
	if err := p.Client.Get(ctx, client.ObjectKeyFromObject(p.es), stored); err != nil {
		return
	}
	wait := v1.Wait{
		Reason: v1.ReasonWriteFailed, Message: "nothing can be changed, because " + failure.Error(),
		Remedy: "If it is too large, shorten the config and pod templates, or use fewer node sets. Otherwise lift the policy or quota that refuses it",
	}
	p.es = stored.DeepCopy()
	setPhaseAndConditions(p.es, []v1.Wait{wait}, &orchestrate.Outcome{})
	if equality.Semantic.DeepEqual(stored.Status, p.es.Status) {
		return
	}
	p.announce(ctx, p.es, model.Notice{Warning: true, Reason: wait.Reason, Message: p.es.Status.Waits[0].String()})
	if err := p.saveStatus(ctx); err != nil {
		log.FromContext(ctx).Error(err, "Could not even save that the cluster is stalled")
	}
}
