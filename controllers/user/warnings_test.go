package user

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/security/credentials"
	"github.com/shardwright/shardwright/internal/security/pki"
)

func (f *fixture) recordEvents() chan string {
	recorder := events.NewFakeRecorder(100)
	f.env.Events = recorder
	return recorder.Events
}

// warn stores the spec, publishes the Secrets, runs the warner and reads the cluster again.
func (f *fixture) warn(change func(*v1.ElasticsearchSpec)) reconcile.Result {
	if change != nil {
		change(&f.es.Spec)
		f.es.Generation++
		f.Expect(f.client.Update(f.ctx, f.es)).To(Succeed())
	}
	f.publish(f.nodes[:]...)
	key := client.ObjectKeyFromObject(f.es)
	result, err := (&warner{f.env}).Reconcile(f.ctx, reconcile.Request{NamespacedName: key})
	f.Expect(err).NotTo(HaveOccurred())
	f.es = &v1.Elasticsearch{}
	f.Expect(f.client.Get(f.ctx, key, f.es)).To(Succeed())
	return result
}

func (f *fixture) condition(kind string) *metav1.Condition {
	return meta.FindStatusCondition(f.es.Status.Conditions, kind)
}

func TestAClusterWithoutOwnUsersOrCertificateCostsNothing(t *testing.T) {
	f := newFixture(t)
	version := f.es.ResourceVersion
	f.Expect(f.warn(nil)).To(BeZero())
	f.Expect(f.es.ResourceVersion).To(Equal(version))
	f.Expect(f.requests()).To(BeZero())
}

func TestAFileUsersUnknownRoleIsWarnedOfOnce(t *testing.T) {
	f := newFixture(t)
	raised := f.recordEvents()
	f.provide(named("ada"), map[string]string{"username": "ada", "password": "long-enough", "roles": "viewer,own,raeder,shardwright_operator"})
	f.provide(named("slip"), map[string]string{"users_roles": "bob:hunter2"})
	f.provide(named("roles"), map[string]string{"roles.yml": "own: {cluster: [monitor]}"})
	f.provide(named("more"), map[string]string{"roles.yml": "raeder: {cluster: [monitor]}"})
	f.Expect(f.warn(func(spec *v1.ElasticsearchSpec) {
		spec.Auth = v1.Auth{FileRealm: []v1.SecretRef{{SecretName: "ada"}, {SecretName: "slip"}}, Roles: []v1.SecretRef{{SecretName: "roles"}}}
	})).To(HaveField("RequeueAfter", 30*time.Second))
	f.Expect(f.condition(v1.ConditionRolesDefined)).To(And(
		HaveField("Status", metav1.ConditionFalse), HaveField("Message", HavePrefix("the cluster has no role named raeder (given to ada), so"))))
	f.Expect(raised).To(Receive(HavePrefix("Warning RoleUnknown")))

	version := f.es.ResourceVersion
	f.warn(nil)
	f.onNodes(func(n *node) { n.failing = map[string]int{credentials.OperatorUser: 0} })
	f.Expect(f.warn(nil)).To(HaveField("RequeueAfter", 30*time.Second))
	f.Expect(f.es.ResourceVersion).To(Equal(version), "neither the same answer nor silence changes the status")
	f.Expect(raised).To(BeEmpty())

	f.onNodes(func(n *node) { n.failing = nil })
	f.warn(func(spec *v1.ElasticsearchSpec) {
		spec.Auth.Roles = append(spec.Auth.Roles, v1.SecretRef{SecretName: "more"})
	})
	f.Expect(f.condition(v1.ConditionRolesDefined)).To(HaveField("Status", metav1.ConditionTrue))
	f.warn(func(spec *v1.ElasticsearchSpec) { spec.Auth = v1.Auth{} })
	f.Expect(f.es.Status.Conditions).To(BeEmpty())
}

func TestACertificateThatDoesNotLeadToItsRootIsWarnedOf(t *testing.T) {
	f := newFixture(t)
	raised := f.recordEvents()
	issue := func() (leaf, root, key string) {
		chain, private, err := cert.GenerateSelfSignedCertKey("search.example.test", nil, nil)
		f.Expect(err).NotTo(HaveOccurred())
		certs, err := pki.ParseCertificates(chain)
		f.Expect(err).NotTo(HaveOccurred())
		return string(pki.EncodeCertificates(certs[0])), string(pki.EncodeCertificates(certs[1])), string(private)
	}
	leaf, issuer, key := issue()
	_, other, _ := issue()
	for _, c := range []struct {
		secret, authority string
		want              metav1.ConditionStatus
	}{{"whole", issuer, metav1.ConditionTrue}, {"alone", "", metav1.ConditionUnknown}, {"gap", other, metav1.ConditionFalse}} {
		f.Expect(raised).To(BeEmpty())
		f.provide(named(c.secret), map[string]string{"tls.crt": leaf, "tls.key": key, "ca.crt": c.authority})
		f.warn(func(spec *v1.ElasticsearchSpec) { spec.HTTP.TLS.Certificate.SecretName = c.secret })
		f.Expect(f.condition(v1.ConditionCertificateChainComplete)).To(HaveField("Status", c.want), c.secret)
	}
	f.Expect(raised).To(Receive(HavePrefix("Warning IntermediateMissing tls.crt of the Secret gap lacks")))
	f.warn(func(spec *v1.ElasticsearchSpec) { spec.HTTP = v1.HTTP{} })
	f.Expect(f.es.Status.Conditions).To(BeEmpty())
}

func TestAUsersLostSecretRaisesAWarning(t *testing.T) {
	f := newFixture(t)
	raised := f.recordEvents()
	f.apply("orders", "roles: [viewer]")
	f.settle()
	f.Expect(raised).To(Receive(HavePrefix("Normal Ready")))
	f.Expect(raised).To(BeEmpty())
	f.Expect(f.client.Delete(f.ctx, f.secret("orders"))).To(Succeed())
	f.reconcile()
	f.Expect(raised).To(Receive(And(HavePrefix("Warning SecretRegenerated the Secret orders"), Not(ContainSubstring(f.password("orders"))))))
}
