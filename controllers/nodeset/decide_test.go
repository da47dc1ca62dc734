package nodeset

import (
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
)

func TestDecide(t *testing.T) {
	grant := v1.Grant{Sequence: 5, Size: 3, Revision: "a", Template: v1.NodeTemplate{Image: "x"}}
	for name, c := range map[string]struct {
		change func(*v1.SetGrant, *Observed)
		want   Action
	}{
		"settled":                      {func(*v1.SetGrant, *Observed) {}, Keep},
		"empty is the same as absent":  {func(l *v1.SetGrant, _ *Observed) { l.Claims = []v1.ClaimTemplate{} }, Keep},
		"the ledger has moved on":      {func(l *v1.SetGrant, o *Observed) { l.Sequence, o.Stale = 6, true }, Wait},
		"the grant's size is edited":   {func(l *v1.SetGrant, o *Observed) { l.Size, o.Replicas = 4, 4 }, Wait},
		"the grant's image is edited":  {func(l *v1.SetGrant, _ *Observed) { l.Template.Image = "y" }, Wait},
		"a later decision was written": {func(_ *v1.SetGrant, o *Observed) { o.Sequence, o.ClaimsDiffer = 6, true }, Wait},
		"terminating":                  {func(_ *v1.SetGrant, o *Observed) { o.Terminating, o.ClaimsDiffer = true, true }, Wait},
		"an earlier decision":          {func(_ *v1.SetGrant, o *Observed) { o.Sequence = 4 }, Update},
		"scaled by hand":               {func(_ *v1.SetGrant, o *Observed) { o.Replicas = 1 }, Update},
		"another revision":             {func(_ *v1.SetGrant, o *Observed) { o.Revision = "b" }, Update},
		"edited by hand":               {func(_ *v1.SetGrant, o *Observed) { o.Stale = true }, Update},
		"other claims":                 {func(_ *v1.SetGrant, o *Observed) { o.Sequence, o.ClaimsDiffer = 4, true }, Recreate},
	} {
		ledger, sts := &v1.SetGrant{Grant: grant}, &Observed{Sequence: 5, Replicas: 3, Revision: "a"}
		c.change(ledger, sts)
		NewWithT(t).Expect(Decide(grant, ledger, sts)).To(Equal(c.want), name)
	}
	NewWithT(t).Expect(Decide(grant, &v1.SetGrant{Grant: grant}, nil)).To(Equal(Create))
	NewWithT(t).Expect(Decide(grant, nil, nil)).To(Equal(Wait))
}
