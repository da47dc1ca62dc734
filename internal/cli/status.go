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
		Short:             "Show a cluster's nodes, disks and problems, the change under way and what it waits for, or list clusters",
		Example:           "  kubectl es status -A\n  kubectl es status logs --watch",
		Args:              cobra.MatchAll(cobra.MaximumNArgs(1), noEmptyFlags(loginFlag)),
		ValidArgsFunction: k.completeCluster,
	}
	output := bindFormat(cmd, "text")
	watching := cmd.Flags().BoolP("watch", "w", false, "Show the cluster again whenever it changes")
	everywhere := cmd.Flags().BoolP("all-namespaces", "A", false, "List the clusters of all namespaces")
	asking := cmd.Flags().Bool("live", true, "Ask Elasticsearch for each node's disk use and shards, and Kubernetes for the pods")
	loginSecret := bindLogin(cmd)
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
		}
		es, err := c.get(ctx, c.namespace, args[0])
		if err != nil {
			return err
		}
		var live liveState
		if *asking {
			live = c.readLive(ctx, es, *loginSecret)
		}
		if *watching {
			s := &screen{out: out, format: output, live: live}
			if *asking {
				ctx, stop := context.WithCancel(ctx)
				defer stop()
				s.updates = c.pollLive(ctx, es.Name, *loginSecret)
			}
			return watchCluster(ctx, c, es.Name, s)
		}
		view := viewOf(es).with(live)
		if err := output.print(out, view, view.render); err != nil {
			return err
		}
		note := newPage(cmd.ErrOrStderr())
		view.renderLiveError(note)
		return note.flush()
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
	for {
		select {
		case s.live = <-s.updates:
		case event := <-watcher.ResultChan():
			object, ok := event.Object.(*unstructured.Unstructured)
			switch {
			case event.Type == watch.Error || !ok:
				// A stream that has ended or broken is opened again. If the cause lasts, the next read reports it.
				return nil
			case event.Type == watch.Deleted:
				return fmt.Errorf("%s was deleted", es.Name)
			}
			if es, err = decode[v1.Elasticsearch](object); err != nil {
				return err
			}
		}
		if err := s.show(es); err != nil {
			return err
		}
	}
}

// screen shows a cluster whenever it looks different: in place on a terminal, and else one after another.
type screen struct {
	out    io.Writer
	format *format
	shown  string
	// live is what Elasticsearch and the pods last showed. updates is nil if they are not asked.
	live    liveState
	updates <-chan liveState
}

func (s *screen) show(es *v1.Elasticsearch) error {
	const home = "\x1b[H\x1b[2J"
	p, view := newPage(s.out), viewOf(es).with(s.live)
	// The screen is cleared each time, so a note on standard error would not stay.
	render := func(p *page) { view.render(p); view.renderLiveError(p) }
	if err := s.format.fill(p, view, render); err != nil || p.text.String() == s.shown {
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
