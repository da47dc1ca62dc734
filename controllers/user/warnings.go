package user

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/attached"
	"github.com/shardwright/shardwright/internal/kube/clip"
	"github.com/shardwright/shardwright/internal/kube/esobject"
	"github.com/shardwright/shardwright/internal/security/credentials"
	"github.com/shardwright/shardwright/internal/security/pki"
)

// A role can be made or deleted through Elasticsearch's API at any time, and no event tells of that.
const (
	rolesInDoubtPoll = 30 * time.Second
	rolesAtRestPoll  = 10 * time.Minute
)

// maxListed keeps the names in a message from crowding out its remedy.
const maxListed = 600

// warner is the only writer of the conditions CertificateChainComplete and RolesDefined of an Elasticsearch.
// They tell of mistakes that break clients while the cluster itself is well, so they have no effect on Ready.
type warner struct{ attached.Env }

// Reconcile takes the name of a cluster.
func (w *warner) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	es, err := w.Cluster(ctx, request.NamespacedName)
	if errors.Is(err, attached.ErrNoCluster) || err == nil && !es.Spec.Distribution.Secured() {
		return reconcile.Result{}, nil
	} else if err != nil {
		return reconcile.Result{}, err
	}
	keyring, err := credentials.ReadKeyring(ctx, w.Client, es)
	if errors.Is(err, credentials.ErrNotYet) {
		return reconcile.Result{}, nil // The Secrets send an event when they appear.
	} else if err != nil {
		return reconcile.Result{}, err
	}

	before := slices.Clone(es.Status.Conditions)
	setCondition(es, v1.ConditionCertificateChainComplete, judgeCertificate(es, keyring))
	roles, again, err := w.judgeRoles(ctx, es, keyring)
	if err == nil {
		setCondition(es, v1.ConditionRolesDefined, roles)
	} else {
		// The last verdict stands. The cluster's own waits say why Elasticsearch does not answer.
		log.FromContext(ctx).V(1).Info("Could not ask for the roles of spec.auth.fileRealm", "cause", err.Error())
	}
	return attached.Requeue(again, w.report(ctx, es, before))
}

// setCondition removes the condition if it is nil.
func setCondition(es *v1.Elasticsearch, kind string, condition *metav1.Condition) {
	if condition == nil {
		meta.RemoveStatusCondition(&es.Status.Conditions, kind)
		return
	}
	condition.Type, condition.ObservedGeneration = kind, es.Generation
	meta.SetStatusCondition(&es.Status.Conditions, *condition)
}

// report saves the conditions if they have changed, and raises an event for each warning that is new.
func (w *warner) report(ctx context.Context, es *v1.Elasticsearch, before []metav1.Condition) error {
	if equality.Semantic.DeepEqual(before, es.Status.Conditions) {
		return nil
	}
	if err := esobject.UpdateStatus(ctx, w.Client, es); err != nil {
		return client.IgnoreNotFound(err)
	}
	for _, kind := range []string{v1.ConditionCertificateChainComplete, v1.ConditionRolesDefined} {
		now, earlier := meta.FindStatusCondition(es.Status.Conditions, kind), meta.FindStatusCondition(before, kind)
		if now != nil && now.Status == metav1.ConditionFalse && (earlier == nil || earlier.Message != now.Message) {
			w.Announce(ctx, es, corev1.EventTypeWarning, now.Reason, now.Message)
		}
	}
	return nil
}

// judgeCertificate returns nil unless the nodes serve a certificate of the user's.
func judgeCertificate(es *v1.Elasticsearch, keyring *credentials.Keyring) *metav1.Condition {
	chain, authorities := keyring.UsersChain()
	secret := es.Spec.HTTP.TLS.Certificate.SecretName
	if len(chain) == 0 || secret == "" {
		return nil
	}
	issuer := clip.To(maxListed, chain[len(chain)-1].Issuer.String())
	switch pki.JudgeChain(chain, authorities) {
	case pki.ChainLacksIntermediate:
		return &metav1.Condition{Status: metav1.ConditionFalse, Reason: v1.ReasonIntermediateMissing, Message: fmt.Sprintf(
			"tls.crt of the Secret %s lacks the certificate of its issuer %q, so clients that trust only the root authority refuse it. "+
				"Append the intermediate certificates to tls.crt or, if that issuer is a root, put it in ca.crt", secret, issuer)}
	case pki.ChainUndecided:
		return &metav1.Condition{Status: metav1.ConditionUnknown, Reason: v1.ReasonIssuerUnknown, Message: fmt.Sprintf(
			"the Secret %s has one certificate and no ca.crt. If its issuer %q is an intermediate authority, append that to tls.crt. "+
				"If it is a root, put it in ca.crt", secret, issuer)}
	}
	return &metav1.Condition{Status: metav1.ConditionTrue, Reason: v1.ReasonReady, Message: "no intermediate certificate is known to be missing"}
}

// judgeRoles returns nil for a cluster without a file realm of the user's, and says when to look again.
func (w *warner) judgeRoles(ctx context.Context, es *v1.Elasticsearch, keyring *credentials.Keyring) (*metav1.Condition, time.Duration, error) {
	if len(es.Spec.Auth.FileRealm) == 0 {
		return nil, 0, nil
	}
	holders, nodes := keyring.RolesOutsideFiles(), &nodes{env: w.Env, es: es}
	defer nodes.close()
	unknown, err := nodes.unknownRoles(ctx, slices.Sorted(maps.Keys(holders)))
	if err != nil {
		return nil, rolesInDoubtPoll, err
	}
	if len(unknown) == 0 {
		return &metav1.Condition{Status: metav1.ConditionTrue, Reason: v1.ReasonReady, Message: "every role that spec.auth.fileRealm gives exists"}, rolesAtRestPoll, nil
	}
	for i, role := range unknown {
		unknown[i] = fmt.Sprintf("%s (given to %s)", role, strings.Join(holders[role], ", "))
	}
	return &metav1.Condition{Status: metav1.ConditionFalse, Reason: v1.ReasonRoleUnknown, Message: fmt.Sprintf(
		"the cluster has no role named %s, so it grants nothing. Correct the name in the Secret of spec.auth.fileRealm, or define the role in spec.auth.roles",
		clip.To(maxListed, strings.Join(unknown, " or ")))}, rolesInDoubtPoll, nil
}
