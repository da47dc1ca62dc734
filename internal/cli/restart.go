package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

func newRestart(k *kube) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "restart NAME",
		Short:             "Restart a cluster's nodes, one set's or one node, as safely as for any other change",
		Example:           "  kubectl es restart logs\n  kubectl es restart logs --node-set hot\n  kubectl es restart logs --node logs-es-hot-1 --wait",
		Args:              oneCluster,
		ValidArgsFunction: k.completeCluster,
	}
	output, flags := bindFormat(cmd, "text"), cmd.Flags()
	set := flags.String("node-set", "", "Restart only this set")
	node := flags.String("node", "", "Restart only the node in this pod")
	wait := flags.Bool("wait", false, "With --node, show the progress until the node is back")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("node-set", k.completeFrom(setNames)))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("node", k.completeFrom(nodeNames)))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// An empty value, as from an unset shell variable, must not mean the whole cluster.
		oneSet, oneNode := flags.Changed("node-set"), flags.Changed("node")
		switch {
		case oneSet && oneNode:
			return errors.New("give either --node or --node-set")
		case *wait && !oneNode:
			return errors.New("--wait needs --node: follow the restart of several nodes with kubectl es status --watch")
		}
		c, es, err := k.cluster(cmd, args[0])
		if err != nil {
			return err
		}
		e := edit{clustersResource, es.Name, restartPatch(), es.Name + " will restart"}
		switch {
		case oneNode:
			request, err := c.restartNode(cmd.Context(), es, *node)
			if err != nil {
				return err
			}
			return request.submit(cmd, output, *wait)
		case oneSet && !slices.Contains(setNames(es), *set):
			return fmt.Errorf("%s has no set %q: choose from %s", es.Name, *set, strings.Join(setNames(es), ", "))
		case oneSet:
			e.resource, e.name, e.done = setsResource, names.Set(es.Name, *set), fmt.Sprintf("set %s of %s will restart", *set, es.Name)
		}
		e.done += afterPause(es) + afterWindow(es) + afterCanary(es)
		return c.submit(cmd, output, e)
	}
	return cmd
}

func restartValue() string { return time.Now().UTC().Format(time.RFC3339Nano) }

func restartPatch() map[string]any {
	return map[string]any{"metadata": map[string]any{"annotations": map[string]string{v1.AnnotationRestart: restartValue()}}}
}

// restartNode prepares the request to restart one node. The request is an annotation on the pod, and ends with that pod.
func (c *connection) restartNode(ctx context.Context, es *v1.Elasticsearch, node string) (*nodeRequest, error) {
	if !slices.Contains(nodeNames(es), node) {
		return nil, fmt.Errorf("%s has no node %q: kubectl es status %s lists its nodes", es.Name, node, es.Name)
	}
	pods := c.core.Pods(es.Namespace)
	pod, err := pods.Get(ctx, node, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		return nil, fmt.Errorf("the pod %s does not exist just now, so there is nothing to restart: kubectl es status %s says what the cluster waits for", node, es.Name)
	case err != nil:
		return nil, err
	case pod.Labels[v1.LabelCluster] != es.Name:
		return nil, fmt.Errorf("the pod %s does not belong to %s: kubectl es status %s says what the cluster waits for", node, es.Name, es.Name)
	}
	return &nodeRequest{
		connection: c, cluster: es.Name, node: node, noun: "restart", outcome: "restarted",
		edit:     edit{podsResource, node, annotating(pod, v1.AnnotationRestart, new(restartValue())), node + " will restart" + afterPause(es) + afterWindow(es)},
		withdraw: fmt.Sprintf("kubectl annotate -n %s pod %s %s-", es.Namespace, node, v1.AnnotationRestart),
		look: func(ctx context.Context) (requestState, error) {
			now, err := pods.Get(ctx, node, metav1.GetOptions{})
			switch {
			case apierrors.IsNotFound(err):
				return requestOpen, nil
			case err != nil:
				return requestOpen, err
			case now.UID != pod.UID && isReady(now):
				return requestServed, nil
			case now.UID == pod.UID && now.DeletionTimestamp == nil && now.Annotations[v1.AnnotationRestart] == "":
				return requestWithdrawn, nil
			}
			return requestOpen, nil
		},
	}, nil
}

func isReady(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

// The next three functions tell of what a request will wait for, so that nobody waits for it unawares.

func afterPause(es *v1.Elasticsearch) string {
	if es.Spec.Paused {
		return " once the cluster is resumed"
	}
	return ""
}

func afterWindow(es *v1.Elasticsearch) string {
	if opening := desired.Granted(es).Windows.NextOpening(time.Now()); !opening.IsZero() {
		return ". The next window opens on " + upcoming(opening)
	}
	return ""
}

func afterCanary(es *v1.Elasticsearch) (text string) {
	canary := desired.Granted(es).Canary
	if canary.Soak > 0 {
		text += ". The first node then soaks for " + strings.TrimSpace(es.Spec.UpdateStrategy.Canary.Soak)
	}
	if canary.Manual {
		text += ". The nodes after the first wait for kubectl es approve"
	}
	return text
}
