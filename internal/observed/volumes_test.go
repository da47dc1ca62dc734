package observed_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"sigs.k8s.io/yaml"

	"github.com/shardwright/shardwright/internal/observed"
)

func TestOnlyALocalVolumeBelongsToOneHost(t *testing.T) {
	in := func(key, values string) string { return "{key: " + key + ", operator: In, values: [" + values + "]}" }
	term := func(key, values string) string { return "{matchExpressions: [" + in(key, values) + "]}" }
	for name, tc := range map[string]struct {
		terms, place string
		host         *observed.Host
	}{
		"any host":         {"", "", nil},
		"a host's name":    {term("kubernetes.io/hostname", "w1"), "the host w1", &observed.Host{Label: "kubernetes.io/hostname", Value: "w1"}},
		"a driver's label": {term("topology.topolvm.io/node", "w1"), "the host w1", &observed.Host{Label: "topology.topolvm.io/node", Value: "w1"}},
		"a Node's name":    {"{matchFields: [" + in("metadata.name", "w1") + "]}", "the host w1", &observed.Host{Value: "w1"}},
		"a zone":           {term("topology.kubernetes.io/zone", "a"), "the hosts with topology.kubernetes.io/zone=a", nil},
		"a system":         {term("kubernetes.io/os", "linux"), "", nil},
		"a pool":           {term("karpenter.sh/nodepool", "big"), "the hosts with karpenter.sh/nodepool=big", nil},
		"replicated":       {term("kubernetes.io/hostname", "w1, w2"), "the hosts with kubernetes.io/hostname=w1,w2", nil},
		"either of two":    {term("node", "w1") + ", " + term("node", "w2"), "the hosts with node=w1 or node=w2", nil},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			var volume corev1.PersistentVolume
			g.Expect(yaml.UnmarshalStrict([]byte("spec: {nodeAffinity: {required: {nodeSelectorTerms: ["+tc.terms+"]}}}"), &volume)).To(Succeed())
			place, host := observed.Place(&volume)
			g.Expect(place).To(Equal(tc.place))
			g.Expect(host).To(Equal(tc.host))
		})
	}
}

func TestTheNewestDefaultClassCounts(t *testing.T) {
	g := NewWithT(t)
	var classes []storagev1.StorageClass
	g.Expect(yaml.Unmarshal([]byte(`
- metadata: {name: plain, creationTimestamp: "2030-01-03T00:00:00Z"}
- metadata: {name: new, creationTimestamp: "2030-01-02T00:00:00Z", annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
- metadata: {name: old, creationTimestamp: "2030-01-01T00:00:00Z", annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
`), &classes)).To(Succeed())
	g.Expect(observed.DefaultClass(classes)).To(Equal("new"))
	g.Expect(observed.DefaultClass(classes[:1])).To(BeEmpty())
}
