package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/test/bench/rig"
)

// world is the control plane, and all that the benchmark plays on it.
type world struct {
	options
	api client.Client
	// watched answers from watches, which cost the API server little.
	watched    client.Reader
	kubelet    *kubelet
	kubeconfig string
	// token lets the benchmark read an operator's metrics.
	token string
	// fail ends the scenario that is running.
	fail context.CancelCauseFunc
}

func newWorld(ctx context.Context, o options) (*world, error) {
	ctrllog.SetLogger(logr.Discard())
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	if err != nil {
		return nil, err
	}
	config.QPS = -1
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), v1.AddToScheme(scheme), os.MkdirAll(o.logs, 0o755)); err != nil {
		return nil, err
	}
	api, err := client.New(config, client.Options{Scheme: scheme})
	if err != nil {
		return nil, err
	}
	watched, err := cache.New(config, cache.Options{Scheme: scheme, DefaultUnsafeDisableDeepCopy: new(true)})
	if err != nil {
		return nil, err
	}
	go func() { _ = watched.Start(ctx) }() // It fails only if it is started twice.
	watched.WaitForCacheSync(ctx)
	w := &world{options: o, api: api, watched: watched, token: config.BearerToken}
	if err := createHosts(ctx, api, max(o.nodes, zones)); err != nil {
		return nil, err
	}
	if w.kubelet, err = startKubelet(ctx, api, watched); err != nil {
		return nil, err
	}
	w.kubeconfig, err = rig.WriteKubeconfig(ctx, kubernetes.NewForConfigOrDie(config), config)
	return w, err
}

func (w *world) play(ctx context.Context, s scenario) (table, error) {
	ctx, cancel := context.WithTimeout(ctx, w.timeout)
	defer cancel()
	ctx, w.fail = context.WithCancelCause(ctx)
	defer w.fail(nil)
	result, err := s.run(ctx, w)
	return result, errors.Join(err, w.kubelet.retireAll())
}

// compare measures the release and then the checkout, each on clusters of its own.
func (w *world) compare(title string, measure func(subject) ([]figure, error)) (table, error) {
	result := table{title: title}
	for i, s := range []subject{w.release, w.checkout} {
		figures, err := measure(s)
		if err = errors.Join(err, w.kubelet.retireAll()); err != nil {
			return result, fmt.Errorf("the %s: %w", s.name, err)
		}
		result.columns[i] = figures
	}
	return result, nil
}

// createNamespace also makes the default account, without which pods are refused.
func (w *world) createNamespace(ctx context.Context, name string) error {
	return errors.Join(
		client.IgnoreAlreadyExists(w.api.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})),
		client.IgnoreAlreadyExists(w.api.Create(ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: "default"}})))
}

// await polls until missing returns an empty string. Until then, that names what it waits for.
func await(ctx context.Context, missing func() string) error {
	for lastLog := time.Now(); ; {
		what := missing()
		if what == "" {
			return nil
		}
		if time.Since(lastLog) > 30*time.Second {
			log.Printf("waiting for %s", what)
			lastLog = time.Now()
		}
		if err := sleep(ctx, 20*time.Millisecond); err != nil {
			return fmt.Errorf("waiting for %s: %w", what, err)
		}
	}
}

// unless is what await is missing unless done.
func unless(done bool, what string) string {
	if done {
		return ""
	}
	return what
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}
