package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/client-go/transport/spdy"

	"github.com/shardwright/shardwright/internal/names"
)

// connectLimit bounds each step of reaching a pod. A host that has just been lost does not refuse: it never answers.
const connectLimit = 8 * time.Second

// forward opens a loopback address that leads to a pod's REST API.
func (c *connection) forward(ctx context.Context, pod *corev1.Pod) (address string, stop func(), err error) {
	transport, upgrader, err := spdy.RoundTripperFor(c.config)
	if err != nil {
		return "", nil, err
	}
	url := c.core.RESTClient().Post().Namespace(pod.Namespace).Resource("pods").Name(pod.Name).SubResource("portforward").URL()
	dialer := spdy.NewDialer(upgrader, &http.Client{Transport: transport}, http.MethodPost, url)
	// The forwarder would log each broken connection, which the request that used it reports anyway.
	ctx, stop = context.WithCancel(logr.NewContext(ctx, logr.Discard()))
	defer func(cancel func()) {
		if err != nil {
			cancel()
		}
	}(stop)
	ready, ended := make(chan struct{}), make(chan error, 1)
	forwarder, err := portforward.NewOnAddressesWithContext(ctx, dialer, []string{"127.0.0.1"}, []string{fmt.Sprintf("0:%d", names.HTTPPort)}, ready, io.Discard, io.Discard)
	if err != nil {
		return "", nil, err
	}
	go func() { ended <- forwarder.ForwardPorts() }()
	select {
	case err := <-ended:
		return "", nil, cmp.Or(err, ctx.Err())
	case <-ctx.Done():
		return "", nil, plainly(ctx.Err())
	case <-time.After(connectLimit):
		return "", nil, errNoAnswer
	case <-ready:
	}
	ports, err := forwarder.GetPorts()
	if err != nil {
		return "", nil, err
	}
	return fmt.Sprintf("127.0.0.1:%d", ports[0].Local), stop, nil
}
