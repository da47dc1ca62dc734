package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/cli/manifest"
	"github.com/shardwright/shardwright/internal/plan/preview"
	"github.com/shardwright/shardwright/internal/spec/prerequisites"
	"github.com/shardwright/shardwright/internal/spec/validation"
)

// forecast is what applying one manifest would do. It is the output of -o json.
type forecast struct {
	verdict
	preview.Forecast

	Namespace string `json:"namespace"`
	Exists    bool   `json:"exists"`
	// Unavailable is why a valid manifest has no plan.
	Unavailable string `json:"unavailable,omitempty"`

	// unseen is whether the cluster exists without a ledger to plan from.
	unseen bool
}

func newPlan(k *kube) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan -f FILE",
		Short: "Show the steps that applying a manifest would cause, in order",
		Long: `Show the steps that applying a manifest would cause, in order.

The operator's own planner works them out from the cluster's status. Nothing is changed, and
Elasticsearch is not asked. The exit code is 1 if a manifest would be refused, or has no plan.`,
		Example: "  kubectl es plan -f logs.yaml",
	}
	input, output, rules := bindFiles(cmd), bindFormat(cmd, "text"), bindRules(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		clusters, err := readClusters(cmd, input)
		if err != nil {
			return err
		}
		c, err := k.connect(cmd)
		if err != nil {
			return err
		}
		forecasts, verdicts := make([]forecast, len(clusters)), make([]verdict, len(clusters))
		for i, d := range clusters {
			if forecasts[i], err = foresee(cmd.Context(), c, d, *rules); err != nil {
				return fmt.Errorf("%s: %w", d, err)
			}
			verdicts[i] = forecasts[i].verdict
		}
		err = output.print(cmd.OutOrStdout(), forecasts, func(p *page) {
			for _, f := range forecasts {
				f.render(p)
			}
		})
		for _, f := range forecasts {
			if f.Unavailable != "" {
				err = errors.Join(err, fmt.Errorf("%s has no plan: %s", f.subject, f.Unavailable))
			}
		}
		return errors.Join(err, refusals(verdicts))
	}
	return cmd
}

func foresee(ctx context.Context, c *connection, d document, rules validation.Options) (forecast, error) {
	f := forecast{Namespace: cmp.Or(d.GetNamespace(), c.namespace)}
	if c.explicit && f.Namespace != c.namespace {
		return f, fmt.Errorf("its namespace is %s, not %s: leave out --namespace", f.Namespace, c.namespace)
	}
	es, errs, warnings := manifest.Decode(d.Unstructured)
	if es == nil {
		f.verdict = newVerdict(d, errs, warnings)
		return f, nil
	}
	es.Namespace = f.Namespace
	live, err := c.get(ctx, es.Namespace, es.Name)
	if _, missing := errors.AsType[missingError](err); err != nil && !missing {
		return f, err
	}
	var sets []v1.NodeSet
	if f.Exists = live != nil; f.Exists {
		if sets, err = c.nodeSets(ctx, live); apierrors.IsForbidden(err) {
			warnings = append(warnings, "you may not list NodeSets, so the plan leaves out what an autoscaler or a restart of one set has asked for")
		} else if err != nil {
			return f, err
		}
		inherit(es, live, d.Unstructured)
		f.unseen = live.Status.Orchestration == nil
	}

	errs, more := validation.ValidateUpdate(cmp.Or(live, &v1.Elasticsearch{}), es, rules)
	if f.verdict = newVerdict(d, errs, append(warnings, more...)); !f.Valid {
		return f, nil
	}
	f.Forecast, err = preview.Run(es, sets, f.Exists && !equality.Semantic.DeepEqual(live.Spec.SecureSettings, es.Spec.SecureSettings))
	if err != nil {
		f.Unavailable = err.Error()
	}
	f.Warnings = append(f.Warnings, prerequisites.Check(ctx, c.client, es, &f.Forecast)...)
	return f, nil
}

// inherit gives es what applying its manifest would keep of the live object: the status, and what
// commands such as restart and pause have set.
func inherit(es, live *v1.Elasticsearch, written *unstructured.Unstructured) {
	es.Status, es.UID, es.Generation = live.Status, live.UID, live.Generation
	annotations := map[string]string{}
	maps.Copy(annotations, live.Annotations)
	maps.Copy(annotations, es.Annotations)
	es.Annotations = annotations
	if _, given, _ := unstructured.NestedFieldNoCopy(written.Object, "spec", "paused"); !given && !pausedByApply(live) {
		es.Spec.Paused = live.Spec.Paused
	}
}

// pausedByApply reports whether spec.paused came from a manifest, so that applying one without it resumes.
func pausedByApply(live *v1.Elasticsearch) bool {
	var applied struct{ Spec struct{ Paused bool } }
	if json.Unmarshal([]byte(live.Annotations[corev1.LastAppliedConfigAnnotation]), &applied) == nil && applied.Spec.Paused {
		return true
	}
	return slices.ContainsFunc(live.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool {
		var owned struct {
			Spec struct {
				Paused *struct{} `json:"f:paused"`
			} `json:"f:spec"`
		}
		return entry.Operation == metav1.ManagedFieldsOperationApply && entry.FieldsV1 != nil &&
			json.Unmarshal(entry.FieldsV1.GetRawBytes(), &owned) == nil && owned.Spec.Paused != nil
	})
}

func (f forecast) render(p *page) {
	switch {
	case !f.Valid:
		p.line("%s would be %s", f.subject, p.paint(red, "refused"))
	case f.Unavailable != "":
		p.line("%s in namespace %s has %s", f.subject, f.Namespace, p.paint(red, "no plan"))
	case !f.Exists:
		p.line("%s would be created in namespace %s", f.subject, f.Namespace)
	case f.unseen:
		p.line("%s in namespace %s has not been started by the operator, so this plan is for a new cluster:", f.subject, f.Namespace)
	case len(f.Steps) == 0 && len(f.Stalls) == 0:
		p.line("%s in namespace %s: no node restarts, joins or leaves", f.subject, f.Namespace)
	default:
		p.line("%s in namespace %s:", f.subject, f.Namespace)
	}
	for i, s := range f.Steps {
		nodes := strings.Join(s.Nodes, ", ")
		switch {
		case s.Master && len(s.Nodes) == 1:
			nodes += " (master)"
		case s.Master:
			nodes += " (with masters)"
		}
		if len(s.Because) > 0 {
			nodes += ", because of " + strings.Join(s.Because, ", ")
		}
		if s.Detail != "" {
			nodes += ", " + s.Detail
		}
		p.line("%3d. %s %s", i+1, p.paint(bold, s.Action), nodes)
	}
	if len(f.Needs) > 0 {
		p.line("  Some of these steps wait for nodes that are down: %s", strings.Join(f.Needs, ", "))
	}
	if len(f.Stalls) > 0 {
		p.line("  It would wait for:")
		renderWaits(p, f.Stalls)
	}
	f.renderFindings(p)
}
