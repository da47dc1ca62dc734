package redact_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/shardwright/shardwright/internal/cli/redact"
)

func redacted(g *WithT, r *redact.Redactor, manifest string) []byte {
	var object map[string]any
	g.Expect(yaml.Unmarshal([]byte(manifest), &object)).To(Succeed())
	r.Object(object)
	out, err := yaml.Marshal(r.Scrub(object))
	g.Expect(err).NotTo(HaveOccurred())
	return out
}

// In each manifest, § is a value that has to go, and everything else has to stay.
func TestObjects(t *testing.T) {
	for _, manifest := range []string{
		`env: [{name: A, value: §}, {name: B, valueFrom: {secretKeyRef: {name: s, key: k}}}]`,
		`podTemplate: '{"env":[{"value":"§"}]}'`,
		`podTemplate: "not JSON §"`,
		`readinessProbe: {exec: {command: [§]}, httpGet: {httpHeaders: [{name: A, value: §}]}}`,
		`annotations: {a: §, example.test/kubernetes.io: §, shardwright.io/v1-fields: §, shardwright.io/roles: data, pv.kubernetes.io/bound: "yes"}`,
		`config: {ssl.key: §, ssl.key_passphrase: §, ssl.keystore.path: p, a: {headers: {X-Own: §}}, token.enabled: true}`,
		`settings: {secret_key: §, sas_token: §, tokenId: §, base_path: p, tokenizer: standard, max_passes: 1}`,
		`ingestPipelines: {p: {processors: [{set: {field: api_key, value: §}}, {set: {field: team, value: search}}]}}`,
		`volumes: [{secret: {secretName: s}}, {csi: {volumeAttributes: {password: §, share: s}}}]`,
	} {
		g := NewWithT(t)
		// The value is too short to be looked for elsewhere, so only its place can give it away.
		want := strings.ReplaceAll(strings.ReplaceAll(manifest, "not JSON ", ""), "§", redact.Mark)
		g.Expect(redacted(g, redact.New(), strings.ReplaceAll(manifest, "§", "abc"))).To(MatchYAML(want))
	}
}

func TestText(t *testing.T) {
	g, r := NewWithT(t), redact.New()
	r.Public("production-logs")
	redacted(g, r, `env: [{value: production}, {value: "true"}, {value: 'say "cheese"'}, {value: -Xms1g -Dpin=12345678}, {value: abcdef}, {value: abcdefgh}]`)
	r.Secret(map[string][]byte{
		"password": []byte("hunter2\n"), "username": []byte("kibana_system"),
		"account.json": []byte(`{"private_key": "FIRSTLINEOFTHEKEY0123\nSECONDLINEOFTHEKEY012\n"}`),
	})
	for given, want := range map[string]string{
		"production is true for kibana_system":                         "production is true for kibana_system",
		`{"message":"say \"cheese\""} 12345678 abcdefgh`:               `{"message":"§"} § §`,
		"hunter2 aHVudGVyMgo= SECONDLINEOFTHEKEY012":                   "§ § §",
		"https://ada:p@ss@example.test/a?sig=xyz&b=1":                  "https://§@example.test/a?sig=§&b=1",
		"-Dtrust.password=x, Authorization: Bearer a.b":                "-Dtrust.password=§, Authorization: Bearer §",
		"JVM arguments [-Da=[b], -Dc]\nPicked up _JAVA_OPTIONS: -Dd\n": "JVM arguments [§]\nPicked up _JAVA_OPTIONS: §\n",
		"ada:$2a$04$" + strings.Repeat("x", 53):                        "ada:§",
	} {
		g.Expect(r.Text(given)).To(Equal(strings.ReplaceAll(want, "§", redact.Mark)))
	}
}
