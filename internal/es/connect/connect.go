// Package connect turns a cluster's pods and credentials into a client, for any controller that calls Elasticsearch.
package connect

import (
	"cmp"
	"crypto/tls"
	"net"
	"net/http"
	"slices"
	"strconv"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esclient"
	"github.com/shardwright/shardwright/internal/es/esconfig"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/names"
)

// Credentials let the operator into a cluster. They are all unset for a cluster without security.
type Credentials struct {
	// TLS verifies a node that is dialled by its pod's IP. Connections are reused while it is the same pointer.
	TLS                *tls.Config
	Username, Password string
}

// Pool keeps each cluster's connections open between reconciliations.
// The zero value is ready to use, and it is safe for concurrent use.
type Pool struct {
	mutex     sync.Mutex
	byCluster map[types.NamespacedName]cachedTransport
}

// cachedTransport is a transport, with the cluster and the trust that it was made for, and what its clients remember.
type cachedTransport struct {
	uid       types.UID
	trust     *tls.Config
	transport *http.Transport
	memory    *esclient.Memory
}

// Client returns a client for those of a cluster's pods in which Elasticsearch is running.
// It dials the pods by IP, so it needs neither readiness nor a Service.
// The clients of one cluster share a memory, so only one of them may observe at a time.
func (p *Pool) Client(es *v1.Elasticsearch, pods []*corev1.Pod, credentials Credentials) *esclient.Client {
	cached := p.cached(es, credentials.TLS)
	return esclient.New(endpoints(pods), cached.transport, credentials.Username, credentials.Password).Remember(cached.memory)
}

// Once is Pool.Client for a controller that calls a cluster seldom. The function that it returns closes the connections.
func Once(pods []*corev1.Pod, credentials Credentials) (client *esclient.Client, hangUp func()) {
	transport := esclient.NewTransport(credentials.TLS)
	return esclient.New(endpoints(pods), transport, credentials.Username, credentials.Password), transport.CloseIdleConnections
}

// Forget closes the idle connections to a cluster that has been deleted.
func (p *Pool) Forget(cluster types.NamespacedName) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if cached, ok := p.byCluster[cluster]; ok {
		cached.transport.CloseIdleConnections()
		delete(p.byCluster, cluster)
	}
}

func (p *Pool) cached(es *v1.Elasticsearch, trust *tls.Config) cachedTransport {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	key := types.NamespacedName{Namespace: es.Namespace, Name: es.Name}
	if cached, ok := p.byCluster[key]; ok {
		if cached.uid == es.UID && cached.trust == trust {
			return cached
		}
		cached.transport.CloseIdleConnections()
	}
	if p.byCluster == nil {
		p.byCluster = map[types.NamespacedName]cachedTransport{}
	}
	p.byCluster[key] = cachedTransport{uid: es.UID, trust: trust, transport: esclient.NewTransport(trust), memory: &esclient.Memory{}}
	return p.byCluster[key]
}

// endpoints lists the pods that can be dialled, in the order of their names.
func endpoints(pods []*corev1.Pod) (list []esclient.Endpoint) {
	for _, pod := range pods {
		if !running(pod) || pod.Status.PodIP == "" {
			continue
		}
		scheme := "https://"
		if pod.Annotations[v1.AnnotationScheme] == "http" {
			scheme = "http://"
		}
		list = append(list, esclient.Endpoint{
			Node:    pod.Name,
			URL:     scheme + net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(names.HTTPPort)),
			Master:  v1.Roles(esconfig.Text(pod.Annotations[v1.AnnotationRoles]).Items()).Master(),
			Version: esversion.Of(pod.Annotations[v1.AnnotationVersion]),
		})
	}
	slices.SortFunc(list, func(a, b esclient.Endpoint) int { return cmp.Compare(a.Node, b.Node) })
	return list
}

func running(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool {
		return c.Name == names.Container && c.State.Running != nil
	})
}
