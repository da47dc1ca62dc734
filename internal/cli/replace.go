package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	k8svalidation "k8s.io/apimachinery/pkg/util/validation"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
)

func newReplace(k *kube) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "replace POD",
		Short:             "Give a node new, empty volumes, once its shards are safe on other nodes",
		Example:           "  kubectl es replace logs-es-hot-0 --wait\n  kubectl es replace logs-es-hot-0 --withdraw",
		Args:              onePod,
		ValidArgsFunction: k.completeNode,
	}
	output := bindFormat(cmd, "text")
	wait := cmd.Flags().Bool("wait", false, "Show the progress until the new node has joined")
	withdraw := cmd.Flags().Bool("withdraw", false, "Take the request back, which is possible until the volume is deleted")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *wait && *withdraw {
			return errors.New("give either --wait or --withdraw")
		}
		c, err := k.connect(cmd)
		if err != nil {
			return err
		}
		r, err := c.findReplacement(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		if *withdraw {
			return r.withdraw(cmd, output)
		}
		request, err := r.request()
		if err != nil {
			return err
		}
		return request.submit(cmd, output, *wait)
	}
	return cmd
}

func onePod(_ *cobra.Command, args []string) error {
	if len(args) != 1 || len(k8svalidation.IsDNS1123Subdomain(args[0])) > 0 {
		return errors.New("name one pod, such as logs-es-hot-0; kubectl es status NAME lists a cluster's nodes")
	}
	return nil
}

// replacement is a node that a person wants replaced, or no longer does.
type replacement struct {
	*connection
	es   *v1.Elasticsearch
	node string
	// claim is the node's data claim. It is nil if there is none.
	claim *corev1.PersistentVolumeClaim
}

// findReplacement finds a node's cluster by its data claim, because the pod may not exist. The pod serves if the claim does not.
func (c *connection) findReplacement(ctx context.Context, node string) (*replacement, error) {
	r := &replacement{connection: c, node: node}
	var cluster string
	claim, err := c.core.PersistentVolumeClaims(c.namespace).Get(ctx, names.DataClaim(node), metav1.GetOptions{})
	switch {
	case err == nil:
		r.claim, cluster = claim, claim.Labels[v1.LabelCluster]
	case !apierrors.IsNotFound(err):
		return nil, err
	default:
		pod, err := c.core.Pods(c.namespace).Get(ctx, node, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			return nil, fmt.Errorf("namespace %s has neither the pod %s nor its data claim %s: kubectl es status NAME lists a cluster's nodes",
				c.namespace, node, names.DataClaim(node))
		} else if err != nil {
			return nil, err
		}
		cluster = pod.Labels[v1.LabelCluster]
	}
	if cluster == "" {
		return nil, fmt.Errorf("%s is not a node of a cluster that Shardwright runs: kubectl es status NAME lists a cluster's nodes", node)
	}
	r.es, err = c.get(ctx, c.namespace, cluster)
	return r, err
}

// stage is how far the operator has come in replacing the node. It is empty if it has not begun.
func (r *replacement) stage() v1.Stage {
	if change := changeOf(r.es, r.node); change != nil && change.Kind == v1.ChangeReplace {
		return change.Stage
	}
	return ""
}

func (r *replacement) request() (*nodeRequest, error) {
	cluster, claim := r.es.Name, names.DataClaim(r.node)
	switch {
	case r.claim == nil && r.stage() != "":
		return nil, fmt.Errorf("%s is being replaced already, and its old volume is gone: follow it with kubectl es status %s --watch", r.node, cluster)
	case r.claim == nil:
		return nil, fmt.Errorf("%s has no data claim %s, so there is no volume to replace. If its data is in the pod, as with an emptyDir, "+
			"a restart gives it an empty volume: kubectl es restart %s --node %s", r.node, claim, cluster, r.node)
	case !slices.Contains(nodeNames(r.es), r.node):
		return nil, fmt.Errorf("%s has no node %s now, although the claim %s is left: if you no longer need its data, delete the claim yourself", cluster, r.node, claim)
	}
	done := r.node + " will be replaced" + afterPause(r.es) + ". Its volume is deleted once its shards are safe on other nodes"
	switch {
	case r.claim.DeletionTimestamp != nil && r.stage() != "":
		done = "the volume of " + r.node + " is being deleted already"
	case r.stage() == v1.StageRejoining:
		done += ". It has only just been replaced, so this is a second replacement, which --withdraw takes back"
	case r.stage() == "" && r.claim.DeletionTimestamp == nil && isMember(r.es, r.node):
		done += afterWindow(r.es) // A node that is down does not wait for a window.
	}
	return &nodeRequest{
		connection: r.connection, cluster: cluster, node: r.node, noun: "replacement", outcome: "replaced",
		edit:     edit{claimsResource, claim, annotating(r.claim, v1.AnnotationReplace, new("true")), done},
		withdraw: fmt.Sprintf("kubectl es replace -n %s %s --withdraw", r.namespace, r.node),
		look:     r.look,
	}, nil
}

func (r *replacement) look(ctx context.Context) (requestState, error) {
	now, err := r.core.PersistentVolumeClaims(r.namespace).Get(ctx, r.claim.Name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		return requestOpen, nil
	case err != nil:
		return requestOpen, err
	case now.UID != r.claim.UID:
		return requestServed, nil
	case now.DeletionTimestamp == nil && now.Annotations[v1.AnnotationReplace] != "true":
		return requestWithdrawn, nil
	}
	return requestOpen, nil
}

func (r *replacement) withdraw(cmd *cobra.Command, output *format) error {
	tooLate := fmt.Errorf("it is too late to withdraw: the claim %s has been deleted, and %s comes back with an empty volume. "+
		"Follow it with kubectl es status %s --watch", names.DataClaim(r.node), r.node, r.es.Name)
	requested := r.claim != nil && metav1.HasAnnotation(r.claim.ObjectMeta, v1.AnnotationReplace)
	switch {
	case r.claim == nil && r.stage() != "", r.claim != nil && r.claim.DeletionTimestamp != nil, !requested && r.stage() == v1.StageRejoining:
		return tooLate
	case !requested && r.stage() != "":
		return fmt.Errorf("there is no request to withdraw, but the status shows %s being replaced. Unless a request was withdrawn just now, "+
			"the spec is the cause: revert the change to the set's volumeClaimTemplates, or remove replaceLostNodes", r.node)
	case !requested:
		return fmt.Errorf("there is no request to replace %s, so there is nothing to withdraw. If there was one, it has been carried out or withdrawn", r.node)
	}
	result, err := r.apply(cmd.Context(), edit{resource: claimsResource, name: r.claim.Name, patch: annotating(r.claim, v1.AnnotationReplace, nil)})
	// The operator may have deleted the claim since it was read.
	if _, gone := errors.AsType[missingError](err); gone || err == nil && result.GetDeletionTimestamp() != nil {
		return tooLate
	}
	if err != nil {
		return err
	}
	return output.print(cmd.OutOrStdout(), result, func(p *page) { p.line("the request to replace %s is withdrawn", r.node) })
}
