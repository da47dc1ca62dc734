package preview

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// addClaims makes the claims that a node lacks, as its StatefulSet would.
func (w *idealWorld) addClaims(node string, g *v1.SetGrant) {
	for _, t := range g.Claims {
		name, size := names.Claim(t.Name, node), t.Spec.Resources.Requests.Storage().Value()
		if t.Name == v1.DataVolume {
			size = max(size, g.Storage.GrownTo)
		}
		if !slices.ContainsFunc(w.Claims, func(c model.Claim) bool { return c.Name == name }) {
			w.made++
			w.Claims = append(w.Claims, model.Claim{
				Name: name, UID: types.UID(fmt.Sprint("claim-", w.made)), Node: node, Template: t.Name, Labelled: true, Bound: true, Request: size, Capacity: size,
				Class: ptr.Deref(t.Spec.StorageClassName, ""), AttributesClass: ptr.Deref(t.Spec.VolumeAttributesClassName, ""), Metadata: t.Metadata,
			})
		}
	}
}

// replace gives new claims and a new pod to each node that stays, and whose claims have been deleted.
func (w *idealWorld) replace() {
	lacksClaim := func(n *model.Node) bool {
		return n.Granted() && n.Pod != nil && len(n.Claims()) < len(n.Set.Grant().Claims)
	}
	for _, n := range model.Read(&w.Observation).Filter(lacksClaim) {
		g := w.Ledger.Set(n.Set.Name)
		w.note(ActionReplace, []string{n.Name})
		delete(w.down, n.Pod.UID)
		w.Pods[slices.IndexFunc(w.Pods, func(pod model.Pod) bool { return pod.Name == n.Name })] = w.newPod(n.Name, g)
		w.addClaims(n.Name, g)
	}
}

// recallOutdatedClaims lets a replacement of volumes that is under way go on. The status does not say which nodes
// have had their turn, so the forecast lists all that may still be waiting.
func (w *idealWorld) recallOutdatedClaims() {
	for i := range w.Ledger.Sets {
		g := &w.Ledger.Sets[i]
		outdated := g.OutdatedClaims
		for j := range w.Claims {
			if set, _, _ := names.ParseNode(w.es.Name, w.Claims[j].Node); set == g.Name && len(outdated) > 0 {
				w.Claims[j].UID, outdated = outdated[0], outdated[1:]
			}
		}
	}
}
