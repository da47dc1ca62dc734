package nodeset

import (
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// try records and copies a grant whose template is on trial.
func (f *fixture) try(good v1.Grant, fields string, handingOver bool) v1.Grant {
	grant := f.record(fields)
	grant.LastGood = v1.NewLastGood(good.Revision, good.Template, grant.Template)
	grant.LastGood.HandingOver = handingOver
	f.es.Status.Orchestration.Sets[0].Grant = grant
	f.Expect(env.Client.Status().Update(f.ctx, f.es)).To(Succeed())
	f.copyToSet(grant)
	f.Eventually(f.set).Should(HaveField("Status.ObservedGeneration", f.set().Generation))
	return grant
}

func TestTheStatefulSetHasATemplateOnTrialOnlyForAHandover(t *testing.T) {
	f := newFixture(t)
	const podTemplate = "count: 1, podTemplate: {metadata: {labels: {team: logs}}}"
	good := f.grant(podTemplate + ", config: {a.b: 1}")
	before := f.sts().Spec.Template

	next := f.try(good, podTemplate+", config: {a.b: 2}", false)
	f.Expect(next.LastGood.Template.PodTemplate).To(BeEmpty(), "what is the same is stored once")
	f.Expect(f.sts().Spec.Template).To(Equal(before))
	f.Expect(f.waits()).To(BeEmpty())

	f.try(good, podTemplate+", config: {a.b: 2}", true)
	f.Expect(f.sts().Spec.Template.Labels).To(HaveKeyWithValue(v1.LabelRevision, next.Revision))
	f.pod(0, "")

	f.try(good, podTemplate+", config: {a.b: 2}", false)
	f.Expect(f.sts().Spec.Template).To(Equal(before))
	f.Expect(f.config().Revisions).To(And(HaveKey(good.Revision), HaveKey(next.Revision)))
}

func TestATemplateOnTrialThatWouldBeRefusedIsReportedBeforeAnyHandover(t *testing.T) {
	f := newFixture(t)
	good := f.grant("count: 1")
	f.try(good, "count: 2, podTemplate: {spec: {restartPolicy: Never}}", false)
	f.Expect(f.waits()).To(stall(v1.ReasonPodRefused, "restartPolicy"))
	f.Expect(f.sts().Spec.Replicas).To(HaveValue(BeEquivalentTo(2)), "the set still grows, on the last good template")
}
