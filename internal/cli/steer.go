package cli

import (
	"context"
	"encoding/json"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// edit is one merge patch, and what to say once it is made.
type edit struct {
	resource schema.GroupVersionResource
	name     string
	patch    map[string]any
	done     string
}

// apply makes an edit, and returns the object as it is afterwards.
func (c *connection) apply(ctx context.Context, e edit) (*unstructured.Unstructured, error) {
	patch, err := json.Marshal(e.patch)
	if err != nil {
		return nil, err
	}
	result, err := c.client.Resource(e.resource).Namespace(c.namespace).
		Patch(ctx, e.name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: fieldManager})
	return result, explain(err, c.namespace)
}

// submit makes an edit, and says so.
func (c *connection) submit(cmd *cobra.Command, output *format, e edit) error {
	result, err := c.apply(cmd.Context(), e)
	if err != nil {
		return err
	}
	return output.print(cmd.OutOrStdout(), result, func(p *page) { p.line("%s", e.done) })
}

// annotating returns a patch that sets an annotation, or removes it if the value is nil.
// The UID keeps the patch from reaching a later object of the same name.
func annotating(object metav1.Object, key string, value *string) map[string]any {
	return map[string]any{"metadata": map[string]any{"uid": object.GetUID(), "annotations": map[string]*string{key: value}}}
}

// steering completes a command that changes one named cluster by the edit that decide returns.
func steering(k *kube, cmd *cobra.Command, decide func(*v1.Elasticsearch) (edit, error)) *cobra.Command {
	output := bindFormat(cmd, "text")
	cmd.ValidArgsFunction = k.completeCluster
	cmd.Args = oneCluster
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, es, err := k.cluster(cmd, args[0])
		if err != nil {
			return err
		}
		e, err := decide(es)
		if err != nil {
			return err
		}
		return c.submit(cmd, output, e)
	}
	return cmd
}

func newPause(k *kube) *cobra.Command {
	cmd := &cobra.Command{Use: "pause NAME", Short: "Stop all changes to a cluster's nodes"}
	return steering(k, cmd, func(es *v1.Elasticsearch) (edit, error) {
		return edit{clustersResource, es.Name, map[string]any{"spec": map[string]any{"paused": true}}, es.Name + " is paused"}, nil
	})
}

func newResume(k *kube) *cobra.Command {
	cmd := &cobra.Command{Use: "resume NAME", Short: "Let the changes to a paused cluster go on"}
	return steering(k, cmd, func(es *v1.Elasticsearch) (edit, error) {
		// Removing the field leaves the object as its manifest has it, and the field without a manager.
		return edit{clustersResource, es.Name, map[string]any{"spec": map[string]any{"paused": nil}}, es.Name + " is not paused"}, nil
	})
}
