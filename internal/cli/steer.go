package cli

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

// edit is one merge patch, and what to say once it is made.
type edit struct {
	resource schema.GroupVersionResource
	name     string
	patch    map[string]any
	done     string
}

// steering completes a command that changes one named cluster by the edit that decide returns.
func steering(k *kube, cmd *cobra.Command, decide func(*v1.Elasticsearch) (edit, error)) *cobra.Command {
	output := bindFormat(cmd, "text")
	cmd.ValidArgsFunction = k.completeCluster
	cmd.Args = oneCluster
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, err := k.connect(cmd)
		if err != nil {
			return err
		}
		es, err := c.get(cmd.Context(), c.namespace, args[0])
		if err != nil {
			return err
		}
		e, err := decide(es)
		if err != nil {
			return err
		}
		patch, err := json.Marshal(e.patch)
		if err != nil {
			return err
		}
		result, err := c.client.Resource(e.resource).Namespace(c.namespace).
			Patch(cmd.Context(), e.name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: fieldManager})
		if err != nil {
			return explain(err, c.namespace)
		}
		return output.print(cmd.OutOrStdout(), result, func(p *page) { p.line("%s", e.done) })
	}
	return cmd
}

func newRestart(k *kube) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "restart NAME",
		Short:   "Restart a cluster's nodes, or one set's, as safely as for any other change",
		Example: "  kubectl es restart logs\n  kubectl es restart logs --node-set hot",
	}
	set := cmd.Flags().String("node-set", "", "Restart only this set")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("node-set", k.completeFrom(setNames)))
	return steering(k, cmd, func(es *v1.Elasticsearch) (edit, error) {
		annotations := map[string]string{v1.AnnotationRestart: time.Now().UTC().Format(time.RFC3339Nano)}
		e := edit{clustersResource, es.Name, map[string]any{"metadata": map[string]any{"annotations": annotations}}, es.Name + " will restart"}
		// An empty value, as from an unset shell variable, must not mean the whole cluster.
		if cmd.Flags().Changed("node-set") {
			if !slices.Contains(setNames(es), *set) {
				return edit{}, fmt.Errorf("%s has no set %q: choose from %s", es.Name, *set, strings.Join(setNames(es), ", "))
			}
			e.resource, e.name, e.done = setsResource, names.Set(es.Name, *set), fmt.Sprintf("set %s of %s will restart", *set, es.Name)
		}
		if es.Spec.Paused {
			e.done += " once the cluster is resumed"
		}
		e.done += pacing(es)
		return e, nil
	})
}

// pacing tells of the window and the canary that a restart will wait for, so that nobody waits for it unawares.
func pacing(es *v1.Elasticsearch) (text string) {
	want := desired.Granted(es)
	if opening := want.Windows.NextOpening(time.Now()); !opening.IsZero() {
		text += ". The next window opens on " + upcoming(opening)
	}
	if want.Canary.Soak > 0 {
		text += ". The first node then soaks for " + strings.TrimSpace(es.Spec.UpdateStrategy.Canary.Soak)
	}
	if want.Canary.Manual {
		text += ". The nodes after the first wait for kubectl es approve"
	}
	return text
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
