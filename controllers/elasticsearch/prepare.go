package elasticsearch

import (
	"context"
	"fmt"
	"regexp"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/render"
)

// prepare makes what pods need before they start. If that fails, the cluster is observed but not changed.
func (p *pass) prepare(ctx context.Context) (err error) {
	if err := p.recallUUID(ctx); err != nil {
		return err
	}
	extras, err := p.credentialExtras(ctx)
	if err != nil {
		return err
	}
	// A mistake elsewhere in the spec of a running cluster must not keep a deleted user, or let a certificate expire.
	if !p.invalid || !p.credentialsInvalid && p.es.Status.Orchestration != nil {
		p.access, err = p.credentials.Reconcile(ctx, p.es, extras, time.Now())
		p.announceRegenerated(ctx)
		if err == nil {
			p.waits = append(p.waits, p.access.Waits...)
			if p.specFrozen = !p.access.Complete; !p.specFrozen && !p.invalid {
				err = p.Writer.Apply(ctx, p.es, render.SeedService(p.es))
			}
			if err == nil {
				return nil
			}
		}
		if apierrors.IsConflict(err) {
			return err
		}
		p.specFrozen = true
		p.noteError(ctx, err)
	}
	p.access, err = p.credentials.Access(ctx, p.es)
	return err
}

// announceRegenerated warns of each lost Secret that was made again with other content.
func (p *pass) announceRegenerated(ctx context.Context) {
	for _, r := range p.access.Regenerated {
		message := fmt.Sprintf("the Secret %s was missing, and has been made again. %s", r.Secret, r.Consequence)
		log.FromContext(ctx).Info(message, "reason", v1.ReasonSecretRegenerated)
		// Without the Secret as their related object, the events of one pass would be merged into the first.
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: p.es.Namespace, Name: r.Secret}}
		p.events.Eventf(p.es, secret, corev1.EventTypeWarning, v1.ReasonSecretRegenerated, "Reconcile", "%s", message)
	}
}

// credentialFields matches the paths of the fields from which certificates, users and the keystore are made.
var credentialFields = regexp.MustCompile(`^(metadata|spec\.(http\.tls|transport|auth|secureSettings|distribution))`)
