//go:build e2e

package e2e

import (
	"archive/tar"
	"compress/gzip"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/keyutil"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/security/pki"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

// plantedWord is in every value that an archive must not hold.
const plantedWord = "planted"

func TestPluginInAnIncident(t *testing.T) {
	t.Parallel()
	c, spec := withPlantedSecret(t, "incident-plugin"), plantedSpec(harness.Version8)
	c.Run("api, status and diagnose", spec, asksAndDiagnoses)
	c.Run("an unknown role is warned of", spec, warnsOfUnknownRole)
	c.Run("a certificate of the user's", spec, worksWithOwnCertificate)
	c.Run("a lost password is announced", spec, announcesLostPassword)
}

func TestPluginWithoutSecurity(t *testing.T) {
	t.Parallel()
	withPlantedSecret(t, "incident-plugin-oss").Run("api, status and diagnose", plantedSpec(harness.Version6OSS), asksAndDiagnoses)
}

// TestPluginWithoutAMaster has two masters and takes one away, so that no pod is a member of a cluster.
func TestPluginWithoutAMaster(t *testing.T) {
	t.Parallel()
	spec := harness.Spec(harness.Version7, harness.Set("mixed", 1, nil), harness.Set("second", 1, nil))
	harness.NewCluster(t, "incident-plugin-down").RunAlone("api, status and diagnose", spec, func(s *harness.Scenario) {
		s.ExpectOutage()
		s.AllowStall(v1.ReasonUnschedulable, v1.ReasonNoMaster, v1.ReasonUnreachable)
		var hosts corev1.NodeList
		s.Expect(s.Kube.List(s.T.Context(), &hosts)).To(Succeed())
		var uncordon []func()
		for _, host := range hosts.Items {
			uncordon = append(uncordon, s.Cordon(host.Name))
		}
		// Whichever of two masters vote, the elected one is needed for a majority.
		lost := s.Get().Status.ElectedMaster
		s.Expect(s.Kube.Delete(s.T.Context(), &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: lost}})).To(Succeed())
		s.Await("no master", func(es *v1.Elasticsearch) bool { return es.Status.Health == v1.HealthUnknown })
		s.Eventually(func() (string, error) { return steer(s, "status") }).WithPolling(3 * time.Second).
			Should(And(MatchRegexp(lost+` +- +0 +not scheduled`), ContainSubstring("answered HTTP 503")))

		s.Expect(callAPI(s, "GET", "/_cat/nodes?local=true&h=name")).To(ContainSubstring(s.Name))
		out, err := callAPI(s, "GET", "/_cluster/health?master_timeout=1s")
		s.Expect(err).To(MatchError(ContainSubstring("HTTP 503")))
		s.Expect(out).To(ContainSubstring("master_not_discovered_exception"))
		files := diagnosis(s)
		s.Expect(files["missing.txt"]).To(ContainSubstring("health.json"))
		s.Expect(files["elasticsearch/state.json"]).To(ContainSubstring("no master"))

		for _, undo := range uncordon {
			undo()
		}
		s.AwaitReady()
		s.Proceed()
	})
}

// withPlantedSecret prepares a namespace with the Secret that plantedSpec needs.
func withPlantedSecret(t *testing.T, name string) *harness.Cluster {
	t.Helper()
	c := harness.NewCluster(t, name)
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace, Name: "chatty"}, StringData: map[string]string{"word": "planted-secret"}}
	NewWithT(t).Expect(client.IgnoreAlreadyExists(c.Kube.Create(t.Context(), secret))).To(Succeed())
	return c
}

// plantedSpec is one node, whose JVM and init container log values from their environment.
func plantedSpec(version string) v1.ElasticsearchSpec {
	return harness.Spec(version, harness.WithPod(harness.Set("mixed", 1, nil), func(pod *corev1.PodSpec) {
		server := &pod.Containers[0]
		server.Env[0].Value += " -Dcustomer=planted-option"
		server.Env = append(server.Env, corev1.EnvVar{Name: "CUSTOMER", Value: "planted-variable"})
		pod.InitContainers = append(pod.InitContainers, corev1.Container{
			Name: "chatty", Command: []string{"sh", "-c", `echo "I was given $GIVEN and $SECRET"`},
			Env: []corev1.EnvVar{{Name: "GIVEN", Value: "planted-given"}, {Name: "SECRET", ValueFrom: &corev1.EnvVarSource{
				SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: "chatty"}, Key: "word"},
			}}},
		})
	}))
}

func callAPI(s *harness.Scenario, args ...string) (string, error) {
	return plugin(s, nil, append([]string{"api", s.Name}, args...)...)
}

func storeSecret(s *harness.Scenario, name string, data map[string]string) {
	s.T.Helper()
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: name}}
	s.Expect(controllerutil.CreateOrUpdate(s.T.Context(), s.Kube, secret, func() error {
		secret.Data, secret.StringData = nil, data
		return nil
	})).Error().NotTo(HaveOccurred())
}

// diagnosis runs kubectl es diagnose, and returns the archive's files by their paths within its directory.
func diagnosis(s *harness.Scenario) map[string]string {
	s.T.Helper()
	path := filepath.Join(s.T.TempDir(), "diagnosis.tar.gz")
	s.Expect(plugin(s, nil, "diagnose", s.Name, "--file", path)).To(HavePrefix("Wrote"))
	file, err := os.Open(path)
	s.Expect(err).NotTo(HaveOccurred())
	defer file.Close()
	plain, err := gzip.NewReader(file)
	s.Expect(err).NotTo(HaveOccurred())
	files := map[string]string{}
	for entries := tar.NewReader(plain); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		s.Expect(err).NotTo(HaveOccurred())
		content, err := io.ReadAll(entries)
		s.Expect(err).NotTo(HaveOccurred())
		_, name, _ := strings.Cut(header.Name, "/")
		files[name] = string(content)
	}
}

func asksAndDiagnoses(s *harness.Scenario) {
	node := s.Nodes("mixed", 0)[0]
	s.Expect(harness.Kubectl(s.T, "logs", "-n", s.Namespace, node, "-c", "chatty")).To(ContainSubstring("planted-given and planted-secret"))
	s.Expect(harness.Kubectl(s.T, "logs", "-n", s.Namespace, node, "-c", names.Container)).To(ContainSubstring("planted-option"))

	s.Expect(callAPI(s, "PUT", "/docs-api/_doc/a #1?refresh=true", "-d", `{"n":1}`)).To(ContainSubstring(`"_id":"a #1"`))
	s.Expect(plugin(s, []byte(`{"delete":{"_id":"a #1"}}`+"\n"), "api", s.Name, "POST", bulkPath(s), "-d", "@-")).To(ContainSubstring(`"deleted"`))
	out, err := callAPI(s, "GET", "/absent/_search")
	s.Expect(err).To(MatchError(ContainSubstring("HTTP 404")))
	s.Expect(out).To(ContainSubstring("index_not_found_exception"))
	// The new index has a replica that one node cannot hold.
	s.Eventually(func() (string, error) { return steer(s, "status") }).WithPolling(3 * time.Second).
		Should(And(MatchRegexp(node+` +\S+ +\d+% of [\d.]+ .iB +[1-9]\d* +elected master`), MatchRegexp(`Problems:\n.*docs-api`)))

	files, unwanted := diagnosis(s), ContainSubstring(plantedWord)
	if s.Get().Spec.Distribution.Secured() {
		var elastic corev1.Secret
		s.Expect(s.Kube.Get(s.T.Context(), s.Key(names.ElasticUser(s.Name)), &elastic)).To(Succeed())
		unwanted = Or(unwanted, ContainSubstring(string(elastic.Data["elastic"])))
	}
	for name, content := range files {
		s.Expect(content).NotTo(unwanted, name)
	}
	s.Expect(files["missing.txt"]).To(BeEmpty())
	for name, kept := range map[string]string{
		"resources/pods/" + node + ".yaml":      "name: CUSTOMER",
		"logs/" + node + "/chatty.log":          "I was given REDACTED and REDACTED",
		"logs/" + node + "/elasticsearch.log":   "started",
		"events.yaml":                           "reason: Ready",
		"elasticsearch/shards.txt":              "UNASSIGNED",
		"elasticsearch/state.json":              s.Get().Status.ClusterUUID,
		"elasticsearch/allocation-explain.json": "same_shard",
	} {
		s.Expect(files[name]).To(ContainSubstring(kept), name)
	}
	s.Expect(files).To(HaveKeyWithValue(HavePrefix("operator/"), ContainSubstring("joined the cluster and match the spec")))
	s.Expect(callAPI(s, "DELETE", "/docs-api")).To(ContainSubstring("acknowledged"))
}

// bulkPath names a type for 6.8, which needs one.
func bulkPath(s *harness.Scenario) string {
	if s.Get().Spec.Version == harness.Version6 {
		return "/docs-api/_doc/_bulk"
	}
	return "/docs-api/_bulk"
}

// awaitVerdict waits until a condition of the cluster has a status, and returns its message.
func awaitVerdict(s *harness.Scenario, kind string, status metav1.ConditionStatus) string {
	s.T.Helper()
	es := s.Await(kind+" to be "+string(status), func(es *v1.Elasticsearch) bool {
		return meta.IsStatusConditionPresentAndEqual(es.Status.Conditions, kind, status)
	})
	return meta.FindStatusCondition(es.Status.Conditions, kind).Message
}

// warningEvents returns a function that lists the messages of the namespace's warnings of one reason.
func warningEvents(s *harness.Scenario, reason string) func() ([]string, error) {
	return func() (messages []string, err error) {
		var events corev1.EventList
		err = s.Kube.List(s.T.Context(), &events, client.InNamespace(s.Namespace), client.MatchingFields{"reason": reason, "type": corev1.EventTypeWarning})
		for _, event := range events.Items {
			messages = append(messages, event.Message)
		}
		return messages, err
	}
}

func warnsOfUnknownRole(s *harness.Scenario) {
	storeSecret(s, "ada", map[string]string{"username": "ada", "password": "planted-password", "roles": "monitoring_user,own,raeder"})
	storeSecret(s, "roles", map[string]string{"roles.yml": "own: {cluster: [monitor]}"})
	s.Update(func(es *v1.Elasticsearch) {
		es.Spec.Auth = v1.Auth{FileRealm: []v1.SecretRef{{SecretName: "ada"}}, Roles: []v1.SecretRef{{SecretName: "roles"}}}
	})
	s.Expect(awaitVerdict(s, v1.ConditionRolesDefined, metav1.ConditionFalse)).To(ContainSubstring("no role named raeder (given to ada), so"))
	s.Eventually(warningEvents(s, v1.ReasonRoleUnknown)).Should(HaveLen(1))
	s.Eventually(func() (string, error) { return callAPI(s, "GET", "/_security/_authenticate", "--login-secret", "ada") }).
		WithPolling(3 * time.Second).Should(ContainSubstring(`"username":"ada"`))

	// This is long enough for the roles to be looked for again.
	version := s.AwaitReady().ResourceVersion
	s.Consistently(s.Get, 35*time.Second).Should(HaveField("ResourceVersion", version))
	s.Expect(steer(s, "status")).To(ContainSubstring("RoleUnknown: the cluster has no role named raeder"))
	storeSecret(s, "roles", map[string]string{"roles.yml": "own: {cluster: [monitor]}\nraeder: {cluster: [monitor]}"})
	awaitVerdict(s, v1.ConditionRolesDefined, metav1.ConditionTrue)
}

// issueChain returns a certificate for search.example.test, its key, its intermediate and its root, in PEM.
func issueChain(s *harness.Scenario) (leaf, key, intermediate, root string) {
	var issuer *x509.Certificate
	var signer *ecdsa.PrivateKey
	issue := func(template *x509.Certificate) string {
		private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
		s.Expect(err).NotTo(HaveOccurred())
		template.NotBefore, template.NotAfter, template.BasicConstraintsValid = time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour), true
		if issuer == nil {
			issuer, signer = template, private
		}
		der, err := x509.CreateCertificate(rand.Reader, template, issuer, private.Public(), signer)
		s.Expect(err).NotTo(HaveOccurred())
		issuer, err = x509.ParseCertificate(der)
		s.Expect(err).NotTo(HaveOccurred())
		signer = private
		return string(pki.EncodeCertificates(issuer))
	}
	root = issue(&x509.Certificate{Subject: pkix.Name{CommonName: "Root"}, IsCA: true, KeyUsage: x509.KeyUsageCertSign})
	intermediate = issue(&x509.Certificate{Subject: pkix.Name{CommonName: "Intermediate"}, IsCA: true, KeyUsage: x509.KeyUsageCertSign})
	leaf = issue(&x509.Certificate{Subject: pkix.Name{CommonName: "search"}, DNSNames: []string{"search.example.test"}})
	encoded, err := keyutil.MarshalPrivateKeyToPEM(signer)
	s.Expect(err).NotTo(HaveOccurred())
	return leaf, string(encoded), intermediate, root
}

func worksWithOwnCertificate(s *harness.Scenario) {
	// The scenario's own client trusts only the operator's authority.
	s.ExpectOutage()
	leaf, key, intermediate, root := issueChain(s)
	served := func() (string, error) { return callAPI(s, "GET", "/_ssl/certificates") }
	storeSecret(s, "own", map[string]string{"tls.crt": leaf, "tls.key": key})
	s.Update(func(es *v1.Elasticsearch) { es.Spec.HTTP.TLS.Certificate.SecretName = "own" })
	awaitVerdict(s, v1.ConditionCertificateChainComplete, metav1.ConditionUnknown)
	s.Eventually(served).WithPolling(3*time.Second).Should(ContainSubstring("CN=search"), "it has neither the Service's name nor ca.crt")

	storeSecret(s, "own", map[string]string{"tls.crt": leaf, "tls.key": key, "ca.crt": root})
	s.Expect(awaitVerdict(s, v1.ConditionCertificateChainComplete, metav1.ConditionFalse)).To(ContainSubstring("CN=Intermediate"))
	s.Eventually(warningEvents(s, v1.ReasonIntermediateMissing)).Should(HaveLen(1))
	s.AwaitReady()
	s.Expect(steer(s, "status")).To(And(ContainSubstring("% of"), ContainSubstring("IntermediateMissing")))

	storeSecret(s, "own", map[string]string{"tls.crt": leaf + intermediate, "tls.key": key, "ca.crt": root})
	awaitVerdict(s, v1.ConditionCertificateChainComplete, metav1.ConditionTrue)

	s.Update(func(es *v1.Elasticsearch) { es.Spec.HTTP.TLS.Certificate.SecretName = "" })
	s.Eventually(served).WithPolling(3 * time.Second).Should(ContainSubstring("CN=" + names.HTTPService(s.Name)))
	s.REST.Disconnect()
}

func announcesLostPassword(s *harness.Scenario) {
	s.ExpectOutage()
	announced, name := warningEvents(s, v1.ReasonSecretRegenerated), names.ElasticUser(s.Name)
	s.Expect(announced()).To(BeEmpty(), "the first creation is no loss")
	s.Expect(s.Kube.Delete(s.T.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: name}})).To(Succeed())
	s.Eventually(announced).Should(ConsistOf(And(ContainSubstring(name), ContainSubstring("new password"))))
	s.Eventually(func() (string, error) { return callAPI(s, "GET", "/_security/_authenticate") }).
		WithPolling(3 * time.Second).Should(ContainSubstring(`"username":"elastic"`))
	s.REST.Disconnect()
}
