package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/dynamic"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	v1 "github.com/shardwright/shardwright/api/v1"
)

var (
	clustersResource = v1.GroupVersion.WithResource("elasticsearches")
	setsResource     = v1.GroupVersion.WithResource("nodesets")
	podsResource     = corev1.SchemeGroupVersion.WithResource("pods")
	claimsResource   = corev1.SchemeGroupVersion.WithResource("persistentvolumeclaims")
)

const fieldManager = "kubectl-es"

// kube is kubectl's connection flags. Nothing is loaded until a command connects.
type kube struct {
	rules     *clientcmd.ClientConfigLoadingRules
	overrides clientcmd.ConfigOverrides
}

func newKube(root *cobra.Command) *kube {
	k := &kube{rules: clientcmd.NewDefaultClientConfigLoadingRules()}
	flags := root.PersistentFlags()
	flags.StringVar(&k.rules.ExplicitPath, clientcmd.RecommendedConfigPathFlag, "", "Path to the kubeconfig file to use")
	names := clientcmd.RecommendedConfigOverrideFlags("")
	names.ClusterOverrideFlags.APIServer.ShortName = "s"
	clientcmd.BindOverrideFlags(&k.overrides, flags, names)
	return k
}

// connection is an API server and the namespace to work in.
type connection struct {
	config    *rest.Config
	client    dynamic.Interface
	core      *corev1client.CoreV1Client
	namespace string
	// explicit is whether a flag named the namespace.
	explicit bool
}

func (k *kube) connect(cmd *cobra.Command) (*connection, error) {
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(k.rules, &k.overrides)
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no Kubernetes cluster is configured: set KUBECONFIG, or pass --kubeconfig")
	}
	if err != nil {
		return nil, err
	}
	config.WarningHandler = rest.NewWarningWriter(cmd.ErrOrStderr(), rest.WarningWriterOptions{Deduplicate: true})
	// A plan reads every cluster of a fleet, which the default of five requests a second would drag out.
	config.QPS, config.Burst = 50, 100
	c := &connection{config: config}
	if c.namespace, c.explicit, err = loader.Namespace(); err != nil {
		return nil, err
	}
	if c.core, err = corev1client.NewForConfig(config); err != nil {
		return nil, err
	}
	c.client, err = dynamic.NewForConfig(config)
	return c, err
}

// cluster connects, and reads the cluster that a command names.
func (k *kube) cluster(cmd *cobra.Command, name string) (*connection, *v1.Elasticsearch, error) {
	c, err := k.connect(cmd)
	if err != nil {
		return nil, nil, err
	}
	es, err := c.get(cmd.Context(), c.namespace, name)
	return c, es, err
}

func (c *connection) clusters(namespace string) dynamic.ResourceInterface {
	return c.client.Resource(clustersResource).Namespace(namespace)
}

func (c *connection) get(ctx context.Context, namespace, name string) (*v1.Elasticsearch, error) {
	object, err := c.clusters(namespace).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, explain(err, namespace)
	}
	return decode[v1.Elasticsearch](object)
}

// list takes "" for all namespaces.
func (c *connection) list(ctx context.Context, namespace string) ([]v1.Elasticsearch, error) {
	objects, err := c.clusters(namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, explain(err, namespace)
	}
	list, err := decode[v1.ElasticsearchList](objects)
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}

func (c *connection) nodeSets(ctx context.Context, es *v1.Elasticsearch) ([]v1.NodeSet, error) {
	objects, err := c.client.Resource(setsResource).Namespace(es.Namespace).List(ctx, ofCluster(es))
	if err != nil {
		return nil, err
	}
	list, err := decode[v1.NodeSetList](objects)
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}

func ofCluster(es *v1.Elasticsearch) metav1.ListOptions {
	return metav1.ListOptions{LabelSelector: labels.Set{v1.LabelCluster: es.Name}.String()}
}

func decode[T any](object json.Marshaler) (*T, error) {
	data, err := object.MarshalJSON()
	if err != nil {
		return nil, err
	}
	typed := new(T)
	return typed, json.Unmarshal(data, typed)
}

// explain tells a missing object from a missing API, for which the server has the same status.
func explain(err error, namespace string) error {
	switch {
	case !apierrors.IsNotFound(err):
		return err
	case apierrors.IsUnexpectedServerError(err), strings.HasPrefix(err.Error(), "the server could not find"):
		return fmt.Errorf("this Kubernetes cluster does not serve %s: install the operator, or pick another --context", v1.GroupVersion)
	}
	return missingError{fmt.Errorf("%w in namespace %s", err, namespace)}
}

// missingError says that an object does not exist.
type missingError struct{ error }

// oneCluster accepts the arguments of a command that works on one named cluster.
func oneCluster(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return errors.New("name one cluster; kubectl es status lists them")
	}
	return nil
}

// completeCluster completes the one argument that names a cluster.
func (k *kube) completeCluster(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	if c, err := k.connect(cmd); err == nil && len(args) == 0 {
		// A shell has no place to show an error.
		clusters, _ := c.list(cmd.Context(), c.namespace)
		for _, es := range clusters {
			names = append(names, es.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// completeFrom completes a flag whose choices come from the named cluster.
func (k *kube) completeFrom(choices func(*v1.Elasticsearch) []string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if c, err := k.connect(cmd); err == nil && len(args) == 1 {
			if es, err := c.get(cmd.Context(), c.namespace, args[0]); err == nil {
				return choices(es), cobra.ShellCompDirectiveNoFileComp
			}
		}
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
}

func setNames(es *v1.Elasticsearch) (names []string) {
	for _, set := range es.Spec.NodeSets {
		names = append(names, set.Name)
	}
	return names
}
