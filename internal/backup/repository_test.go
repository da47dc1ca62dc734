package backup

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/names"
)

func repository(kind, settings string) *v1.Repository {
	return &v1.Repository{Name: "vault", Type: kind, Settings: &runtime.RawExtension{Raw: []byte(settings)}}
}

func TestRegistrationsHaveTheDocumentedForm(t *testing.T) {
	shared := repository("fs", `{"location": "logs"}`)
	shared.ClaimName, shared.ReadOnly = "backups", true
	for spec, settings := range map[*v1.Repository]string{
		shared: `"location": "` + names.SnapshotDir("backups") + `/logs", "readonly": "true"`,
		repository("s3", `{"bucket": "b", "base_path": "logs", "server_side_encryption": true}`): `"bucket": "b", "base_path": "logs", "server_side_encryption": "true"`,
		repository("gcs", `{"bucket": "b", "client": "second"}`):                                 `"bucket": "b", "client": "second"`,
		repository("azure", `{"container": "c", "chunk_size": "32mb"}`):                          `"container": "c", "chunk_size": "32mb"`,
	} {
		NewWithT(t).Expect(json.Marshal(Registration(spec))).To(MatchJSON(`{"type": "` + spec.Type + `", "settings": {"shardwright_managed": "true", ` + settings + `}}`))
	}
}

func TestWhichClustersWriteToOnePlace(t *testing.T) {
	g := NewWithT(t)
	here, there := formed("one"), formed("another")
	there.Namespace = "elsewhere"
	bucket := repository("s3", `{"bucket": "b", "base_path": "logs"}`)
	g.Expect(WritePlace(here, bucket)).To(Equal(WritePlace(there, repository("s3", `{"bucket": "b", "base_path": "/logs/", "compress": true}`))))
	g.Expect(WritePlace(here, bucket)).NotTo(Equal(WritePlace(here, repository("s3", `{"bucket": "b", "base_path": "metrics"}`))))

	claim := &v1.Repository{Type: "fs", ClaimName: "backups"}
	g.Expect(WritePlace(here, claim)).NotTo(Equal(WritePlace(there, claim)), "claims of one name in two namespaces")
	bucket.ReadOnly = true
	g.Expect(WritePlace(here, bucket)).To(BeEmpty())
}

func TestCloudRepositoriesNeedAPluginBefore8(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Plugin("s3", esversion.Of("7.17.29"))).To(Equal("repository-s3"))
	g.Expect(Plugin("s3", esversion.Of("8.0.0"))).To(BeEmpty())
	g.Expect(Plugin("fs", esversion.Of("6.8.23"))).To(BeEmpty())
}

func TestAClaimMustSuitManyHosts(t *testing.T) {
	g := NewWithT(t)
	check := func(mode corev1.PersistentVolumeAccessMode) *v1.Wait {
		return CheckClaim("backups", &corev1.PersistentVolumeClaim{Spec: corev1.PersistentVolumeClaimSpec{AccessModes: []corev1.PersistentVolumeAccessMode{mode}}})
	}
	g.Expect(check(corev1.ReadWriteMany)).To(BeNil())
	g.Expect(check(corev1.ReadOnlyMany)).NotTo(BeNil(), "the pods mount the claim for writing")
	g.Expect(check(corev1.ReadWriteOnce).Message).To(ContainSubstring("all nodes on one host"))
}

func TestNodesOnTheLastGoodTemplateHaveItsClaims(t *testing.T) {
	g := NewWithT(t)
	good := v1.NodeTemplate{Roles: v1.Roles{"data"}, SnapshotClaims: []string{"old"}}
	next := v1.NodeTemplate{Roles: v1.Roles{"data"}, SnapshotClaims: []string{"new", "old"}}
	es := &v1.Elasticsearch{Status: v1.ElasticsearchStatus{
		Nodes: []v1.NodeStatus{{Name: "c-es-d-0", Revision: "good"}, {Name: "c-es-d-1", Revision: "next"}},
		Orchestration: &v1.Orchestration{Sets: []v1.SetGrant{
			{Name: "d", Grant: v1.Grant{Size: 2, Revision: "next", Template: next, LastGood: v1.NewLastGood("good", good, next)}},
		}},
	}}
	es.Name = "c"
	g.Expect(NodesWithoutClaim(es, "old")).To(BeEmpty())
	g.Expect(NodesWithoutClaim(es, "new")).To(ConsistOf("c-es-d-0"))
}
