//go:build e2e

package harness

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
)

// REST calls Elasticsearch as an application would, with the elastic user's password and the published
// CA, but through port-forwards, so that the suite can run outside the pod network.
type REST struct {
	cluster *Cluster

	mu          sync.Mutex
	connections map[types.UID]*Connection
}

// Connection is the way to one pod.
type Connection struct {
	URL       string
	Transport *http.Transport
	// Username and Password are empty without X-Pack.
	Username, Password string

	tunnel *tunnel
}

// StatusError is an answer other than success.
type StatusError struct {
	Code int
	Body string
}

func (e *StatusError) Error() string { return fmt.Sprintf("status %d: %s", e.Code, e.Body) }

func newREST(c *Cluster) *REST { return &REST{cluster: c, connections: map[types.UID]*Connection{}} }

// Do sends one request to any ready pod, and decodes the answer into out unless that is nil.
func (r *REST) Do(ctx context.Context, method, path, body string, out any) error {
	pods := slices.DeleteFunc(r.cluster.Pods(), func(pod *corev1.Pod) bool { return !serving(pod) })
	if len(pods) == 0 {
		return errors.New("no pod is ready")
	}
	connection, err := r.Connect(ctx, pods[rand.IntN(len(pods))])
	if err != nil {
		return err
	}
	return connection.Do(ctx, method, path, body, out)
}

// Connect returns the connection to a pod. A new one reads the password and the CA afresh.
func (r *REST) Connect(ctx context.Context, pod *corev1.Pod) (*Connection, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if connection := r.connections[pod.UID]; connection != nil && connection.tunnel.open() {
		return connection, nil
	}
	connection := &Connection{Transport: &http.Transport{MaxIdleConnsPerHost: 4}}
	scheme := pod.Annotations[v1.AnnotationScheme]
	if scheme == "https" {
		if err := r.secure(ctx, connection); err != nil {
			return nil, err
		}
	}
	var err error
	if connection.tunnel, err = forward(r.cluster.Kube, pod, names.HTTPPort); err != nil {
		return nil, err
	}
	connection.URL = scheme + "://" + connection.tunnel.address
	r.connections[pod.UID] = connection
	return connection, nil
}

func (r *REST) secure(ctx context.Context, connection *Connection) error {
	c := r.cluster
	var user, certs corev1.Secret
	if err := errors.Join(c.Kube.Get(ctx, c.Key(names.ElasticUser(c.Name)), &user), c.Kube.Get(ctx, c.Key(names.PublicCerts(c.Name)), &certs)); err != nil {
		return err
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(certs.Data["ca.crt"]) {
		return fmt.Errorf("ca.crt of Secret %s holds no certificate", certs.Name)
	}
	connection.Username, connection.Password = "elastic", string(user.Data["elastic"])
	connection.Transport.TLSClientConfig = &tls.Config{RootCAs: roots, ServerName: names.HTTPService(c.Name) + "." + c.Namespace + ".svc"}
	return nil
}

// Disconnect closes every connection.
func (r *REST) Disconnect() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, connection := range r.connections {
		connection.Transport.CloseIdleConnections()
		connection.tunnel.close()
	}
	clear(r.connections)
}

// Do sends one request to the pod, and decodes the answer into out unless that is nil.
func (c *Connection) Do(ctx context.Context, method, path, body string, out any) error {
	ctx, cancel := context.WithTimeout(ctx, 40*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.Username != "" {
		request.SetBasicAuth(c.Username, c.Password)
	}
	response, err := c.Transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return err
	case response.StatusCode >= http.StatusMultipleChoices:
		return &StatusError{Code: response.StatusCode, Body: string(answer)}
	case out == nil:
		return nil
	}
	return json.Unmarshal(answer, out)
}
