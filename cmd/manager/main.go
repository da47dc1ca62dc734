// Command manager is the operator.
//
// Its cache can need its own conversion webhook, and the webhook needs a certificate. So the certificate
// comes first, without leader election; then the manager starts the webhooks, the caches and, on the
// leader, the controllers, in that order.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"

	"github.com/shardwright/shardwright/controllers/elasticsearch"
	"github.com/shardwright/shardwright/controllers/nodeset"
	"github.com/shardwright/shardwright/controllers/storageversion"
	"github.com/shardwright/shardwright/internal/kubecache"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/validation"
	"github.com/shardwright/shardwright/webhooks"
	"github.com/shardwright/shardwright/webhooks/conversion"
)

// version is set by the linker.
var version = "dev"

// gcPercent trades a little CPU for memory. The heap is mostly the cache, which Go's default would double.
const gcPercent = 60

func main() {
	var o options
	if err := o.parse(flag.CommandLine, os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	if o.showVersion {
		fmt.Println(version)
		return
	}
	ctrl.SetLogger(zap.New(zap.UseFlagOptions(&o.log)))
	klog.SetLogger(ctrl.Log)
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}

	ctx := ctrl.SetupSignalHandler()
	if err := run(ctx, o); err != nil && ctx.Err() == nil {
		ctrl.Log.Error(err, "The operator failed")
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) error {
	// This config has no client-side rate limit: the API server's priority and fairness sets the pace.
	config, err := ctrl.GetConfig()
	if err != nil {
		return fmt.Errorf("finding a kubeconfig: %w", err)
	}
	openShift, err := isOpenShift(config, o.openShift)
	if err != nil {
		return err
	}
	webhookServer, metrics, err := servers(ctx, config, o)
	if err != nil {
		return err
	}
	mgr, err := ctrl.NewManager(config, ctrl.Options{
		Scheme:                 kubecache.NewScheme(),
		Cache:                  kubecache.Options(o.namespaces),
		WebhookServer:          webhookServer,
		Metrics:                metrics,
		HealthProbeBindAddress: o.probeAddress,
		PprofBindAddress:       o.pprofAddress,

		LeaderElection:                o.leaderElect,
		LeaderElectionID:              names.LeaderLease,
		LeaderElectionNamespace:       o.operatorNamespace,
		LeaderElectionReleaseOnCancel: true,
		// With the wait for its next try, the successor of a killed leader takes over in about 15 s.
		LeaseDuration: new(13 * time.Second),
		RenewDeadline: new(10 * time.Second),
		RetryPeriod:   new(2 * time.Second),
	})
	if err != nil {
		return fmt.Errorf("creating the manager: %w", err)
	}
	if err := addWebhooksAndProbes(mgr, o); err != nil {
		return fmt.Errorf("setting up the webhooks: %w", err)
	}
	if err := addControllers(mgr, o, openShift); err != nil {
		return fmt.Errorf("setting up the controllers (are the CRDs in config/crd installed?): %w", err)
	}
	ctrl.Log.Info("Starting", "version", version, "namespaces", o.namespaces, "openShift", openShift)
	return mgr.Start(ctx)
}

// addWebhooksAndProbes makes readiness mean that the webhooks are serving. It must not wait for the
// cache or for leadership: the Service routes conversions only to a ready pod.
func addWebhooksAndProbes(mgr ctrl.Manager, o options) error {
	ready := healthz.Ping
	if o.webhooks {
		conversion.Setup(mgr)
		if err := webhooks.SetupValidation(mgr, webhooks.Options{Validation: validation.Options{NodeLabels: o.nodeLabels}}); err != nil {
			return err
		}
		ready = mgr.GetWebhookServer().StartedChecker()
	}
	if err := mgr.AddReadyzCheck("webhooks", ready); err != nil {
		return err
	}
	return mgr.AddHealthzCheck("ping", healthz.Ping)
}

func addControllers(mgr ctrl.Manager, o options, openShift bool) error {
	if err := elasticsearch.Setup(mgr, elasticsearch.Options{
		Validation: validation.Options{NodeLabels: o.nodeLabels}, Credentials: o.credentials, Workers: o.workers,
	}); err != nil {
		return err
	}
	if err := nodeset.Setup(mgr, nodeset.Options{OpenShift: openShift, NodeLabels: o.nodeLabels, Workers: o.workers}); err != nil {
		return err
	}
	return storageversion.Setup(mgr, storageversion.Options{Namespaces: o.namespaces})
}

// isOpenShift fails rather than guesses, because the answer goes into every pod template.
func isOpenShift(config *rest.Config, told *bool) (bool, error) {
	if told != nil {
		return *told, nil
	}
	client, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return false, err
	}
	groups, err := client.ServerGroups()
	if err != nil {
		return false, fmt.Errorf("asking the API server for its groups: %w", err)
	}
	for _, group := range groups.Groups {
		if group.Name == "security.openshift.io" {
			return true, nil
		}
	}
	return false, nil
}
