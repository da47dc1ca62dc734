package validation

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

func TestOnlyANewConfigNeedsRoomForTheLastGoodOne(t *testing.T) {
	g := NewWithT(t)
	// The status can hold each set's copy of this setting once, but not twice.
	bulky := func(version, mark string) *v1.Elasticsearch {
		return object(t, "version: "+version+", config: {a: '"+mark+strings.Repeat("<", 8000)+"'}, nodeSets: ["+numbered(19, "{name: a%d, count: 1}")+"]")
	}
	ledger := &v1.Orchestration{}
	grant := func(es *v1.Elasticsearch) {
		cluster, err := desired.Resolve(es, desired.Inputs{})
		g.Expect(err).NotTo(HaveOccurred())
		var sets []v1.SetGrant
		for _, set := range cluster.Sets {
			next := v1.Grant{Size: set.Size, Revision: set.Revision, Template: set.Template, Claims: set.Claims}
			if good := ledger.Set(set.Name); good != nil {
				next.LastGood = v1.NewLastGood(good.Revision, good.Template, set.Template)
			}
			sets = append(sets, v1.SetGrant{Name: set.Name, Grant: next})
		}
		ledger.Sets = sets
	}
	edit := func(from, to *v1.Elasticsearch) error {
		from.Status.Orchestration, to.Status.Orchestration = ledger, ledger
		errs, _ := ValidateUpdate(from, to, Options{})
		return errs.ToAggregate()
	}
	noRoom := MatchError(ContainSubstring("the status also keeps the last good one"))

	grant(bulky("8.19.20", "good"))
	g.Expect(edit(bulky("8.19.20", "good"), bulky("8.19.20", "new"))).To(noRoom)
	g.Expect(edit(bulky("8.19.20", "good"), bulky("8.19.21", "good"))).To(Succeed(), "an upgrade")
	g.Expect(edit(bulky("8.19.20", "new"), bulky("8.19.21", "new"))).To(Succeed(), "a stored config that has yet to be granted")

	grant(bulky("8.19.20", "new"))
	g.Expect(edit(bulky("8.19.20", "new"), bulky("8.19.21", "new"))).To(Succeed(), "an upgrade during the trial")
	g.Expect(edit(bulky("8.19.20", "new"), bulky("8.19.20", "good"))).To(Succeed(), "a revert")
	g.Expect(edit(bulky("8.19.20", "new"), bulky("8.19.20", "newer"))).To(noRoom)
}
