package check_test

import (
	"testing"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/plantest"
)

func onTrial() *plantest.Fixture { return tiered().WantRestart("d").Try("d") }

func TestATemplateOnTrialGetsOneBatchOfNodesThatAreUp(t *testing.T) {
	try := plantest.Check(t, func(c *model.Cluster) *model.Hold { return check.MayTry(c, plantest.Node(c, "d-0")) })
	try.Passes("no node has it yet", onTrial())
	try.Passes("it has given a ready member", onTrial().Soak("d-2"))
	try.Holds("a node is starting on it", onTrial().Choose("d-2", "").Pending("d-2"), v1.ReasonOnTrial, model.Time, "until c-es-d-2 has joined")
	try.Holds("a node fails on it", onTrial().Choose("d-2", "").CannotPull("d-2"), v1.ReasonOnTrial, model.Time, "c-es-d-2")
	try.Passes("that node fails as it did before", onTrial().Choose("d-2", v1.ReasonImagePullFailed).CannotPull("d-2"))
	try.Holds("that node fails in a new way", onTrial().Choose("d-2", v1.ReasonUnschedulable).CannotPull("d-2"), v1.ReasonOnTrial, model.Time, "c-es-d-2")
	try.Holds("the node that was stopped for it is back on the old template, and starting", onTrial().Choose("d-2", "").Stop("d-2"), v1.ReasonOnTrial, model.Time, "c-es-d-2 is back")
	try.Holds("a node of the set has lost its volume", onTrial().Strand("d-2", true), v1.ReasonOnTrial, model.Time, "c-es-d-2 is back")
	try.Holds("its canary has failed", onTrial().FailTrial("d"), v1.ReasonTrialFailed, model.Person, "because the canary failed")
	try.Holds("Kubernetes refuses it", onTrial().Refuse("d"), v1.ReasonPodRefused, model.Person, "quota")

	mastersFail := func(f *plantest.Fixture) *plantest.Fixture {
		return f.WantRestart("m").Try("m").Choose("m-2", "").CannotPull("m-2")
	}
	try.Holds("another set's template is in doubt", mastersFail(onTrial()), v1.ReasonOnTrial, model.Time, "c-es-m-2")
	try.Passes("the spec has since corrected that template", mastersFail(onTrial()).WantRoles("m", "master", "ingest"))
	try.Passes("its own template has proved itself", mastersFail(tiered().Outdate("d")))
}

func TestANodeThatIsDownGetsNoTemplateThatIsInDoubt(t *testing.T) {
	repair := plantest.Check(t, func(c *model.Cluster) *model.Hold { return check.MayTryAsRepair(c, plantest.Node(c, "d-0")) })
	wasDown := func() *plantest.Fixture { return onTrial().Crash("d-0").Choose("d-2", v1.ReasonContainerFailing) }
	repair.Passes("no node has it yet", onTrial().Crash("d-0"))
	repair.Holds("a node that was up fails on it", onTrial().Crash("d-0").Choose("d-2", "").CannotPull("d-2"), v1.ReasonOnTrial, model.Time, "c-es-d-2")
	repair.Holds("it was only evicted, and a node that was up has lost its volume", onTrial().Choose("d-2", "").Strand("d-2", true).Evict("d-0"), v1.ReasonOnTrial, model.Time, "c-es-d-2")
	repair.Holds("a node that was down is still starting on it", wasDown().Pending("d-2"), v1.ReasonOnTrial, model.Time, "c-es-d-2")
	repair.Passes("that node has started, and finds no master", wasDown().Replace("d-2").NoMaster())
	repair.Holds("its canary has failed", onTrial().Crash("d-0").FailTrial("d"), v1.ReasonTrialFailed, model.Person, "has stopped")
}

func TestAHandoverWaitsWhileAnotherPodIsDue(t *testing.T) {
	handOver := ofSet(t, "d", check.MayHandOver)
	handingOver := func() *plantest.Fixture { return onTrial().Choose("d-2", "").HandOver("d") }
	handOver.Passes("only the chosen node lacks a pod", handingOver().RemovePod("d-2"))
	handOver.Passes("a node of another set lacks one", handingOver().RemovePod("m-0"))
	handOver.Holds("another node of the set lacks one", handingOver().RemovePod("d-0"), v1.ReasonAwaitingTurn, model.Time, "once c-es-d-0 has a pod")
}

func TestTheLastGoodTemplateGoesOnceANodeCannotReturnToIt(t *testing.T) {
	cannot := plantest.Question(t, func(c *model.Cluster) bool { return check.CannotGoBack(c, c.Set("d")) })
	upgrading := func() *plantest.Fixture { return tiered().WantVersion("8.19.1").Try("d") }
	cannot.Is("a node has joined on new config", onTrial().Replace("d-2"), false)
	cannot.Is("a node only crashes on a new version", upgrading().Pending("d-2").Crash("d-2"), false)
	cannot.Is("a node runs it, and the master does not list it", upgrading().Replace("d-2").Disconnect("d-2").After(time.Hour), false)
	cannot.Is("a node has joined on it", upgrading().Replace("d-2"), true)
	cannot.Is("a node answers on it, and no master does", upgrading().Replace("d-2").NoMaster(), true)
	cannot.Is("a node has joined as a master", tiered().WantRoles("d", "data", "master").Try("d").Replace("d-2"), true)
	cannot.Is("a node has joined without its data role", tiered().WantRoles("d", "ingest").Try("d").Replace("d-2"), false)
}
