package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/watch"

	v1 "github.com/shardwright/shardwright/api/v1"
)

func newStatus(k *kube) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "status [NAME]",
		Short:             "Show a cluster's nodes, the change under way and what it waits for, or list clusters",
		Example:           "  kubectl es status -A\n  kubectl es status logs --watch",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: k.completeCluster,
	}
	output := bindFormat(cmd, "text")
	watching := cmd.Flags().BoolP("watch", "w", false, "Show the cluster again whenever it changes")
	everywhere := cmd.Flags().BoolP("all-namespaces", "A", false, "List the clusters of all namespaces")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case *watching && len(args) == 0:
			return errors.New("name the cluster to watch")
		case *everywhere && len(args) == 1:
			return errors.New("a name needs a namespace: use -n in place of -A")
		}
		c, err := k.connect(cmd)
		if err != nil {
			return err
		}
		ctx, out := cmd.Context(), cmd.OutOrStdout()
		switch {
		case *everywhere:
			return listClusters(ctx, c, metav1.NamespaceAll, output, out)
		case len(args) == 0:
			return listClusters(ctx, c, c.namespace, output, out)
		case *watching:
			return watchCluster(ctx, c, args[0], &screen{out: out, format: output})
		}
		es, err := c.get(ctx, c.namespace, args[0])
		if err != nil {
			return err
		}
		view := viewOf(es)
		return output.print(out, view, view.render)
	}
	return cmd
}

func listClusters(ctx context.Context, c *connection, namespace string, output *format, out io.Writer) error {
	clusters, err := c.list(ctx, namespace)
	if err != nil {
		return err
	}
	views := make([]clusterView, len(clusters))
	for i := range clusters {
		views[i] = viewOf(&clusters[i])
	}
	return output.print(out, views, func(p *page) { renderList(p, namespace, views) })
}

// watchCluster shows a cluster until it is deleted or ctx ends. The server ends a watch now and then;
// each new one starts from the present, so there is no history to lose.
func watchCluster(ctx context.Context, c *connection, name string, s *screen) error {
	for {
		es, err := c.get(ctx, c.namespace, name)
		if err == nil {
			err = s.show(es)
		}
		if err == nil {
			err = follow(ctx, c, es, s)
		}
		if err != nil && ctx.Err() == nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Second):
		}
	}
}

func follow(ctx context.Context, c *connection, es *v1.Elasticsearch, s *screen) error {
	// No version is given, because that of a quiet object is soon too old to watch from.
	watcher, err := c.clusters(es.Namespace).Watch(ctx, metav1.ListOptions{FieldSelector: fields.OneTermEqualSelector("metadata.name", es.Name).String()})
	if err != nil {
		return err
	}
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		object, ok := event.Object.(*unstructured.Unstructured)
		switch {
		case event.Type == watch.Error || !ok:
			// A broken stream is opened again. If the cause lasts, the next read reports it.
			return nil
		case event.Type == watch.Deleted:
			return fmt.Errorf("%s was deleted", es.Name)
		}
		if es, err = decode[v1.Elasticsearch](object); err != nil {
			return err
		}
		if err := s.show(es); err != nil {
			return err
		}
	}
	return nil
}

// screen shows a cluster whenever it looks different: in place on a terminal, and else one after another.
type screen struct {
	out    io.Writer
	format *format
	shown  string
}

func (s *screen) show(es *v1.Elasticsearch) error {
	const home = "\x1b[H\x1b[2J"
	p, view := newPage(s.out), viewOf(es)
	if err := s.format.fill(p, view, view.render); err != nil || p.text.String() == s.shown {
		return err
	}
	var separator string
	switch {
	case s.format.isJSON():
	case p.terminal:
		separator = home
	case s.shown != "":
		separator = "\n---\n"
	}
	s.shown = p.text.String()
	_, err := io.WriteString(s.out, separator+s.shown)
	return err
}
