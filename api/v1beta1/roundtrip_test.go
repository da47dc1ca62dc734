package v1beta1_test

import (
	"fmt"
	"math/rand"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/apitesting/fuzzer"
	metafuzzer "k8s.io/apimachinery/pkg/apis/meta/fuzzer"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/randfill"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/api/v1beta1"
)

// FuzzRoundTrip fills every field of both versions, so a field that is added to one of them and
// that conversion forgets is dropped by the other's Go type, and fails here.
func FuzzRoundTrip(f *testing.F) {
	for seed := range int64(300) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed int64) {
		g := NewWithT(t)
		var stable, stableAgain, viaStable v1.Elasticsearch
		var draft, draftAgain, viaDraft v1beta1.Elasticsearch
		filler(seed).Fill(&stable)
		filler(seed).Fill(&draft)
		stable.APIVersion, draft.APIVersion = v1.GroupVersion.String(), v1beta1.GroupVersion.String()

		g.Expect(viaDraft.ConvertFrom(&stable)).To(Succeed())
		g.Expect(viaDraft.ConvertTo(&stableAgain)).To(Succeed())
		g.Expect(text(g, &stableAgain)).To(MatchJSON(text(g, &stable)))

		g.Expect(draft.ConvertTo(&viaStable)).To(Succeed())
		g.Expect(draftAgain.ConvertFrom(&viaStable)).To(Succeed())
		g.Expect(text(g, &draftAgain)).To(MatchJSON(text(g, &draft)))
	})
}

func text(g Gomega, object runtime.Object) []byte {
	raw, err := json.Marshal(object)
	g.Expect(err).NotTo(HaveOccurred())
	return raw
}

// filler keeps to what the schema guarantees: names are unique in a list, no list is null, and free-form fields are objects.
func filler(seed int64) *randfill.Filler {
	unique := func(name *string, i int) { *name = fmt.Sprint(*name, "-", i) }
	return fuzzer.FuzzerFor(metafuzzer.Funcs, rand.NewSource(seed), serializer.NewCodecFactory(runtime.NewScheme())).NumElements(1, 3).NilChance(0.3).Funcs(
		func(raw *runtime.RawExtension, c randfill.Continue) {
			raw.Raw, _ = json.Marshal(map[string]any{c.String(0): c.String(0), "number": c.Int63()})
		},
		func(port *intstr.IntOrString, c randfill.Continue) { *port = intstr.FromInt32(c.Int31()) },
		func(spec *v1.ElasticsearchSpec, c randfill.Continue) {
			c.FillNoCustom(spec)
			if spec.UpdateStrategy.WindowList() == nil {
				spec.UpdateStrategy.Windows = nil
			}
			for i := range spec.NodeSets {
				unique(&spec.NodeSets[i].Name, i)
			}
			if awareness := spec.AllocationAwareness; awareness != nil {
				for i := range awareness.Attributes {
					unique(&awareness.Attributes[i].Name, i)
					if c.Bool() {
						spec.UpdateStrategy.RestartBy = awareness.Attributes[i].Name
					}
				}
			}
		},
		func(spec *v1beta1.ElasticsearchSpec, c randfill.Continue) {
			c.FillNoCustom(spec)
			spec.V1Fields = ""
		},
	)
}
