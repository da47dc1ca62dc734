//go:build e2e

package harness

import (
	"context"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/preview"
	"github.com/shardwright/shardwright/internal/spec/prerequisites"
)

// Get reads the Elasticsearch.
func (s *Scenario) Get() *v1.Elasticsearch {
	s.T.Helper()
	es := &v1.Elasticsearch{}
	s.persist(func() error { return s.Kube.Get(s.T.Context(), s.Key(s.Name), es) })
	return es
}

// Apply creates the Elasticsearch or replaces its spec, without asking for a plan.
func (s *Scenario) Apply(spec v1.ElasticsearchSpec) *v1.Elasticsearch {
	s.T.Helper()
	return s.Update(func(es *v1.Elasticsearch) { es.Spec = *spec.DeepCopy() })
}

// Update changes the Elasticsearch, or creates it.
func (s *Scenario) Update(change func(*v1.Elasticsearch)) *v1.Elasticsearch {
	s.T.Helper()
	var es *v1.Elasticsearch
	s.persist(func() error {
		es = &v1.Elasticsearch{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: s.Name}}
		_, err := controllerutil.CreateOrUpdate(s.T.Context(), s.Kube, es, func() error {
			change(es)
			return nil
		})
		return err
	})
	return es
}

// Edit applies a spec after asking what it will do, both of the planner and of a server-side dry run.
// The next Settle holds the pods to that answer.
func (s *Scenario) Edit(spec v1.ElasticsearchSpec) Moves {
	s.T.Helper()
	var forecast preview.Forecast
	s.Eventually(func(g Gomega) {
		es := s.Get()
		es.Spec = *spec.DeepCopy()
		var sets v1.NodeSetList
		err := s.Kube.List(s.T.Context(), &sets, client.InNamespace(s.Namespace))
		g.Expect(err).NotTo(HaveOccurred())
		forecast, err = preview.Run(es.DeepCopy(), sets.Items, false)
		g.Expect(err).NotTo(HaveOccurred())
		prerequisites.Check(s.T.Context(), dynamic.NewForConfigOrDie(s.Kube.Config), es, &forecast)

		// The resourceVersion makes sure that the webhook saw the same status.
		var warnings []string
		err = s.Kube.Update(context.WithValue(s.T.Context(), warningsKey{}, &warnings), es, client.DryRunAll)
		if refused(err) {
			StopTrying("the edit was refused").Wrap(err).Now()
		}
		g.Expect(err).NotTo(HaveOccurred())
		s.Logf("the dry run warns: %q", warnings)
		var warned []string
		for _, warning := range warnings {
			if line, ok := strings.CutPrefix(warning, "plan: "); ok {
				warned = append(warned, line)
			}
		}
		if !slices.Equal(warned, forecast.Summary()) {
			s.Violation("the dry run differs from the plan, %q", forecast.Summary())
		}
	}).Should(Succeed())

	moves := forecastMoves(forecast)
	s.forecast = &moves
	s.Apply(spec)
	return moves
}

// DryRun asks the API server about a spec, and returns its warnings and its refusal, if any.
func (s *Scenario) DryRun(spec v1.ElasticsearchSpec) (warnings []string, refusal error) {
	s.T.Helper()
	s.persist(func() error {
		es := s.Get()
		es.Spec, warnings = *spec.DeepCopy(), nil
		refusal = s.Kube.Update(context.WithValue(s.T.Context(), warningsKey{}, &warnings), es, client.DryRunAll)
		if refused(refusal) {
			return nil
		}
		return refusal
	})
	s.Logf("the dry run warns: %q, and refuses: %v", warnings, refusal)
	return warnings, refusal
}

// Change is Edit, then Settle.
func (s *Scenario) Change(spec v1.ElasticsearchSpec, want Moves) {
	s.T.Helper()
	s.Edit(spec)
	s.Settle(want)
}

// Delete deletes the Elasticsearch and waits for its pods to go. Its claims stay.
func (s *Scenario) Delete() {
	s.T.Helper()
	s.ExpectOutage()
	Kubectl(s.T, "delete", "--namespace", s.Namespace, "elasticsearch.shardwright.io", s.Name, "--timeout=2m")
	s.Eventually(s.Pods, 4*time.Minute).Should(BeEmpty())
	s.REST.Disconnect()
	s.mark = time.Now()
}

// Wipe deletes the Elasticsearch with its claims, so that the next one is a new cluster. The claims of its repositories stay.
func (s *Scenario) Wipe() {
	s.T.Helper()
	s.CheckDocuments()
	s.writer.forget()
	kept := s.Get().Spec.Snapshots.Claims()
	s.Delete()
	for name, claim := range s.Claims() {
		if !slices.Contains(kept, name) {
			s.Expect(client.IgnoreNotFound(s.Kube.Delete(s.T.Context(), &claim))).To(Succeed())
		}
	}
	s.Eventually(s.Claims).Should(HaveLen(len(kept)))
	s.uuid = ""
}

// Claims are the claims in the namespace, by name.
func (s *Scenario) Claims() map[string]corev1.PersistentVolumeClaim {
	s.T.Helper()
	var list corev1.PersistentVolumeClaimList
	s.persist(func() error { return s.Kube.List(s.T.Context(), &list, client.InNamespace(s.Namespace)) })
	claims := map[string]corev1.PersistentVolumeClaim{}
	for _, claim := range list.Items {
		claims[claim.Name] = claim
	}
	return claims
}

// persist repeats a request through conflicts and restarts of the webhook, but not after a refusal.
func (s *Scenario) persist(request func() error) {
	s.T.Helper()
	s.Eventually(func() error {
		err := request()
		if refused(err) {
			return StopTrying("the request was refused").Wrap(err)
		}
		return err
	}).Should(Succeed())
}

func refused(err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err)
}
