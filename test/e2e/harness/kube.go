//go:build e2e

// Package harness drives real Elasticsearch clusters through an operator that already runs as a pod
// in the cluster of KUBECONFIG, and checks every scenario against Kubernetes and Elasticsearch
// themselves, never only against the operator's status.
package harness

import (
	"context"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// pollInterval paces every wait. The clusters under test need the CPU more than the suite does.
const pollInterval = 500 * time.Millisecond

// Kube is the Kubernetes cluster under test. Its client is uncached.
type Kube struct {
	client.Client
	Config    *rest.Config
	Clientset kubernetes.Interface
}

var connect = sync.OnceValues(func() (*Kube, error) {
	// Port-forwarding logs an error for every pod that stops.
	klog.SetLogger(logr.Discard())
	ctrllog.SetLogger(logr.Discard())

	cfg, err := config.GetConfig()
	if err != nil {
		return nil, err
	}
	cfg.WarningHandlerWithContext = warningRecorder{}
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, v1.AddToScheme)
	if err := builder.AddToScheme(scheme); err != nil {
		return nil, err
	}
	kube := &Kube{Config: cfg}
	if kube.Client, err = client.New(cfg, client.Options{Scheme: scheme}); err != nil {
		return nil, err
	}
	kube.Clientset, err = kubernetes.NewForConfig(cfg)
	return kube, err
})

// Connect returns the cluster of KUBECONFIG.
func Connect(t testing.TB) *Kube {
	t.Helper()
	kube, err := connect()
	if err != nil {
		t.Fatalf("connecting to the cluster of KUBECONFIG: %v", err)
	}
	return kube
}

// Kubectl runs kubectl and returns its output. The test ends if it fails.
func Kubectl(t testing.TB, args ...string) string {
	t.Helper()
	// Not the test's context, which has ended by the time that cleanups run.
	out, err := exec.CommandContext(context.Background(), "kubectl", args...).CombinedOutput()
	if err != nil {
		t.Fatalf("kubectl %v: %v\n%s", args, err, out)
	}
	return string(out)
}

type warningsKey struct{}

// warningRecorder appends the API server's warnings to the slice that a request's context points to.
type warningRecorder struct{}

func (warningRecorder) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, text string) {
	if warnings, ok := ctx.Value(warningsKey{}).(*[]string); ok {
		*warnings = append(*warnings, text)
	}
}

// repeat calls f, with pauses, until the function that it returns is called. That waits for f to return.
func repeat(pause time.Duration, f func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		for ctx.Err() == nil {
			f(ctx)
			select {
			case <-ctx.Done():
			case <-time.After(pause):
			}
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}
