package desired_test

import (
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

func TestClientsChangeTheirSchemeOnlyOnceATrialIsOver(t *testing.T) {
	g := NewWithT(t)
	es := &v1.Elasticsearch{}
	g.Expect(desired.ClientsUseTLS(es)).To(BeTrue(), "a new cluster goes by its spec")

	secure, plain := v1.NodeTemplate{HTTPS: true, Roles: v1.Roles{"data"}}, v1.NodeTemplate{Roles: v1.Roles{"data"}}
	es.Status.Orchestration = &v1.Orchestration{Sets: []v1.SetGrant{
		{Name: "masters", Grant: v1.Grant{Size: 3, Template: v1.NodeTemplate{HTTPS: true, Roles: v1.Roles{"master"}}}},
		{Name: "data", Grant: v1.Grant{Size: 3, Template: secure, LastGood: v1.NewLastGood("plain", plain, secure)}},
	}}
	g.Expect(desired.ClientsUseTLS(es)).To(BeFalse())

	es.Status.Orchestration.Set("data").LastGood = nil
	g.Expect(desired.ClientsUseTLS(es)).To(BeTrue())
}

func TestDedicatedMastersServeClientsUntilTheyHaveAnotherRole(t *testing.T) {
	dedicated, mixed := v1.NodeTemplate{Roles: v1.Roles{"master"}}, v1.NodeTemplate{Roles: v1.Roles{"data", "master"}}
	ledger := &v1.Orchestration{Sets: []v1.SetGrant{{Grant: v1.Grant{Size: 3, Template: mixed, LastGood: v1.NewLastGood("dedicated", dedicated, mixed)}}}}
	NewWithT(t).Expect(desired.ClientsAvoidMasters(ledger)).To(BeFalse())
}
