package plan_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/shardwright/shardwright/internal/plan"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/plantest"
)

// The pods of a StatefulSet that is being made again can start at any moment, and then act on the discovery settings.
func TestLostStatusKeepsTheDiscoverySettingsOfPodsWithoutAStatefulSet(t *testing.T) {
	for situation, edit := range map[string]func(*plantest.Fixture){
		"the set is renamed":      func(f *plantest.Fixture) { f.WantNoSet("m").WantNewSet("z=1[master]") },
		"the version goes up":     func(f *plantest.Fixture) { f.WantVersion("7.17.0") },
		"the cluster is given up": func(f *plantest.Fixture) { f.WantSize("m", 1).GiveUp() },
	} {
		t.Run(situation, func(t *testing.T) {
			g := NewWithT(t)
			f := plantest.New("6.8.23", "m=3[master]").Bootstrapping().NothingStarted()
			for _, node := range []string{"m-0", "m-1", "m-2"} {
				f.Pending(node).NeverBound(node)
			}
			edit(f)
			f.Ledger, f.StatefulSets = nil, nil

			ledger := plan.Next(&f.Observation).Ledger

			g.Expect(ledger.Discovery).To(Equal(*f.Discovery))
			g.Expect(model.GrantedMasters(f.Desired.Name, ledger)).To(Equal(f.Discovery.InitialMasters))
		})
	}
}
