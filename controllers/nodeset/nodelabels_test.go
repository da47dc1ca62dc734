package nodeset

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/render"
)

const rackAttribute = `attributes: [{name: rack, valueFrom: {nodeLabel: {key: example.test/rack}}}]`

func (f *fixture) host(labels map[string]string) *corev1.Node {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{GenerateName: "host-", Labels: labels}}
	f.Expect(env.Client.Create(f.ctx, node)).To(Succeed())
	return node
}

func (f *fixture) touchOf(pod *corev1.Pod) func() string {
	return func() string { return get(f, &corev1.Pod{ObjectMeta: f.meta(pod.Name)}).Annotations[annotationRefresh] }
}

func TestMissingLabelHoldsThePodUntilTheNodeGetsIt(t *testing.T) {
	f := newFixture(t)
	host := f.host(map[string]string{"example.test/rack": "", "example.test/unneeded": "x"})
	f.grant(`count: 1, ` + rackAttribute)
	pod := f.pod(0, host.Name)
	f.Eventually(f.waits).Should(stall(v1.ReasonNodeLabelMissing, pod.Name, host.Name, "example.test/rack"))
	f.Expect(f.touchOf(pod)()).To(BeEmpty())

	f.patch(host, `{"metadata":{"labels":{"example.test/rack":"r1"}}}`)
	f.Eventually(f.waits).Should(BeEmpty())
	f.Expect(f.config().NodeLabels).To(Equal(map[string]map[string]string{host.Name: {"example.test/rack": "r1"}}))
	first := f.touchOf(pod)()
	f.Expect(first).NotTo(BeEmpty())

	pod = get(f, pod)
	pod.Status.InitContainerStatuses = []corev1.ContainerStatus{{Name: render.PrepareContainer, State: corev1.ContainerState{
		Running: &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(time.Now().Add(-time.Minute))},
	}}}
	f.Expect(env.Client.Status().Update(f.ctx, pod)).To(Succeed())
	f.Eventually(f.touchOf(pod)).ShouldNot(Equal(first), "a pod that still waits is touched again")
}

func TestFormerHostIsKeptWhileItExists(t *testing.T) {
	f := newFixture(t)
	host := f.host(map[string]string{"example.test/rack": "r1"})
	f.host(map[string]string{"example.test/rack": "never-a-host"})
	f.grant(`count: 1, ` + rackAttribute)
	pod := f.pod(0, host.Name)
	f.Eventually(f.touchOf(pod)).ShouldNot(BeEmpty())
	f.Eventually(f.set).Should(HaveField("Status.Replicas", int32(1)))

	f.remove(pod)
	f.Eventually(f.set).Should(HaveField("Status.Replicas", int32(0)))
	f.Expect(f.config().NodeLabels).To(And(HaveLen(1), HaveKey(host.Name)))

	pod = f.pod(0, host.Name)
	f.Eventually(f.set).Should(HaveField("Status.Replicas", int32(1)))
	f.Expect(f.touchOf(pod)()).To(BeEmpty(), "its labels were there before it")

	f.remove(host)
	f.Eventually(f.config).Should(HaveField("NodeLabels", BeEmpty()))
}

func TestForbiddenLabelAndEmptyFieldAreReported(t *testing.T) {
	f := newFixture(t)
	host := f.host(map[string]string{"billing.test/account": "secret"})
	f.grant(`count: 1, attributes: [{name: account, valueFrom: {nodeLabel: {key: billing.test/account}}},
  {name: team, valueFrom: {fieldRef: {fieldPath: "metadata.labels['team']"}}}]`)
	f.pod(0, host.Name)
	f.Eventually(f.waits).Should(And(
		stall(v1.ReasonNodeLabelMissing, "may not expose", "billing.test/account"),
		stall(v1.ReasonNodeLabelMissing, "metadata.labels['team']")))
	f.Expect(f.config().NodeLabels).To(BeEmpty())
}
