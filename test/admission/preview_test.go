package admission

import (
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
)

func TestDryRunWarnsWithThePlan(t *testing.T) {
	g, u := NewWithT(t), newUser(t)
	manifest := sets("{name: m, count: 3, config: {node.roles: [master]}}, {name: d, §}")
	running := fill(manifest, "count: 2, config: {node.roles: [data]}")
	es := u.run(t, running, func(s *v1.ElasticsearchStatus) {
		s.ElectedMaster = "logs-es-m-0"
		for _, set := range s.Orchestration.Sets {
			for i := range set.Size {
				s.Nodes = append(s.Nodes, v1.NodeStatus{Name: names.Node("logs", set.Name, i), Version: s.Version, Revision: set.Revision})
			}
		}
	})

	g.Expect(u.replace(t, running, client.DryRunAll)).To(Succeed())
	g.Expect(u.warnings).To(BeEmpty())

	edited := fill(manifest, "count: 1, config: {node.roles: [data], a.b: c}")
	g.Expect(u.replace(t, edited, client.DryRunAll)).To(Succeed())
	g.Expect(u.warnings).To(ContainElements(
		MatchRegexp(`^plan: will be drained: logs-es-d-1$`), MatchRegexp(`^plan: will restart because of .*config.*: logs-es-d-0$`),
	))

	u.warnings, es.Annotations = nil, map[string]string{v1.AnnotationRestart: "1"}
	g.Expect(u.Update(t.Context(), es, client.DryRunAll)).To(Succeed())
	g.Expect(u.warnings).To(ContainElement(MatchRegexp(`^plan: will restart .*logs-es-m-2`)))

	g.Expect(u.replace(t, edited)).To(Succeed())
	g.Expect(u.warnings).To(BeEmpty(), "a real write gets no plan")
}
