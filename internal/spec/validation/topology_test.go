package validation

import (
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
)

func TestOneMasterPerHostRefusesMastersThatAreTiedToOneHost(t *testing.T) {
	const onA, selectsA = "podTemplate: {spec: {nodeName: a}}", "podTemplate: {spec: {nodeSelector: {kubernetes.io/hostname: a}}}"
	for sets, refused := range map[string]bool{
		"{name: m, count: 3}":                                                                      false,
		"{name: m, count: 3, " + selectsA + "}":                                                    true,
		"{name: m, count: 2}, {name: k, count: 1, " + selectsA + "}":                               false,
		"{name: m, count: 1, " + onA + "}, {name: k, count: 1, " + selectsA + "}":                  true,
		"{name: m, count: 3}, {name: d, count: 2, config: {node.roles: [data]}, " + selectsA + "}": false,
	} {
		paths := refusedPaths(object(t, "version: 8.19.21, oneMasterPerHost: true, nodeSets: ["+sets+"]"), Options{})
		if refused {
			NewWithT(t).Expect(paths).To(ContainElement("spec.oneMasterPerHost"), sets)
		} else {
			NewWithT(t).Expect(paths).To(BeEmpty(), sets)
		}
	}
}

func TestOneMasterPerHostWarnsOnlyWhenARunningClusterGetsIt(t *testing.T) {
	g := NewWithT(t)
	es := object(t, withSet("")+", oneMasterPerHost: true")
	warnings := func() []string {
		_, warnings := Validate(es, Options{})
		return warnings
	}
	warned := ContainElement(HavePrefix("spec.oneMasterPerHost"))
	g.Expect(warnings()).NotTo(warned)
	template := v1.NodeTemplate{Version: "8.19.21", Roles: v1.Roles{"data", "master"}}
	es.Status.Orchestration = &v1.Orchestration{Sets: []v1.SetGrant{{Name: "all", Grant: v1.Grant{Size: 3, Template: template}}}}
	g.Expect(warnings()).To(warned)
	es.Status.Orchestration.Sets[0].Template.OneMasterPerHost = true
	g.Expect(warnings()).NotTo(warned)
}
