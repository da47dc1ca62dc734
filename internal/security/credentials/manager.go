// Package credentials keeps a cluster's certificates, users and secure settings in its Secrets.
//
// What cannot be worked out again (the authorities' keys, passwords) is saved before anything is
// derived from it, by a Create or by a write that names the version it was read at. So a crash loses
// nothing, and a stale cache gets a conflict, after which the pass runs again on uncached reads.
// A user's Secret that cannot be used leaves its last good content in place.
package credentials

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	options "github.com/shardwright/shardwright/internal/credentials"
	"github.com/shardwright/shardwright/internal/kube/owned"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/security/pki"
)

// Options are the operator's settings for every cluster.
type Options = options.Options

// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=shardwright.io,resources=elasticsearches,verbs=get

// Result is what the rest of a reconcile needs to know.
type Result struct {
	// TLS verifies a node that is dialled by its pod's IP. It is the same pointer until trust changes.
	// Like Username and Password, it is unset for OSS.
	TLS                *tls.Config
	Username, Password string
	// SecureSettings is a keyed digest of the keystore's content, or of its last good content. It is empty without one.
	SecureSettings string
	// Mounted changes when the content of the Secret that nodes mount does. It is empty until the first change.
	Mounted string
	// Complete is whether all that pods mount exists.
	Complete bool
	// RenewAt is when to reconcile again even if nothing happens, or zero for never.
	RenewAt time.Time
	// Expiry has the keys http, transport, http-ca and transport-ca.
	Expiry map[string]time.Time
	Waits  []v1.Wait
	// Regenerated lists the lost Secrets that this call has made again with other content. It is set even beside an error.
	Regenerated []Regenerated
}

// Referenced reads the Secrets that users provide. *secretwatch.Watcher is one.
type Referenced interface {
	// Refer replaces the list of Secrets that a cluster refers to.
	Refer(cluster types.NamespacedName, secrets []string)
	// Get returns one of them, or nil if it does not exist.
	Get(ctx context.Context, key types.NamespacedName) (*corev1.Secret, error)
}

// Manager serves every cluster. Calls for one cluster must not overlap.
type Manager struct {
	writer     owned.Writer
	referenced Referenced
	opts       Options

	mu    sync.Mutex
	memos map[types.NamespacedName]*memo
}

// NewManager returns a Manager.
func NewManager(w owned.Writer, referenced Referenced, opts Options) *Manager {
	return &Manager{writer: w, referenced: referenced, opts: opts.WithDefaults(), memos: map[types.NamespacedName]*memo{}}
}

// Reconcile brings the cluster's Secrets up to date. While nothing changes it only compares resourceVersions.
func (m *Manager) Reconcile(ctx context.Context, es *v1.Elasticsearch, extras Extras, now time.Time) (Result, error) {
	ctx = owned.ConfirmOnce(ctx, es)
	last := m.memo(es)
	result, err := m.reconcile(ctx, es, extras, now, last, false)
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
		result, err = m.reconcile(ctx, es, extras, now, last, true)
	}
	if conflict, ok := errors.AsType[*owned.ConflictError](err); ok {
		result, err = m.Access(ctx, es)
		result.Complete = false
		result.Waits = []v1.Wait{conflict.Wait()}
		// The cache may lack the Secret in the way, and then no event tells when it goes.
		result.RenewAt = now.Add(retryTaken)
	}
	result.Regenerated, last.regenerated = last.regenerated, nil
	return result, err
}

func (m *Manager) reconcile(ctx context.Context, es *v1.Elasticsearch, extras Extras, now time.Time, last *memo, live bool) (Result, error) {
	p := &pass{Manager: m, es: es, extras: extras, now: now, last: last, live: live, secrets: map[string]*corev1.Secret{}, provided: map[string]*corev1.Secret{}}
	if err := p.read(ctx); err != nil {
		return Result{}, err
	}
	if !last.answers(p) {
		if err := p.run(ctx); err != nil {
			return Result{}, err
		}
		last.remember(p)
	}
	result := last.result
	result.Expiry, result.Waits = maps.Clone(result.Expiry), slices.Clone(result.Waits)
	return result, nil
}

// Access returns what the cluster's Secrets hold now. It writes nothing and does not read the spec.
func (m *Manager) Access(ctx context.Context, es *v1.Elasticsearch) (Result, error) {
	var node, operator, keystore corev1.Secret
	for name, secret := range map[string]*corev1.Secret{
		names.NodeSecret(es.Name): &node, names.OperatorSecret(es.Name): &operator, names.Keystore(es.Name): &keystore,
	} {
		err := m.writer.Client.Get(ctx, client.ObjectKey{Namespace: es.Namespace, Name: name}, secret)
		if client.IgnoreNotFound(err) != nil {
			return Result{}, err
		}
		if err != nil || owned.Check(es, secret) != nil {
			*secret = corev1.Secret{}
		}
	}
	result := Result{
		SecureSettings: cmp.Or(es.Status.SecureSettings, keystore.Annotations[annotationDigest]),
		Complete:       node.Data != nil || !es.Spec.Distribution.Secured(),
	}
	authority, err := pki.DecodeAuthority(operator.Data[keyHTTPCA])
	if err != nil {
		return result, nil // There is no access to be had, as with OSS.
	}
	state := readState(&node)
	result.TLS = m.memo(es).tlsConfig(trust(es, authority, state))
	result.Username, result.Password = OperatorUser, string(operator.Data[keyPassword])
	result.Mounted, result.Expiry = state.Mounted, expiries(node.Data)
	return result, nil
}

// Forget drops what is held for a cluster that is gone, and its watches.
func (m *Manager) Forget(key types.NamespacedName) {
	m.referenced.Refer(key, nil)
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.memos, key)
}

func (m *Manager) memo(es *v1.Elasticsearch) *memo {
	m.mu.Lock()
	defer m.mu.Unlock()
	key := client.ObjectKeyFromObject(es)
	if last := m.memos[key]; last == nil || last.uid != es.UID {
		m.memos[key] = &memo{uid: es.UID}
	}
	return m.memos[key]
}
