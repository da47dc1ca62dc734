//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

// TestRemoteCluster follows the recipe of docs/tasks/remote-clusters.md.
func TestRemoteCluster(t *testing.T) {
	t.Parallel()
	near, far := harness.NewCluster(t, "near"), harness.NewCluster(t, "far")
	near.Run("one cluster searches another, and trust restarts nothing", oneNode(harness.Version8), func(s *harness.Scenario) {
		s.Beside(far, oneNode(harness.Version8), func(remote *harness.Scenario) { searchesRemote(s, remote) })
	})
}

func searchesRemote(local, remote *harness.Scenario) {
	const index = harness.Docs + "-far"
	clearAttached(local)
	clearAttached(remote)
	remote.CreateIndex(index, 1, 0)

	// At first the remote cluster trusts nobody but itself.
	trustCAOf(local, remote)
	trustCAOf(remote, remote)
	trusting := oneNode(harness.Version8)
	trusting.Transport.TLS.CertificateAuthorities.ConfigMapName = peersConfigMap
	local.Change(trusting, harness.Moves{})
	remote.Change(trusting, harness.Moves{})

	alias := submitConfig(local, "remotes", fmt.Sprintf(`clusterSettings: {cluster.remote.far: {seeds: ["%s.%s.svc:%d"], skip_unavailable: false}}`,
		names.SeedService(remote.Name), remote.Namespace, names.TransportPort))
	// Users of one name have roles of one name, and the remote cluster decides what that role may do there.
	here := submitUser(local, "analyst", v1.ElasticsearchUserSpec{Privileges: onIndex(harness.Docs, "read")})
	there := submitUser(remote, "analyst", v1.ElasticsearchUserSpec{Privileges: onIndex(index, "read", "read_cross_cluster")})
	awaitRun(local, alias, v1.ReasonReady)
	awaitRun(local, here, v1.ReasonReady)
	awaitRun(remote, there, v1.ReasonReady)

	analyst := signedIn(local, readSecret(local, here.SecretName()))[0]
	var answer struct {
		Hits struct {
			Hits []struct {
				Index string `json:"_index"`
			}
		}
	}
	search := func(index string) error {
		return analyst.Do(local.T.Context(), http.MethodGet, "/far:"+index+"/_search", "", &answer)
	}
	local.Expect(search(index)).To(HaveField("Code", BeNumerically(">=", http.StatusInternalServerError)), "a search of a cluster that does not trust this one")

	trustCAOf(remote, local)
	local.Eventually(search).WithArguments(index).Should(Succeed())
	local.Expect(answer.Hits.Hits).To(HaveEach(HaveField("Index", "far:"+index)))
	local.Expect(search(harness.Docs)).To(HaveField("Code", http.StatusForbidden), "a search of an index that the remote role lacks")
	remote.Settle(harness.Moves{})
	local.Settle(harness.Moves{})
	expectConfigsAtRest(local, alias)

	clearAttached(local)
	clearAttached(remote)
	local.Expect(storedBody(local, "/_remote/info")).To(MatchJSON("{}"))
}

const peersConfigMap = "peers"

// trustCAOf makes another cluster's published transport CA the whole content of a cluster's ConfigMap.
func trustCAOf(s, other *harness.Scenario) {
	s.T.Helper()
	authority := readSecret(other, names.PublicTransportCerts(other.Name)).Data["ca.crt"]
	peers := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: peersConfigMap}}
	s.Expect(controllerutil.CreateOrUpdate(s.T.Context(), s.Kube, peers, func() error {
		peers.Data = map[string]string{"ca.crt": string(authority)}
		return nil
	})).Error().NotTo(HaveOccurred())
}
