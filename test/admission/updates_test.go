package admission

import (
	"testing"

	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/api/v1beta1"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

// run creates a cluster, and gives it the status that it would have once it has settled.
func (u *user) run(t *testing.T, manifest string, adjust func(*v1.ElasticsearchStatus)) *v1.Elasticsearch {
	t.Helper()
	g := NewWithT(t)
	object, es := u.decode(t, manifest), &v1.Elasticsearch{}
	g.Expect(u.Create(t.Context(), object)).To(Succeed())
	g.Expect(u.Get(t.Context(), client.ObjectKeyFromObject(object), es)).To(Succeed())
	want, err := desired.Resolve(es, desired.Inputs{})
	g.Expect(err).NotTo(HaveOccurred())

	ledger := &v1.Orchestration{Sequence: 1, HighestVersion: es.Spec.Version}
	es.Status = v1.ElasticsearchStatus{Version: es.Spec.Version, ClusterUUID: "uuid", Health: v1.HealthGreen, Orchestration: ledger}
	for _, s := range want.Sets {
		ledger.Sets = append(ledger.Sets, v1.SetGrant{Name: s.Name, Grant: v1.Grant{
			Sequence: 1, Size: s.Size, Revision: s.Revision, Template: s.Template, Claims: s.Claims,
		}})
	}
	if adjust != nil {
		adjust(&es.Status)
	}
	g.Expect(u.Status().Update(t.Context(), es)).To(Succeed())
	return es
}

// replace replaces the cluster with a manifest that has no status.
func (u *user) replace(t *testing.T, manifest string, opts ...client.UpdateOption) error {
	t.Helper()
	object, live := u.decode(t, manifest), &v1.Elasticsearch{}
	NewWithT(t).Expect(u.Get(t.Context(), client.ObjectKeyFromObject(object), live)).To(Succeed())
	object.SetResourceVersion(live.ResourceVersion)
	u.warnings, u.missing = nil, nil
	return u.Update(t.Context(), object, opts...)
}

func TestChangeRules(t *testing.T) {
	const claims = "spec.nodeSets[0].volumeClaimTemplates"
	version := spec("version: §, " + oneSet)
	logs := sets("{name: §, count: 3, volumeClaimTemplates: [{metadata: {name: elasticsearch-logs}}]}")
	for _, c := range []struct {
		rule
		running string
		adjust  func(*v1.ElasticsearchStatus)
	}{
		{rule: rule{"downgrade", version, "8.19.20", "8.19.22", "spec.version"}, running: fill(version, "8.19.21")},
		{rule: rule{"skipped major", version, "8.19.21", "7.17.29", "spec.version"}, running: fill(version, "6.8.23")},
		{rule: rule{"into 7.0", version, "7.0.1", "7.1.0", "spec.version"}, running: fill(version, "6.8.23")},
		{rule: rule{"skipped 7.17", version, "8.19.21", "7.17.29", "spec.version"}, running: fill(version, "7.16.3")},
		{rule: rule{"into 9", version, "9.0.0", "9.1.0", "spec.version"}, running: fill(version, "8.19.21")},
		{rule: rule{"third version", version, "8.19.22", "8.19.21", "spec.version"}, running: fill(version, "8.19.21"),
			adjust: func(s *v1.ElasticsearchStatus) { s.Version = "7.17.29" }},
		{rule: rule{"version that never started", version, "8.19.20", "8.19.21", "spec.version"}, running: fill(version, "8.91.21"),
			adjust: func(s *v1.ElasticsearchStatus) { s.Version, s.Orchestration.HighestVersion = "8.19.21", "8.19.21" }},
		{rule: rule{"distribution", oss("paused: true"), "OSS", "Default", "spec.distribution"}, running: fill(version, "6.8.23")},
		{rule: rule{"last data node", sets("{name: m, count: 3, config: {node.roles: [master]}}, {name: d, count: §, config: {node.roles: [data]}}"), "0", "1", "spec.nodeSets"},
			running: sets("{name: m, count: 3}")},
		{rule: rule{"a pinned image", spec("version: 8.19.21, image: mirror/es:§, " + oneSet), "8.17.0", "8.19.21", "spec.image"},
			running: spec("version: 8.17.0, image: mirror/es:8.17.0, " + oneSet)},
		{rule: rule{"volume attributes class", claim("§"), "", "volumeAttributesClassName: gold", claims + "[0].spec.volumeAttributesClassName"},
			running: claim("volumeAttributesClassName: silver")},
		{rule: rule{"the class of a claim with a source", claim("volumeName: disk, storageClassName: §"), "fast", "slow", claims + "[0].spec.storageClassName"},
			running: claim("volumeName: disk, storageClassName: slow")},
		{rule: rule{"access modes", claim("volumeMode: Filesystem, accessModes: [§]"), "ReadWriteMany", "ReadWriteOnce", claims + "[0].spec"}, running: set("")},
		{rule: rule{"added claim", logs, "all", "new", claims + "[0]"}, running: set("")},
		{rule: rule{"removed claim", sets("{name: §, count: 3}"), "all", "new", claims}, running: fill(logs, "all")},
		{rule: rule{"claim to emptyDir", pod("volumes: [{name: §, emptyDir: {}}]"), "elasticsearch-data", "scratch", claims}, running: set("")},
	} {
		t.Run(c.name, func(t *testing.T) {
			g, u := NewWithT(t), newUser(t)
			u.run(t, c.running, c.adjust)
			err := u.replace(t, fill(c.manifest, c.refused))
			g.Expect(refusedPaths(err)).To(ConsistOf(c.path), "the answer was: %v", err)
			g.Expect(u.replace(t, fill(c.manifest, c.admitted))).To(Succeed())
		})
	}
}

func TestGrowthThatWasNotAppliedCanBeReverted(t *testing.T) {
	g, u := NewWithT(t), newUser(t)
	size := claim("resources: {requests: {storage: §}}")
	u.run(t, fill(size, "10Gi"), nil)
	g.Expect(u.replace(t, fill(size, "20Gi"))).To(Succeed())
	g.Expect(u.replace(t, fill(size, "10Gi"))).To(Succeed())
	g.Expect(u.warnings).To(BeEmpty(), "no volume has to be replaced")
}

func TestInvalidObjectCanBeLabelledAndDeleted(t *testing.T) {
	g, u := NewWithT(t), newUser(t)
	es := u.run(t, config("b: 1, a: {c: true}"), func(s *v1.ElasticsearchStatus) { s.Orchestration.HighestVersion = "9.1.0" })

	es.Labels, es.Finalizers = map[string]string{"team": "search"}, []string{"example.com/hold"}
	g.Expect(u.Update(t.Context(), es)).To(Succeed())
	g.Expect(refusedPaths(u.replace(t, config("b: 2")))).To(ConsistOf("spec.version"))

	g.Expect(u.Delete(t.Context(), es)).To(Succeed())
	g.Expect(u.Get(t.Context(), client.ObjectKeyFromObject(es), es)).To(Succeed())
	es.Finalizers = nil
	g.Expect(u.Update(t.Context(), es)).To(Succeed())
}

func TestDamagedV1beta1StashIsRefused(t *testing.T) {
	g, u := NewWithT(t), newUser(t)
	es := u.run(t, cluster("paused: true"), nil)
	old := &v1beta1.Elasticsearch{}
	g.Expect(u.Get(t.Context(), client.ObjectKeyFromObject(es), old)).To(Succeed())
	g.Expect(old.Annotations).To(HaveKey(v1beta1.AnnotationV1Fields))
	old.Labels = map[string]string{"team": "search"}
	g.Expect(u.Update(t.Context(), old)).To(Succeed())

	old.Annotations[v1beta1.AnnotationV1Fields] = "{"
	g.Expect(refusedPaths(u.Update(t.Context(), old))).To(ConsistOf("metadata.annotations[" + v1beta1.AnnotationV1Fields + "]"))
}

func TestAllErrorsComeAtOnce(t *testing.T) {
	err := newUser(t).try(t, spec(`version: 5.6.2, updateStrategy: {restartBy: rack},
		nodeSets: [{name: http, attributes: [{name: _ip, value: ""}], config: {path.data: /a}, podTemplate: {sepc: {}}}]`))
	NewWithT(t).Expect(refusedPaths(err)).To(ConsistOf(
		"spec.version", "spec.updateStrategy.restartBy", "spec.nodeSets[0].name", "spec.nodeSets[0].count",
		"spec.nodeSets[0].attributes[0].name", "spec.nodeSets[0].attributes[0].value",
		"spec.nodeSets[0].config[path.data]", "spec.nodeSets[0].podTemplate.sepc",
	))
}

func TestWebhookFailsClosed(t *testing.T) {
	g := NewWithT(t)
	var configurations admissionv1.ValidatingWebhookConfigurationList
	g.Expect(env.Client.List(t.Context(), &configurations)).To(Succeed())
	g.Expect(configurations.Items).To(ConsistOf(HaveField("Webhooks", And(HaveLen(2), HaveEach(HaveField("FailurePolicy", HaveValue(Equal(admissionv1.Fail))))))))
}
