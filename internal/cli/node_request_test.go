package cli

import (
	"fmt"
	"io"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
)

const hotNode = "logs-es-hot-1"

// running is a cluster with two granted nodes, of which hotNode is a member.
func running(t *testing.T) *v1.Elasticsearch {
	t.Helper()
	return grantNodes(t, create(t))
}

func grantNodes(t *testing.T, es *v1.Elasticsearch) *v1.Elasticsearch {
	t.Helper()
	es.Status.Nodes = []v1.NodeStatus{{Name: hotNode}}
	es.Status.Orchestration = &v1.Orchestration{Sets: []v1.SetGrant{{Name: "hot", Grant: v1.Grant{Size: 2}}}}
	NewWithT(t).Expect(env.Client.Status().Update(t.Context(), es)).To(Succeed())
	return es
}

// report writes the status as the operator would. An empty kind closes the change of hotNode.
func report(t *testing.T, es *v1.Elasticsearch, kind v1.ChangeKind, stage v1.Stage, waits ...v1.Wait) {
	t.Helper()
	es.Status.Waits, es.Status.Orchestration.Changes = waits, nil
	if kind != "" {
		es.Status.Orchestration.Changes = []v1.Change{{Kind: kind, Node: hotNode, Stage: stage, Since: metav1.Now()}}
	}
	NewWithT(t).Expect(env.Client.Status().Update(t.Context(), es)).To(Succeed())
}

func podOf(t *testing.T, es *v1.Elasticsearch, node string) *corev1.Pod {
	t.Helper()
	pod := &corev1.Pod{ObjectMeta: in(es, node), Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: names.Container, Image: "none"}}}}
	pod.Labels = map[string]string{v1.LabelCluster: es.Name}
	NewWithT(t).Expect(env.Client.Create(t.Context(), pod)).To(Succeed())
	return pod
}

func claimOf(t *testing.T, es *v1.Elasticsearch, node string) *corev1.PersistentVolumeClaim {
	t.Helper()
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: in(es, names.DataClaim(node)), Spec: corev1.PersistentVolumeClaimSpec{
		AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}},
	}}
	claim.Labels, claim.Finalizers = map[string]string{v1.LabelCluster: es.Name}, []string{"kubernetes.io/pvc-protection"}
	NewWithT(t).Expect(env.Client.Create(t.Context(), claim)).To(Succeed())
	return claim
}

// inBackground starts the plugin, and returns what it prints and how it ends.
func inBackground(t *testing.T, args ...string) (*gbytes.Buffer, <-chan error) {
	out, ended, cmd := gbytes.NewBuffer(), make(chan error, 1), New("test")
	cmd.SetArgs(append(args, "--kubeconfig", env.Kubeconfig))
	cmd.SetOut(out)
	cmd.SetErr(io.Discard)
	go func() { ended <- cmd.ExecuteContext(t.Context()) }()
	return out, ended
}

func patient(t *testing.T) *WithT {
	g := NewWithT(t)
	g.SetDefaultEventuallyTimeout(20 * time.Second)
	g.SetDefaultConsistentlyDuration(3 * runPoll)
	return g
}

func TestReplaceNeedsNoPodAndCanBeWithdrawn(t *testing.T) {
	g := NewWithT(t)
	es := running(t)
	claim := claimOf(t, es, hotNode)
	replace := func(args ...string) result {
		return run(t, "", append([]string{"replace", "-n", es.Namespace, hotNode}, args...)...)
	}

	g.Expect(replace("--withdraw")).To(failed("nothing to withdraw"))
	g.Expect(replace()).To(printed(HavePrefix(hotNode + " will be replaced.")))
	g.Expect(reread(t, claim).Annotations).To(HaveKeyWithValue(v1.AnnotationReplace, "true"))
	report(t, es, v1.ChangeReplace, v1.StageDraining)
	g.Expect(replace("--withdraw")).To(printed("the request to replace " + hotNode + " is withdrawn\n"))
	g.Expect(reread(t, &corev1.PersistentVolumeClaim{ObjectMeta: in(es, claim.Name)}).Annotations).NotTo(HaveKey(v1.AnnotationReplace))
	g.Expect(replace("--withdraw")).To(failed("the spec is the cause"))
	report(t, es, v1.ChangeReplace, v1.StageRejoining)
	g.Expect(replace("--withdraw")).To(failed("too late"))
	g.Expect(replace()).To(printed(ContainSubstring("a second replacement")))

	g.Expect(env.Client.Delete(t.Context(), claim)).To(Succeed())
	g.Expect(replace("--withdraw")).To(failed("too late"))
	g.Expect(reread(t, claim).Annotations).To(HaveKey(v1.AnnotationReplace))
	g.Expect(replace()).To(printed(ContainSubstring("being deleted already")))
}

func TestReplaceSaysWhyItCannot(t *testing.T) {
	g := NewWithT(t)
	es := running(t)
	podOf(t, es, hotNode)
	claimOf(t, es, "logs-es-hot-2")
	stranger := claimOf(t, es, "other-0")
	stranger.Labels = nil
	g.Expect(env.Client.Update(t.Context(), stranger)).To(Succeed())
	for node, message := range map[string]string{
		hotNode:         "has no data claim elasticsearch-data-" + hotNode,
		"logs-es-hot-2": "has no node logs-es-hot-2 now",
		"logs":          "has neither the pod logs nor its data claim",
		"other-0":       "not a node of a cluster that Shardwright runs",
		"":              "name one pod",
		"pod/x":         "name one pod",
	} {
		g.Expect(run(t, "", "replace", "-n", es.Namespace, node)).To(failed(message))
	}
	g.Expect(run(t, "", "__complete", "replace", "-n", es.Namespace, "")).To(printed(HavePrefix("logs-es-hot-0\nlogs-es-hot-1\n:")))
}

func TestOnlyAMemberWaitsForAWindowToBeReplaced(t *testing.T) {
	g := NewWithT(t)
	es := create(t)
	es.Spec.UpdateStrategy.Windows = &[]v1.Window{{Start: fmt.Sprintf("0 %d * * *", time.Now().UTC().Add(12*time.Hour).Hour()), Duration: "1h"}}
	g.Expect(env.Client.Update(t.Context(), es)).To(Succeed())
	claimOf(t, grantNodes(t, es), hotNode)
	claimOf(t, es, "logs-es-hot-0")
	g.Expect(run(t, "", "replace", "-n", es.Namespace, hotNode)).To(printed(ContainSubstring("The next window opens")))
	g.Expect(run(t, "", "replace", "-n", es.Namespace, "logs-es-hot-0")).To(printed(Not(ContainSubstring("window"))))
}

func TestReplaceWaitsForANewClaimAndTheEndOfTheChange(t *testing.T) {
	g := patient(t)
	es := running(t)
	claim := claimOf(t, es, hotNode)
	out, ended := inBackground(t, "replace", "-n", es.Namespace, hotNode, "--wait")
	g.Eventually(out).Should(gbytes.Say("will be replaced"))
	report(t, es, v1.ChangeReplace, v1.StageDraining, v1.Wait{Reason: v1.ReasonDraining, Message: "3 shards are left"})
	g.Eventually(out).Should(gbytes.Say(`is being replaced \(draining\)\n  Draining: 3 shards are left\n`))

	reread(t, claim).Finalizers = nil
	g.Expect(env.Client.Update(t.Context(), claim)).To(Succeed())
	g.Expect(env.Client.Delete(t.Context(), claim)).To(Succeed())
	claimOf(t, es, hotNode)
	g.Consistently(ended).ShouldNot(Receive())
	report(t, es, "", "")
	g.Eventually(ended).Should(Receive(Succeed()))
	g.Expect(out).To(gbytes.Say("^" + hotNode + " has been replaced.\n$"))
}

func TestTheWaitEndsWithAWithdrawalOrAStallOfThatNode(t *testing.T) {
	g := patient(t)
	es := running(t)
	claimOf(t, es, hotNode)
	// This stall is the reason for the request, so it must not end the wait at once.
	report(t, es, "", "", v1.Wait{Reason: v1.ReasonVolumeLost, Message: "the volume of " + hotNode + " is gone", Remedy: "Replace it"})
	out, ended := inBackground(t, "replace", "-n", es.Namespace, hotNode, "--wait")
	g.Eventually(out).Should(gbytes.Say("Remedy: Replace it"))

	root := &cobra.Command{}
	k := newKube(root)
	k.rules.ExplicitPath, k.overrides.Context.Namespace = env.Kubeconfig, es.Namespace
	c, err := k.connect(root)
	g.Expect(err).NotTo(HaveOccurred())
	found, err := c.findReplacement(t.Context(), hotNode)
	g.Expect(err).NotTo(HaveOccurred())
	request, err := found.request()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(request.await(t.Context(), io.Discard, runPoll)).To(MatchError(And(ContainSubstring("has stalled: the volume"), ContainSubstring("--withdraw"))))
	_, stalled := request.stall(&v1.Elasticsearch{Status: v1.ElasticsearchStatus{Waits: []v1.Wait{{Message: hotNode + "0 is gone", Remedy: "Replace it"}}}})
	g.Expect(stalled).To(BeFalse())

	g.Expect(run(t, "", "replace", "-n", es.Namespace, hotNode, "--withdraw").Err).To(Succeed())
	g.Eventually(ended).Should(Receive(MatchError(ContainSubstring("was withdrawn"))))
}

func TestRestartOneNode(t *testing.T) {
	g := patient(t)
	es := running(t)
	pod := podOf(t, es, hotNode)
	restart := func(args ...string) result {
		return run(t, "", append([]string{"restart", "-n", es.Namespace, "logs"}, args...)...)
	}
	g.Expect(restart("--node", "")).To(failed(`has no node ""`))
	g.Expect(restart("--node", "logs-es-hot-0")).To(failed("does not exist just now"))
	g.Expect(restart("--node", hotNode, "--node-set", "hot")).To(failed("either --node or --node-set"))
	g.Expect(restart("--wait")).To(failed("--wait needs --node"))
	g.Expect(restart("--node", hotNode)).To(printed(hotNode + " will restart\n"))
	g.Expect(reread(t, pod).Annotations).To(HaveKeyWithValue(v1.AnnotationRestart, Not(BeEmpty())))
	g.Expect(reread(t, es).Annotations).NotTo(HaveKey(v1.AnnotationRestart))

	out, ended := inBackground(t, "restart", "-n", es.Namespace, "logs", "--node", hotNode, "--wait")
	g.Eventually(out).Should(gbytes.Say("will restart"))
	g.Expect(env.Client.Delete(t.Context(), pod)).To(Succeed())
	pod = podOf(t, es, hotNode)
	g.Consistently(ended).ShouldNot(Receive())
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	g.Expect(env.Client.Status().Update(t.Context(), pod)).To(Succeed())
	g.Eventually(ended).Should(Receive(Succeed()))
	g.Expect(out).To(gbytes.Say("has been restarted"))
}
