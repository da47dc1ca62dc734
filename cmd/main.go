// Command manager is the operator.
//
// Its cache can need its own conversion webhook, and the webhook needs a certificate. So the certificate
// comes first, and then one manager serves the webhooks, probes and metrics for as long as the process
// runs. A second manager runs the cache and the controllers, only while this replica is the leader.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"runtime/debug"

	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	ctrlconfig "sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/leaderelection"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/shardwright/shardwright/controllers/backups"
	"github.com/shardwright/shardwright/controllers/config"
	"github.com/shardwright/shardwright/controllers/elasticsearch"
	"github.com/shardwright/shardwright/controllers/nodeset"
	"github.com/shardwright/shardwright/controllers/restore"
	"github.com/shardwright/shardwright/controllers/snapshot"
	"github.com/shardwright/shardwright/controllers/storageversion"
	"github.com/shardwright/shardwright/controllers/user"
	"github.com/shardwright/shardwright/internal/attached"
	"github.com/shardwright/shardwright/internal/kube/clusterlock"
	"github.com/shardwright/shardwright/internal/kube/kubecache"
	"github.com/shardwright/shardwright/internal/metrics"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/webhooks"
	"github.com/shardwright/shardwright/webhooks/conversion"
	// +kubebuilder:scaffold:imports
)

// version is set by the linker.
var version = "dev"

// gcPercent trades a little CPU for memory. The heap is mostly the cache, which Go's default would double.
const gcPercent = 60

// The code that "kubebuilder create api" inserts at the scaffold markers of this file uses the names scheme,
// setupLog, utilruntime and mgr.
var (
	scheme   = runtime.NewScheme()
	setupLog = ctrl.Log
)

func init() {
	utilruntime.Must(kubecache.AddToScheme(scheme))
	// +kubebuilder:scaffold:scheme
}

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
		setupLog.Error(err, "The operator failed")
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
	webhookServer, metricsServer, err := servers(ctx, config, o)
	if err != nil {
		return err
	}
	mgr, err := ctrl.NewManager(config, ctrl.Options{
		Scheme:                 scheme,
		WebhookServer:          webhookServer,
		Metrics:                metricsServer,
		HealthProbeBindAddress: o.probeAddress,
		PprofBindAddress:       o.pprofAddress,
	})
	if err != nil {
		return fmt.Errorf("creating the manager: %w", err)
	}
	if err := addWebhooksAndProbes(mgr, o); err != nil {
		return fmt.Errorf("setting up the webhooks: %w", err)
	}
	lock, err := leaderelection.NewResourceLock(rest.CopyConfig(config), mgr, leaderelection.Options{
		LeaderElection: o.leaderElect, LeaderElectionID: names.LeaderLease, LeaderElectionNamespace: o.operatorNamespace, RenewDeadline: renewDeadline,
	})
	if err != nil {
		return fmt.Errorf("setting up the lease: %w", err)
	}
	controllers := func(ctx context.Context) error { return runControllers(ctx, config, o, openShift) }
	if err := mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
		if !o.leaderElect {
			return controllers(ctx)
		}
		return whileLeading(ctx, lock, controllers)
	})); err != nil {
		return err
	}
	setupLog.Info("Starting", "version", version, "namespaces", o.namespaces, "openShift", openShift)
	return mgr.Start(ctx)
}

// runControllers returns once ctx has ended and every controller has stopped. Each call starts from an
// empty cache, as a new process would.
func runControllers(ctx context.Context, config *rest.Config, o options, openShift bool) error {
	defer metrics.ForgetAll()
	mgr, err := ctrl.NewManager(config, ctrl.Options{
		Scheme:  scheme,
		Cache:   kubecache.Options(o.namespaces),
		Metrics: metricsserver.Options{BindAddress: off},
		// The controllers of an earlier term had the same names.
		Controller: ctrlconfig.Controller{SkipNameValidation: new(true)},
	})
	if err != nil {
		return fmt.Errorf("creating the controllers' manager: %w", err)
	}
	if err := addControllers(mgr, o, openShift); err != nil {
		return fmt.Errorf("setting up the controllers (are the CRDs in config/crd installed?): %w", err)
	}
	// This manager holds no election of its own, so it counts as elected as soon as its caches have synced.
	return startOrGiveUp(ctx, mgr.Start, mgr.Elected())
}

// addWebhooksAndProbes makes readiness mean that the webhooks are serving. It must not wait for the
// cache or for leadership: the Service routes conversions only to a ready pod.
func addWebhooksAndProbes(mgr ctrl.Manager, o options) error {
	ready := healthz.Ping
	if o.webhooks {
		conversion.Setup(mgr)
		if err := webhooks.SetupValidation(mgr, webhooks.Options{Validation: o.rules()}); err != nil {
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
	locks := &clusterlock.Locks{}
	if err := elasticsearch.Setup(mgr, elasticsearch.Options{
		Validation: o.rules(), Credentials: o.credentials, Workers: o.workers, Timeout: o.esTimeout, Locks: locks,
	}); err != nil {
		return err
	}
	if err := nodeset.Setup(mgr, nodeset.Options{OpenShift: openShift, NodeLabels: o.nodeLabels, Workers: o.workers}); err != nil {
		return err
	}
	if err := storageversion.Setup(mgr, storageversion.Options{Namespaces: o.namespaces}); err != nil {
		return err
	}
	for _, setup := range []func(ctrl.Manager, attached.Env) error{backups.Setup, snapshot.Setup, restore.Setup, user.Setup, config.Setup} {
		if err := setup(mgr, attached.NewEnv(mgr, locks)); err != nil {
			return err
		}
	}
	// +kubebuilder:scaffold:builder
	return nil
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
