// Package attached is what the controllers of users, config, backups, snapshots and restores share: finding
// their cluster, calling it, and saying what they wait for. None of them writes the ledger or stops a pod.
package attached

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/connect"
	"github.com/shardwright/shardwright/internal/es/esclient"
	"github.com/shardwright/shardwright/internal/kube/clusterlock"
	"github.com/shardwright/shardwright/internal/kube/owned"
	"github.com/shardwright/shardwright/internal/security/credentials"
)

// Env is the world as these controllers see it.
type Env struct {
	owned.Writer
	Events events.EventRecorder
	Clock  clock.PassiveClock
	// Locks is shared with the cluster controller.
	Locks *clusterlock.Locks
	// Dial makes a client for a cluster's members. It is connect.Once, except in tests.
	Dial func([]*corev1.Pod, connect.Credentials) (*esclient.Client, func())
}

// NewEnv returns the Env of a manager.
func NewEnv(mgr manager.Manager, locks *clusterlock.Locks) Env {
	return Env{
		Writer: owned.Writer{Client: mgr.GetClient(), Live: mgr.GetAPIReader()},
		Events: mgr.GetEventRecorder("shardwright"), Clock: clock.RealClock{}, Locks: locks, Dial: connect.Once,
	}
}

// ErrNoCluster is behind the wait for an Elasticsearch that does not exist, or is being deleted.
var ErrNoCluster = errors.New("there is no such cluster")

// Cluster reads an Elasticsearch from the cache.
func (e Env) Cluster(ctx context.Context, key client.ObjectKey) (*v1.Elasticsearch, error) {
	es := &v1.Elasticsearch{}
	err := e.Client.Get(ctx, key, es)
	if apierrors.IsNotFound(err) || es.DeletionTimestamp != nil {
		return nil, errors.Join(ErrNoCluster, Wait(v1.ReasonAwaitingCluster, "there is no Elasticsearch %s in this namespace", key.Name))
	}
	return es, err
}

// ClusterOf is the key of an object's Elasticsearch.
func ClusterOf(obj v1.Attached) client.ObjectKey {
	return client.ObjectKey{Namespace: obj.GetNamespace(), Name: obj.ClusterName()}
}

// Keyring reads the Secrets of a cluster with security.
func (e Env) Keyring(ctx context.Context, es *v1.Elasticsearch) (*credentials.Keyring, error) {
	keyring, err := credentials.ReadKeyring(ctx, e.Client, es)
	if errors.Is(err, credentials.ErrNotYet) {
		return nil, Wait(v1.ReasonAwaitingCluster, "waiting for Elasticsearch %s: %v", es.Name, err)
	}
	return keyring, err
}

// Connect reaches a cluster's elected master as a feature's user. The caller hangs up unless it fails.
func (e Env) Connect(ctx context.Context, es *v1.Elasticsearch, as credentials.Feature) (session *esclient.Session, hangUp func(), err error) {
	if es.Status.ClusterUUID == "" || len(es.Status.Nodes) == 0 {
		return nil, nil, Wait(v1.ReasonAwaitingCluster, "waiting for Elasticsearch %s to have an elected master", es.Name)
	}
	var login connect.Credentials
	if es.Spec.Distribution.Secured() {
		keyring, err := e.Keyring(ctx, es)
		if err != nil {
			return nil, nil, err
		}
		login.TLS, login.Username, login.Password = keyring.Login(as)
	}
	members, err := Members(ctx, e.Client, es)
	if err != nil {
		return nil, nil, err
	}
	nodes, hangUp := e.Dial(members, login)
	if session, err = nodes.Open(ctx); err == nil && session.UUID != es.Status.ClusterUUID {
		err = Wait(v1.ReasonAwaitingCluster, "the pods of Elasticsearch %s report another cluster UUID than the one in its status", es.Name)
	}
	if err != nil {
		hangUp()
		return nil, nil, err
	}
	return session, hangUp, nil
}

// Members lists the pods that the cluster controller last saw as members. No other pod is sent a password.
func Members(ctx context.Context, from client.Reader, es *v1.Elasticsearch) (members []*corev1.Pod, err error) {
	var pods corev1.PodList
	err = from.List(ctx, &pods, client.InNamespace(es.Namespace), client.MatchingLabels{v1.LabelCluster: es.Name})
	for i, pod := range pods.Items {
		if slices.ContainsFunc(es.Status.Nodes, func(node v1.NodeStatus) bool { return node.Name == pod.Name }) {
			members = append(members, &pods.Items[i])
		}
	}
	return members, err
}
