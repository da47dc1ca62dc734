package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"path"
	"strconv"
	"strings"
	"time"
	"unicode"

	k8svalidation "k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"

	"github.com/shardwright/shardwright/internal/es/esclient"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/security/credentials"
	"github.com/shardwright/shardwright/internal/spec/validation"
)

// off is the address that turns a server off.
const off = "0"

// options are the flags. No server but the webhooks' listens by default, so that several managers
// can run on one machine.
type options struct {
	webhooks       bool
	webhookHost    string
	webhookPort    int
	webhookCertDir string

	namespaces        []string
	operatorNamespace string
	leaderElect       bool
	nodeLabels        []string
	refuseExternalIPs bool
	openShift         *bool // nil: detect
	workers           int
	esTimeout         time.Duration

	metricsAddress, probeAddress, pprofAddress string

	credentials credentials.Options
	log         zap.Options
	showVersion bool
}

func (o *options) parse(flags *flag.FlagSet, args []string) error {
	flags.BoolVar(&o.webhooks, "webhooks", true, "Serve the validating and conversion webhooks. Turn it off outside a cluster.")
	flags.Func("webhook-bind-address", "The `address` of the webhooks. The default is :9443.", o.setWebhookAddress)
	flags.StringVar(&o.webhookCertDir, "webhook-cert-dir", "",
		"A `directory` with tls.crt and tls.key, from cert-manager or OLM. Without it the operator issues its own certificate.")
	flags.Func("namespaces", "The only `namespaces` to manage, with commas. The default is all.", o.addNamespaces)
	flags.StringVar(&o.operatorNamespace, "operator-namespace", cmp.Or(os.Getenv("POD_NAMESPACE"), names.OperatorNamespace),
		"The `namespace` of the leader's lease and of the webhooks' Service and Secret.")
	flags.BoolVar(&o.leaderElect, "leader-elect", false, "Run controllers only while this replica holds the lease.")
	flags.Func("node-labels", "Glob `patterns`, with commas, of the node labels that attributes may expose. "+
		"The default is all; an empty value allows none.", o.addNodeLabels)
	flags.BoolVar(&o.refuseExternalIPs, "refuse-external-ips", false,
		"Refuse new externalIPs in spec.http.service, with which a cluster's editor could take over any address. It needs the webhooks.")
	flags.BoolFunc("openshift", "Leave the pods' user and group to OpenShift: true, false or auto. The default is auto.", o.setOpenShift)
	flags.IntVar(&o.workers, "workers", 8, "How many clusters, and how many node sets, are worked on at once.")
	flags.DurationVar(&o.esTimeout, "elasticsearch-timeout", esclient.DefaultTimeout,
		"The time limit of a request that observes or changes a cluster's nodes. The list of shards gets as long again for every 100,000 copies.")
	flags.StringVar(&o.metricsAddress, "metrics-bind-address", off, "The `address` of the metrics, over HTTPS and for authorised readers only. 0 is off.")
	flags.StringVar(&o.probeAddress, "health-probe-bind-address", off, "The `address` of /healthz and /readyz. 0 is off.")
	flags.StringVar(&o.pprofAddress, "pprof-bind-address", off, "The `address` of Go's profiles, which are not authenticated. 0 is off.")
	flags.BoolVar(&o.showVersion, "version", false, "Print the version and exit.")
	o.credentials.BindFlags(flags)
	o.log.BindFlags(flags)

	switch err := flags.Parse(args); {
	case err != nil:
		return err
	case flags.NArg() > 0:
		return fmt.Errorf("unexpected argument %q: write a flag and its value as --flag=value", flags.Arg(0))
	case o.workers < 1:
		return fmt.Errorf("--workers is %d: it must be at least 1", o.workers)
	case o.esTimeout < time.Second || o.esTimeout > 10*time.Minute:
		return fmt.Errorf("--elasticsearch-timeout is %s: it must be from 1s to 10m", o.esTimeout)
	case o.refuseExternalIPs && !o.webhooks:
		return errors.New("--refuse-external-ips needs the webhooks, which check each edit: leave out --webhooks=false")
	}
	return nil
}

// rules is what the flags add to validation.
func (o *options) rules() validation.Options {
	return validation.Options{NodeLabels: o.nodeLabels, RefuseExternalIPs: o.refuseExternalIPs}
}

func (o *options) setWebhookAddress(address string) error {
	host, port, err := net.SplitHostPort(address)
	number, _ := strconv.Atoi(port)
	if err != nil || number < 1 || number > 65535 {
		return errors.New("it must be an address such as :9443")
	}
	o.webhookHost, o.webhookPort = host, number
	return nil
}

func (o *options) addNamespaces(list string) error {
	for _, namespace := range split(list) {
		if problems := k8svalidation.IsDNS1123Label(namespace); len(problems) > 0 {
			return fmt.Errorf("%q is not the name of a namespace: %s", namespace, problems[0])
		}
		o.namespaces = append(o.namespaces, namespace)
	}
	return nil
}

func (o *options) addNodeLabels(list string) error {
	if o.nodeLabels == nil {
		o.nodeLabels = []string{}
	}
	for _, pattern := range split(list) {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("%q is not a glob pattern such as topology.kubernetes.io/*: %w", pattern, err)
		}
		o.nodeLabels = append(o.nodeLabels, pattern)
	}
	return nil
}

func (o *options) setOpenShift(text string) error {
	if text == "auto" {
		o.openShift = nil
		return nil
	}
	value, err := strconv.ParseBool(text)
	if err != nil {
		return errors.New("it must be true, false or auto")
	}
	o.openShift = &value
	return nil
}

func split(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}
