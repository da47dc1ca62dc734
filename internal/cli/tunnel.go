package cli

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esclient"
	"github.com/shardwright/shardwright/internal/names"
)

var (
	errNoAnswer = errors.New("no answer in time")
	errHungUp   = errors.New("the connection was refused or closed")
	// errNoNode is behind every failure to find a node that answers, as opposed to a missing right or password.
	errNoNode = errors.New("no node answers")
)

// tunnel is a port-forward to one node, with what it takes to call that node.
type tunnel struct {
	node, url string
	user      login
	transport *http.Transport
	stop      func()
}

func (c *connection) openTunnel(ctx context.Context, es *v1.Elasticsearch, pod *corev1.Pod, user login) (t *tunnel, err error) {
	var trust *tls.Config
	scheme := "http://"
	// The pod knows better than the spec while TLS is being turned on or off.
	if pod.Annotations[v1.AnnotationScheme] != "http" {
		scheme = "https://"
		if trust, err = readTrust(ctx, c.core.Secrets(es.Namespace), es); err != nil {
			return nil, err
		}
	}
	address, stop, err := c.forward(ctx, pod)
	if err != nil {
		return nil, fmt.Errorf("forwarding a port to %s: %w", pod.Name, err)
	}
	return &tunnel{node: pod.Name, url: scheme + address, user: user, transport: esclient.NewTransport(trust), stop: stop}, nil
}

func (t *tunnel) close() {
	t.transport.CloseIdleConnections()
	t.stop()
}

// send makes one request, and follows no redirect. The target is a path with its query, and is already escaped.
func (t *tunnel) send(ctx context.Context, method, target string, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, t.url+target, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if t.user.name != "" {
		request.SetBasicAuth(t.user.name, t.user.password)
	}
	if len(body) > 0 {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := t.transport.RoundTrip(request)
	if err != nil {
		return nil, fmt.Errorf("asking %s: %w", t.node, plainly(err))
	}
	return response, nil
}

// read returns the answer to a GET, whatever its status.
func (t *tunnel) read(ctx context.Context, target string, limit time.Duration) (status int, body []byte, err error) {
	const maxAnswer = 64 << 20
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	response, err := t.send(ctx, http.MethodGet, target, nil)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(http.MaxBytesReader(nil, response.Body, maxAnswer)); err != nil {
		return 0, nil, fmt.Errorf("reading the answer of %s: %w", t.node, plainly(err))
	}
	return response.StatusCode, body, nil
}

// plainly leaves the tunnel's loopback ports out of a network error, because they mean nothing to the user.
func plainly(err error) error {
	if e, ok := errors.AsType[net.Error](err); ok && e.Timeout() {
		return errNoAnswer
	}
	if e, ok := errors.AsType[*net.OpError](err); ok && e.Addr != nil || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errHungUp
	}
	return err
}

// pods lists the pods of a cluster's nodes, by name.
func (c *connection) pods(ctx context.Context, es *v1.Elasticsearch) ([]corev1.Pod, error) {
	list, err := c.core.Pods(es.Namespace).List(ctx, ofCluster(es))
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool {
		_, _, isNode := names.ParseNode(es.Name, pod.Name)
		return !isNode
	}), nil
}

// reach opens a tunnel to the first of the pods in which Elasticsearch answers. A pod need not be ready.
// Each is tried with a harmless request, so that the caller's own is sent once, to one node.
func (c *connection) reach(ctx context.Context, es *v1.Elasticsearch, pods []corev1.Pod, loginSecret string) (*tunnel, error) {
	pods = slices.DeleteFunc(slices.Clone(pods), func(pod corev1.Pod) bool { return !serverRuns(&pod) })
	if len(pods) == 0 {
		return nil, fmt.Errorf("%w: Elasticsearch is not running in any pod that could be asked", errNoNode)
	}
	slices.SortStableFunc(pods, func(a, b corev1.Pod) int { return cmp.Compare(reluctance(&a), reluctance(&b)) })
	user, err := c.readLogin(ctx, es, loginSecret)
	if err != nil {
		return nil, err
	}
	var first error
	for i := 0; i < len(pods) && ctx.Err() == nil; i++ {
		t, err := c.openTunnel(ctx, es, &pods[i], user)
		if err == nil {
			if _, _, err = t.read(ctx, "/", connectLimit); err == nil {
				return t, nil
			}
			t.close()
		}
		// The forwarder passes on only the text of the API server's refusal.
		if apierrors.IsForbidden(err) || strings.Contains(err.Error(), " is forbidden: ") {
			return nil, err
		}
		first = cmp.Or(first, err)
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](first); untrusted {
		return nil, fmt.Errorf("%w. If the certificate has just changed, try again once the nodes have loaded it", first)
	}
	return nil, fmt.Errorf("%w: %w", errNoNode, cmp.Or(first, plainly(ctx.Err())))
}

// reluctance puts ready pods first and, like the clients' Service, spares dedicated masters.
func reluctance(pod *corev1.Pod) (rank int) {
	if !isReady(pod) || pod.DeletionTimestamp != nil {
		rank += 2
	}
	if pod.Labels[v1.LabelDedicatedMaster] == "true" {
		rank++
	}
	return rank
}

func serverRuns(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool {
		return c.Name == names.Container && c.State.Running != nil
	})
}
