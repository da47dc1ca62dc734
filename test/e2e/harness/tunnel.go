//go:build e2e

package harness

import (
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/client-go/transport/spdy"
)

// tunnel is a port-forward from a loopback address to a pod. It ends with the pod.
type tunnel struct {
	address string
	close   func()
	ended   chan struct{}
}

func forward(kube *Kube, pod *corev1.Pod, port int) (*tunnel, error) {
	transport, upgrader, err := spdy.RoundTripperFor(kube.Config)
	if err != nil {
		return nil, err
	}
	url := kube.Clientset.CoreV1().RESTClient().Post().Namespace(pod.Namespace).Resource("pods").Name(pod.Name).SubResource("portforward").URL()
	dialer := spdy.NewDialer(upgrader, &http.Client{Transport: transport}, http.MethodPost, url)
	stop, ready := make(chan struct{}), make(chan struct{})
	forwarder, err := portforward.NewOnAddresses(dialer, []string{"127.0.0.1"}, []string{fmt.Sprintf("0:%d", port)}, stop, ready, io.Discard, io.Discard)
	if err != nil {
		return nil, err
	}

	t := &tunnel{close: sync.OnceFunc(func() { close(stop) }), ended: make(chan struct{})}
	var failure error
	go func() {
		defer close(t.ended)
		failure = forwarder.ForwardPorts()
	}()
	select {
	case <-t.ended:
		return nil, fmt.Errorf("forwarding to %s: %w", pod.Name, failure)
	case <-time.After(20 * time.Second):
		t.close()
		return nil, fmt.Errorf("forwarding to %s: no answer", pod.Name)
	case <-ready:
	}
	ports, err := forwarder.GetPorts()
	if err != nil {
		t.close()
		return nil, err
	}
	t.address = fmt.Sprintf("127.0.0.1:%d", ports[0].Local)
	return t, nil
}

func (t *tunnel) open() bool {
	select {
	case <-t.ended:
		return false
	default:
		return true
	}
}
