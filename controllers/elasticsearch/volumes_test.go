package elasticsearch

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/shardwright/shardwright/internal/kube/owned"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// The API server must take the edit, which it does only for a claim that is bound.
func TestLabelsAndAnAttributesClassReachAClaimInPlace(t *testing.T) {
	f := newFixture(t)
	claim := f.claim("all", 0, "uuid", "data,master")
	claim.Status = corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimBound, Capacity: claim.Spec.Resources.Requests}
	f.Expect(env.Client.Status().Update(f.ctx, claim)).To(Succeed())
	withTemplate := func(metadata, spec string) {
		f.apply("{version: 8.19.21, nodeSets: [{name: all, count: 1, volumeClaimTemplates: [{metadata: {name: elasticsearch-data, " + metadata + "}, spec: {" + spec + "}}]}]}")
	}
	withTemplate("labels: {old: a}", "")
	f.Eventually(f.sizes).Should(HaveKey("all"))
	uid := claim.UID

	withTemplate("labels: {team: search}", "volumeAttributesClassName: gold")
	f.Eventually(func() *corev1.PersistentVolumeClaim { return get(f, claim) }).Should(And(
		HaveField("Labels", HaveKeyWithValue("team", "search")), HaveField("Spec.VolumeAttributesClassName", HaveValue(Equal("gold"))),
	))
	f.Eventually(func() map[string]string { return f.nodeSet("all").Spec.Grant.Claims[0].Labels }).Should(HaveKey("team"))
	f.Expect(get(f, claim)).To(And(HaveField("UID", uid), HaveField("DeletionTimestamp", BeNil())))
}

func TestAVolumeIsLostOnlyIfItOrItsHostDoesNotExist(t *testing.T) {
	f := newFixture(t)
	p := &pass{reconciler: &reconciler{Writer: owned.Writer{Client: env.Client, Live: env.Client}}}
	claim := &corev1.PersistentVolumeClaim{Spec: corev1.PersistentVolumeClaimSpec{VolumeName: f.namespace}}
	f.Expect(p.tieOf(f.ctx, claim)).To(Equal(model.Tie{Lost: true}))

	const label = "topology.example.com/node"
	host := "host-" + f.namespace
	f.Expect(env.Client.Create(f.ctx, &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: f.namespace}, Spec: corev1.PersistentVolumeSpec{
		AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}, Capacity: f.claim("all", 0, "", "").Spec.Resources.Requests,
		PersistentVolumeSource: corev1.PersistentVolumeSource{Local: &corev1.LocalVolumeSource{Path: "/disk"}},
		NodeAffinity: &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
			MatchExpressions: []corev1.NodeSelectorRequirement{{Key: label, Operator: corev1.NodeSelectorOpIn, Values: []string{host}}},
		}}}},
	}})).To(Succeed())
	f.Expect(p.tieOf(f.ctx, claim)).To(Equal(model.Tie{Place: "the host " + host, Lost: true}))

	for _, node := range []*corev1.Node{
		{ObjectMeta: metav1.ObjectMeta{Name: host}}, // Its driver has yet to label it.
		{ObjectMeta: metav1.ObjectMeta{Name: "other-" + host, Labels: map[string]string{label: host}}, Spec: corev1.NodeSpec{Unschedulable: true}},
	} {
		f.Expect(env.Client.Create(f.ctx, node)).To(Succeed())
		f.Expect(p.tieOf(f.ctx, claim)).To(Equal(model.Tie{Place: "the host " + host}))
		f.Expect(env.Client.Delete(f.ctx, node)).To(Succeed())
	}
}
