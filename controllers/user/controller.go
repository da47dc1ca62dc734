// Package user is the controller of ElasticsearchUsers.
//
// One reconciliation covers all the users of a cluster. It gives each a Secret, and gathers their hashes and roles in
// one Secret, from which the cluster controller copies them into the files that the nodes mount. A user that is no
// longer listed drops out of that Secret, so revoking needs no finalizer, and no answer from Elasticsearch.
//
// A second controller, in warnings.go, warns of the mistakes in a cluster's own users and certificate that break its clients.
package user

import (
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/attached"
	"github.com/shardwright/shardwright/internal/kube/owned"
	"github.com/shardwright/shardwright/internal/security/credentials"
	"github.com/shardwright/shardwright/internal/spec/validation"
)

type reconciler struct{ attached.Env }

// account is one ElasticsearchUser during a pass.
type account struct {
	*v1.ElasticsearchUser
	before *v1.ElasticsearchUser
	// password is empty unless the user's Secret has a usable one.
	password string
	// problems are what keeps this user from being ready. They never affect another.
	problems []error
}

// ok notes err, if there is one.
func (a *account) ok(err error) bool {
	if err != nil {
		a.problems = append(a.problems, err)
	}
	return err == nil
}

// pass is one reconciliation of a cluster that has security.
type pass struct {
	attached.Env
	es      *v1.Elasticsearch
	keyring *credentials.Keyring
	secrets secrets
	realm   *realm
	nodes   *nodes
	// fileRoles are the roles of spec.auth.roles, and fileGrants those that spec.auth.fileRealm gives each user.
	fileRoles  []string
	fileGrants map[string][]string
}

// Reconcile takes the name of a cluster.
func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	users, err := attached.List[*v1.ElasticsearchUser](ctx, r.Client, &v1.ElasticsearchUserList{}, request.NamespacedName)
	if err != nil {
		return reconcile.Result{}, err
	}
	var accounts []*account
	for _, user := range users {
		if user.DeletionTimestamp == nil {
			a := &account{ElasticsearchUser: user, before: user.DeepCopy()}
			a.ok(attached.Invalid(validation.Attached(user)))
			accounts = append(accounts, a)
		}
	}
	err = r.serve(ctx, request.NamespacedName, accounts)
	switch {
	case errors.Is(err, owned.ErrOwnerGone), len(accounts) == 0 && errors.Is(err, attached.ErrNoCluster):
		return reconcile.Result{}, nil
	case len(accounts) == 0, apierrors.IsConflict(err):
		return attached.Requeue(0, err)
	}
	return r.report(ctx, accounts, err)
}

// serve returns what holds up all the users. What concerns only one goes into its problems.
func (r *reconciler) serve(ctx context.Context, cluster client.ObjectKey, accounts []*account) error {
	es, err := r.Cluster(ctx, cluster)
	switch {
	case err != nil:
		return err
	case len(accounts) == 0:
		return r.Delete(ctx, es, gatheredSecret(es))
	case !es.Spec.Distribution.Secured():
		return attached.Wait(v1.ReasonUnsupported, "Elasticsearch %s runs the OSS distribution, which has no users", es.Name).
			Stall("Delete this object and connect without a password, or use the Default distribution")
	}
	p := &pass{Env: r.Env, es: es, nodes: &nodes{env: r.Env, es: es}}
	defer p.nodes.close()
	if p.keyring, err = r.Keyring(ctx, es); err != nil {
		return err
	}
	if p.secrets, err = listSecrets(ctx, r.Client, es); err != nil {
		return err
	}
	if p.realm, err = p.readRealm(ctx, accounts); err != nil {
		return err
	}
	fileUsers := p.keyring.FileUsers()
	p.fileRoles, p.fileGrants = p.keyring.FileRoles(), p.keyring.FileGrants()
	for _, a := range accounts {
		p.admit(ctx, a, fileUsers[a.Name])
	}
	if err := p.saveRealm(ctx); err != nil {
		return err
	}
	for _, a := range accounts {
		if len(a.problems) == 0 {
			a.ok(p.verify(ctx, a))
		}
	}
	return nil
}

// report saves each user's status. shared is what holds up all of them, or nil.
func (r *reconciler) report(ctx context.Context, accounts []*account, shared error) (reconcile.Result, error) {
	var all []v1.Wait
	var failures []error
	for _, a := range accounts {
		a.ok(shared)
		if at := slices.IndexFunc(a.problems, apierrors.IsConflict); at >= 0 {
			// The cache was behind, which says nothing about the user.
			failures = append(failures, a.problems[at])
			continue
		}
		waits := attached.WaitsOf(a.problems...)
		all = append(all, waits...)
		failures = append(failures, r.Report(ctx, a.before, a.ElasticsearchUser, waits, "Every node accepts the password in Secret "+a.SecretName()))
	}
	return attached.Requeue(attached.Poll(all, 0), errors.Join(failures...))
}
