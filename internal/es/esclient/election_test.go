package esclient

import (
	"errors"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/es/esversion"
)

func TestElection(t *testing.T) {
	type pods = map[string]map[string]reply // nil replies: nothing listens
	for name, tc := range map[string]struct {
		pods          pods
		master, fault string
	}{
		"followers point at the master": {pods: pods{"m-0": believes("U1", "m-1"), "m-1": believes("U1", "m-1")}, master: "m-1"},
		"a dead master is passed over":  {pods: pods{"m-0": nil, "m-1": believes("U1", "m-1")}, master: "m-1"},
		"a new node has no UUID yet":    {pods: pods{"m-0": believes("_na_", ""), "m-1": believes("U1", "m-1")}, master: "m-1"},
		"an unexpected pod is elected":  {pods: pods{"m-0": believes("U1", "d-0"), "d-0": believes("U1", "d-0")}, master: "d-0"},
		"all answer and none is elected": {
			pods: pods{"m-0": believes("U1", ""), "m-1": believes("_na_", ""), "d-0": nil}, fault: esstate.ErrNoMaster.Error()},
		"silence is not masterlessness": {
			pods: pods{"m-0": believes("U1", ""), "m-1": nil}, fault: "asking m-1 who is elected: connection refused"},
		"data nodes alone prove nothing": {pods: pods{"d-0": believes("U1", "")}, fault: "no master's pod is running"},
		"no pods":                        {fault: "no pod is running"},
		"the followed master is dead": {
			pods: pods{"m-0": nil, "m-1": believes("U1", "m-2"), "m-2": nil}, fault: "asking m-2 who is elected: connection refused"},
		"the followed master has stepped down": {
			pods: pods{"m-0": believes("U1", "m-1"), "m-1": believes("U1", "")}, fault: "m-0 follows m-1, which does not claim to be the elected master"},
		"the followed master is a stranger": {
			pods: pods{"m-0": believes("U1", "x-9")}, fault: "m-0 follows x-9, which is not a running pod of this cluster"},
		"two claim it": {
			pods: pods{"m-0": believes("U1", "m-0"), "m-1": believes("U1", "m-1")}, fault: "m-0 and m-1 both claim to be the elected master"},
		"two clusters": {
			pods:  pods{"m-0": believes("U2", "m-0"), "m-1": believes("U1", ""), "m-2": believes("U1", "")},
			fault: "the nodes belong to different clusters: U1 on m-1, m-2; U2 on m-0"},
		"something else listens": {
			pods: pods{"m-0": {probePath: ok(`{}`)}}, fault: "asking m-0 who is elected: the answer is not the JSON that was expected"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			var nodes []*node
			for pod, replies := range tc.pods {
				nodes = append(nodes, newNode(t, pod, replies))
			}
			for _, n := range nodes {
				if n.replies == nil {
					n.server.Close()
				}
			}
			client := clientOf(t, nodes...)
			client.limits.grace = time.Minute

			elected, err := client.findMaster(t.Context())
			if tc.fault == "" {
				g.Expect(err).NotTo(HaveOccurred())
			} else {
				g.Expect(err).To(MatchError(tc.fault))
			}
			g.Expect(elected.from.Node).To(Equal(tc.master))
			g.Expect(errors.Is(err, esstate.ErrNoMaster)).To(Equal(tc.fault == esstate.ErrNoMaster.Error()))
		})
	}
}

func TestANodeThatKnowsOfNoMasterIsNamedButProvesNothing(t *testing.T) {
	unavailable := map[string]reply{probePath: {503, `{"error":{"type":"master_not_discovered_exception"}}`}}
	for name, tc := range map[string]struct {
		replies map[string]reply
		unled   bool
	}{
		"it says so":                 {believes("U1", ""), true},
		"it answers 503":             {unavailable, true},
		"it follows the silent node": {believes("U1", "m-0"), false},
		"it refuses the operator":    {map[string]reply{probePath: {403, `{}`}}, false},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			dead, alive := newNode(t, "m-0", nil), newNode(t, "m-1", tc.replies)
			dead.server.Close()

			_, err := clientOf(t, dead, alive).Observe(t.Context(), esstate.Query{})
			g.Expect(err).To(MatchError("asking m-0 who is elected: connection refused"))
			g.Expect(err).NotTo(MatchError(esstate.ErrNoMaster))
			unled, found := errors.AsType[*esstate.UnledError](err)
			g.Expect(found && unled.Node == "m-1").To(Equal(tc.unled))
		})
	}
}

func TestASilentPodIsNotWaitedOutAndDataNodesAreLeftAlone(t *testing.T) {
	g := NewWithT(t)
	data := newNode(t, "d-0", believes("U1", "m-0"))
	client := clientOf(t, data, newNode(t, "m-1", map[string]reply{probePath: silence}), newMaster(t, "7.17.29"))
	client.limits.probe = 24 * time.Hour

	g.Expect(client.Observe(t.Context(), esstate.Query{})).To(HaveField("Master", "m-0"))
	g.Expect(data.taken()).To(BeEmpty())
}

func TestTheLocalParameterIsLeftOutWhereItIsDeprecated(t *testing.T) {
	for version, sent := range map[string]bool{"8.19.21": true, "9.1.5": true, "9.2.0": false} {
		g := NewWithT(t)
		master := newMaster(t, version)
		master.Version = esversion.Of(version)
		g.Expect(clientOf(t, master).Observe(t.Context(), esstate.Query{})).NotTo(BeNil())
		g.Expect(strings.Contains(master.taken()[0], "local=true")).To(Equal(sent), version)
	}
}
