package elasticsearch

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
)

func TestANewClusterStartsEverythingWithOneBootstrapList(t *testing.T) {
	f := newFixture(t)
	f.apply(tiered)

	f.Eventually(f.sizes).Should(Equal(map[string]int32{"m": 3, "d": 2}))
	f.Expect(f.bootstrapList()).To(Equal([]string{"logs-es-m-0", "logs-es-m-1", "logs-es-m-2"}))
	f.Expect(get(f, &corev1.Service{ObjectMeta: f.meta("logs-es-http")}).Spec.Selector).To(HaveKeyWithValue(v1.LabelDedicatedMaster, "false"))
	f.Expect(get(f, &corev1.Secret{ObjectMeta: f.meta("logs-es-elastic-user")}).Data).To(HaveKey("elastic"))
	f.Expect(f.es().Status).To(And(HaveField("Phase", v1.PhaseApplyingChanges), HaveField("Health", v1.HealthUnknown)))
	f.Expect(f.es().Status.Waits[0].Reason).To(Equal(v1.ReasonBootstrapping))
}

func TestWhileElasticsearchIsSilentOnlyDataNodesJoin(t *testing.T) {
	f := newFixture(t)
	f.apply(tiered)
	f.apply(strings.NewReplacer("count: 3", "count: 5", "count: 2", "count: 4").Replace(tiered))
	f.Eventually(f.sizes).Should(Equal(map[string]int32{"m": 3, "d": 4}))

	f.apply(strings.NewReplacer("count: 3", "count: 1", "count: 2", "count: 1").Replace(tiered))
	ledger := f.es().Status.Orchestration
	f.Expect([]int32{ledger.Set("m").Size, ledger.Set("d").Size}).To(Equal([]int32{3, 4}))
	f.Expect(f.bootstrapList()).To(HaveLen(3))
}

func TestAnInvalidEditChangesNothing(t *testing.T) {
	f := newFixture(t)
	f.apply(tiered)
	before := f.es().Status.Orchestration

	f.apply(strings.Replace(tiered, "count: 2, config: {", "count: 9, config: {cluster.initial_master_nodes: [x], ", 1))
	f.Expect(f.es()).To(And(HaveField("Status.Phase", v1.PhaseInvalid), beStalled(v1.ReasonInvalid, "cluster.initial_master_nodes")))
	f.Expect(f.es().Status.Orchestration).To(Equal(before))

	f.apply(tiered)
	f.Expect(f.es().Status.Phase).To(Equal(v1.PhaseApplyingChanges))
}

func TestAPausedClusterGrantsNothing(t *testing.T) {
	f := newFixture(t)
	f.apply(tiered)
	f.apply(strings.NewReplacer("{version", "{paused: true, version", "count: 2", "count: 4").Replace(tiered))
	f.Expect(f.es().Status.Phase).To(Equal(v1.PhasePaused))
	f.Expect(f.es().Status.Orchestration.Set("d").Size).To(BeEquivalentTo(2))

	f.edit(func(es *v1.Elasticsearch) { es.Spec.Paused = false })
	f.Eventually(f.sizes).Should(HaveKeyWithValue("d", int32(4)))
}

func (f *fixture) scale(set string, replicas int32) {
	f.Eventually(func() error {
		scale := &autoscalingv1.Scale{Spec: autoscalingv1.ScaleSpec{Replicas: replicas}}
		return env.Client.SubResource("scale").Update(f.ctx, f.nodeSet(set), client.WithSubResourceBody(scale))
	}).Should(Succeed())
}

func TestScalingIsClampedAndACountIsPutBack(t *testing.T) {
	f := newFixture(t)
	f.apply(strings.Replace(tiered, "count: 2", "scaling: {min: 2, max: 4}", 1))
	f.scale("d", 50)
	f.Eventually(f.sizes).Should(Equal(map[string]int32{"m": 3, "d": 4}))
	f.Expect(f.nodeSet("d").Spec.Replicas).To(BeEquivalentTo(50))

	f.scale("m", 1)
	f.Eventually(f.nodeSet).WithArguments("m").Should(HaveField("Spec.Replicas", int32(3)))
	f.Eventually(func() []eventsv1.Event {
		var list eventsv1.EventList
		f.Expect(env.Client.List(f.ctx, &list, client.InNamespace(f.namespace))).To(Succeed())
		return list.Items
	}).Should(ContainElement(HaveField("Reason", "ScaleReverted")))
	f.Expect(f.sizes()).To(HaveKeyWithValue("m", int32(3)))
}

func TestANodeSetEditedOrDeletedByHandIsPutRight(t *testing.T) {
	f := newFixture(t)
	f.apply(threeNodes)
	f.Eventually(f.sizes).Should(HaveKey("all"))
	granted := f.nodeSet("all").Spec.Grant

	f.Eventually(func() error {
		set := f.nodeSet("all")
		set.Spec.Grant.Size, set.Spec.Grant.Sequence, set.Spec.Grant.Template.Image = 1, 1<<40, "other"
		return env.Client.Update(f.ctx, set)
	}).Should(Succeed())
	f.Eventually(f.nodeSet).WithArguments("all").Should(HaveField("Spec.Grant", granted))

	f.Expect(env.Client.Delete(f.ctx, f.nodeSet("all"))).To(Succeed())
	f.Eventually(f.nodeSet).WithArguments("all").Should(HaveField("Spec.Grant", granted))
	f.Expect(f.sizes()).To(Equal(map[string]int32{"all": 3}))
}

func TestAnotherOwnersObjectIsReportedAndLeftAlone(t *testing.T) {
	f := newFixture(t)
	service := &corev1.Service{ObjectMeta: f.meta(names.SeedService("logs")), Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 80}}}}
	f.Expect(env.Client.Create(f.ctx, service)).To(Succeed())

	f.apply(threeNodes)
	f.Expect(f.es()).To(And(beStalled(v1.ReasonNameTaken, service.Name), HaveField("Status.Orchestration", BeNil())))
	f.Expect(get(f, &corev1.Service{ObjectMeta: f.meta(service.Name)}).ResourceVersion).To(Equal(service.ResourceVersion))

	f.Expect(env.Client.Delete(f.ctx, service)).To(Succeed())
	f.Eventually(f.sizes).Should(Equal(map[string]int32{"all": 3}))
}

func TestAMissingSecretHoldsCreation(t *testing.T) {
	f := newFixture(t)
	f.apply(strings.Replace(threeNodes, "{version", "{secureSettings: [{secretName: keys}], version", 1))
	f.Expect(f.es()).To(beStalled(v1.ReasonSecretUnusable, "keys"))
	f.Expect(f.sizes()).To(BeEmpty())

	f.Expect(env.Client.Create(f.ctx, &corev1.Secret{ObjectMeta: f.meta("keys"), StringData: map[string]string{"a.b": "c"}})).To(Succeed())
	f.Eventually(f.sizes).Should(Equal(map[string]int32{"all": 3}))
}

func TestAMistypedStorageClassCanBeCorrected(t *testing.T) {
	f := newFixture(t)
	withClass := func(class string) string {
		return strings.Replace(threeNodes, "count: 3", "count: 3, volumeClaimTemplates: [{metadata: {name: elasticsearch-data}, spec: {storageClassName: "+class+"}}]", 1)
	}
	statefulSet := func() *appsv1.StatefulSet { return get(f, &appsv1.StatefulSet{ObjectMeta: f.meta("logs-es-all")}) }
	f.apply(withClass("standrad"))
	f.Eventually(f.sizes).Should(HaveKey("all"))

	var claims []*corev1.PersistentVolumeClaim
	for _, node := range []string{"logs-es-all-0", "logs-es-all-1", "logs-es-all-2"} {
		claim := &statefulSet().Spec.VolumeClaimTemplates[0]
		claim.Namespace, claim.Name = f.namespace, names.DataClaim(node)
		f.Expect(env.Client.Create(f.ctx, claim)).To(Succeed())
		claims = append(claims, claim)
	}
	claim := claims[0]
	pod := &corev1.Pod{ObjectMeta: statefulSet().Spec.Template.ObjectMeta, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "c", Image: "i"}}}}
	pod.Namespace, pod.Name = f.namespace, "logs-es-all-0"
	f.Expect(env.Client.Create(f.ctx, pod)).To(Succeed())
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Message: "unbound claims"}}
	f.Expect(env.Client.Status().Update(f.ctx, pod)).To(Succeed())
	f.Eventually(f.es).Should(beStalled(v1.ReasonUnschedulable, "unbound claims"))

	f.apply(withClass("standard"))
	// Kubernetes' own controllers observe StatefulSets, and let deleted objects go.
	settled := func() *appsv1.StatefulSet {
		sts := statefulSet()
		if sts.UID != "" { // an update without a version would overwrite a successor that has just appeared
			sts.Status.ObservedGeneration = sts.Generation
			_ = env.Client.Status().Update(f.ctx, sts)
		}
		for _, obj := range []client.Object{sts, get(f, claim)} {
			if obj.GetDeletionTimestamp() != nil {
				_ = env.Client.Patch(f.ctx, obj, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`)))
			}
		}
		return sts
	}
	f.Eventually(settled).Should(And(
		HaveField("Spec.Replicas", HaveValue(BeEquivalentTo(3))),
		HaveField("Spec.VolumeClaimTemplates", ConsistOf(HaveField("Spec.StorageClassName", HaveValue(Equal("standard"))))),
	))
	// The pod stays, and its StatefulSet makes a new claim for it once the old one has gone.
	f.Eventually(func() types.UID {
		settled()
		return get(f, &corev1.PersistentVolumeClaim{ObjectMeta: f.meta(claim.Name)}).UID
	}).Should(BeEmpty())
	f.Expect(f.sizes()).To(Equal(map[string]int32{"all": 3}))
}

func TestTheUsersPDBReplacesOurs(t *testing.T) {
	f := newFixture(t)
	f.claim("m", 0, "uuid", "master")
	pdbs := func() []policyv1.PodDisruptionBudget {
		var list policyv1.PodDisruptionBudgetList
		f.Expect(env.Client.List(f.ctx, &list, client.InNamespace(f.namespace))).To(Succeed())
		return list.Items
	}
	f.apply(tiered)
	// Nothing is known about the cluster's health, so no pod may be evicted.
	f.Eventually(pdbs).Should(ConsistOf(
		And(HaveField("Name", "logs-es-default"), HaveField("Spec.MinAvailable.IntVal", int32(2))),
		And(HaveField("Name", "logs-es-dataless"), HaveField("Spec.MinAvailable.IntVal", int32(1))),
	))

	f.apply(strings.Replace(tiered, "{version", "{podDisruptionBudget: {spec: {maxUnavailable: 2}}, version", 1))
	f.Eventually(pdbs).Should(ConsistOf(And(
		HaveField("Spec.MaxUnavailable.IntVal", int32(2)), HaveField("Spec.MinAvailable", BeNil()), HaveField("Spec.Selector.MatchExpressions", BeEmpty()),
	)))

	f.apply(strings.Replace(tiered, "{version", "{podDisruptionBudget: {}, version", 1))
	f.Eventually(pdbs).Should(BeEmpty())
}
