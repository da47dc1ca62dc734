package admission

import (
	"strings"
	"testing"
)

func TestNameAndSizeRules(t *testing.T) {
	const name = "spec.nodeSets[0].name"
	clusterName, setName := named("§", "version: 8.19.21, nodeSets: [{name: a, count: 3}]"), sets(`{name: "§", count: 3}`)
	data := sets("{name: m, count: 3}, {name: d, config: {node.roles: [data]}, §}")
	testRules(t, []rule{
		{"dot in cluster name", clusterName, "logs.eu", "logs-eu", "metadata.name"},
		{"digit first", clusterName, "1logs", "logs1", "metadata.name"},
		{"long cluster name", clusterName, strings.Repeat("a", 48), strings.Repeat("a", 47), "metadata.name"},
		{"long set name", setName, strings.Repeat("a", 45), strings.Repeat("a", 44), name},
		{"empty set name", setName, "", "a", name},
		{"underscore", setName, "data_hot", "data-hot", name},
		{"http", setName, "http", "https", name},
		{"transport", setName, "transport", "transports", name},
		{"separator inside", setName, "a-es-b", "a-est-b", name},
		{"separator first", setName, "es-data", "es", name},
		{"separator last", setName, "data-es", "data-nodes", name},
		{"duplicate", sets("{name: a, count: 3}, {name: §, count: 1}"), "a", "b", "spec.nodeSets[1]"},
		{"no size", data, "", "count: 0", "spec.nodeSets[1].count"},
		{"two sizes", data, "count: 1, scaling: {min: 1, max: 2}", "scaling: {min: 1, max: 2}", "spec.nodeSets[1].scaling"},
		{"negative count", data, "count: -1", "count: 1", "spec.nodeSets[1].count"},
		{"max below min", data, "scaling: {min: 2, max: 1}", "scaling: {min: 2, max: 2}", "spec.nodeSets[1].scaling.max"},
		{"too many nodes", data, "count: 998", "count: 997", "spec.nodeSets"},
		{"scaled masters", sets("{name: m, count: 3}, {name: d, scaling: {min: 1, max: 2}, config: {node.roles: [§]}}"), "master", "data", "spec.nodeSets[1].scaling"},
		{"no sets", sets("§"), "", "{name: a, count: 1}", "spec.nodeSets"},
		{"no master", config("node.roles: [§]"), "data", "data, master", "spec.nodeSets"},
		{"no master node", sets("{name: a, count: §}"), "0", "1", "spec.nodeSets"},
		{"only voters", config("node.roles: [master, data§]"), ", voting_only", "", "spec.nodeSets"},
	})
}

func TestVersionRules(t *testing.T) {
	version := spec(`version: "§", ` + oneSet)
	testRules(t, []rule{
		{"too old", version, "6.7.2", "6.8.0", "spec.version"},
		{"too new", version, "10.0.0", "9.9.0", "spec.version"},
		{"incomplete", version, "8.19", "8.19.0", "spec.version"},
		{"no tag", version, "8.19.0-a b", "8.19.0-SNAPSHOT", "spec.version"},
		{"space in image", cluster(`image: "example.test/es:1§"`), `\n`, "", "spec.image"},
		{"late OSS", spec("version: §, distribution: OSS, " + oneSet), "7.11.0", "7.10.2", "spec.distribution"},
		{"OSS with X-Pack settings", oss("config: {xpack.ml.enabled: false}"), "OSS", "Default", "spec.config[xpack.ml.enabled]"},
		{"OSS with X-Pack roles", oss("config: {node.ml: false}"), "OSS", "Default", "spec.config[node.ml]"},
		{"OSS with users", oss("auth: {fileRealm: [{secretName: users}]}"), "OSS", "Default", "spec.auth"},
		{"OSS with TLS", oss("http: {tls: {certificate: {secretName: tls}}}"), "OSS", "Default", "spec.http.tls"},
		{"OSS with X-Pack secrets", oss("secureSettings: [{secretName: a, entries: [{key: xpack.a}]}]"), "OSS", "Default", "spec.secureSettings[0].entries[0]"},
	})
}

func TestConfigRules(t *testing.T) {
	at := func(key string) string { return "spec.nodeSets[0].config[" + key + "]" }
	nested := func(depth int) string { return strings.Repeat("{a: ", depth-1) + "1" + strings.Repeat("}", depth-1) }
	const realms, ssl = "xpack.security.authc.realms.", "xpack.security.http.ssl."
	testRules(t, []rule{
		{"unknown role", config("node.roles: [master, §]"), "date", "data", at("node.roles")},
		{"role too new", configOn("§", "node.roles: [master, data_frozen]"), "7.11.2", "7.12.0", at("node.roles")},
		{"node.roles too new", configOn("§", "node.roles: [master, data]"), "7.8.1", "7.9.0", at("node.roles")},
		{"flag too old", configOn("§", "node.master: true"), "8.0.0", "7.17.29", at("node.master")},
		{"flag too new", configOn("§", "node.transform: false"), "7.6.2", "7.7.0", at("node.transform")},
		{"flag is no boolean", configOn("7.17.29", `node.ingest: "§"`), "no", "false", at("node.ingest")},
		{"flags and roles", configOn("7.17.29", "node.roles: [master, data]§"), ", node.ingest: false", "", at("node.ingest")},
		{"voter is no master", sets("{name: a, count: 2, config: {node.roles: [voting_only§]}}, {name: b, count: 3}"), "", ", master", at("node.roles")},
		{"null roles", sets("{name: a, count: 2, config: {node.roles: §}}, {name: b, count: 3}"), "null", "[]", at("node.roles")},
		{"given twice", config(`node.store.allow_mmap: false, node: {store: {allow_mmap: "§"}}`), "true", "false", at("node.store.allow_mmap")},
		{"malformed key", config(`"§": 1`), "a..b", "a.b", at("a..b")},
		{"too deep", config("a: §"), nested(17), nested(16), at("a" + strings.Repeat(".a", 16))},
		{"too big", config("a: §"), strings.Repeat("x", 128<<10), strings.Repeat("x", 127<<10), "spec.nodeSets[0].config"},
		{"too big for the ledger", spec("version: 8.19.21, config: {a: " + strings.Repeat("x", 120<<10) + "}, nodeSets: [{name: a, count: 1}, {name: b, count: 1}, {name: c, count: 1}§]"),
			", {name: d, count: 1}", "", "spec.nodeSets"},
		{"owned", config("§: single-node"), "discovery.type", "node.attr.type", at("discovery.type")},
		{"owned, for all sets", spec("version: 8.19.21, config: {path: {§: /a}}, nodeSets: [{name: a, count: 1}, {name: b, count: 2}]"), "data", "repo", "spec.config[path.data]"},
		{"owned, but restated", config("xpack.security.enabled: §"), "false", "true", at("xpack.security.enabled")},
		{"TLS off in config alone", cluster("config: {" + ssl + "enabled: false}, http: {tls: {selfSignedCertificate: {disabled: §}}}"), "false", "true", "spec.config[" + ssl + "enabled]"},
		{"owned exclusion", config("cluster.routing.allocation.exclude.§: a"), "_name", "zone", at("cluster.routing.allocation.exclude._name")},
		{"owned metadata", config("cluster.metadata.§.a: b"), "shardwright", "shardwrights", at("cluster.metadata.shardwright.a")},
		{"second file realm", config(realms + "§.one.order: 1"), "file", "native", at(realms + "file.one.order")},
		{"second file realm on 6.8", configOn("6.8.23", realms+"one.type: §"), "file", "native", at(realms + "one.type")},
		{"native realm's name on 6.8", configOn("6.8.23", realms+"native1.type: §"), "ldap", "native", at(realms + "native1.type")},
		{"our realm's name", config(realms + "ldap.§.order: 1"), "shardwright", "corp", at(realms + "ldap.shardwright.order")},
		{"client certificates", config(ssl + "client_authentication: §"), "required", "optional", at(ssl + "client_authentication")},
	})
}

func TestServiceAndSecurityRules(t *testing.T) {
	const altName = "spec.http.tls.selfSignedCertificate.subjectAltNames[0]"
	alt := cluster("http: {tls: {selfSignedCertificate: {subjectAltNames: [{§}]}}}")
	entries := cluster("secureSettings: [{secretName: keys, entries: [§]}]")
	testRules(t, []rule{
		{"empty name", alt, "", "dns: a.example.com", altName},
		{"DNS name", alt, `dns: "https://a.example.com"`, `dns: "*.Example.com"`, altName + ".dns"},
		{"address", alt, "ip: 192.0.2.1/24", "ip: 192.0.2.1", altName + ".ip"},
		{"certificate's Secret", cluster("http: {tls: {certificate: {secretName: §}}}"), "other/tls", "tls", "spec.http.tls.certificate.secretName"},
		{"users' Secret", cluster("auth: {fileRealm: [{§}]}"), "", "secretName: a", "spec.auth.fileRealm[0].secretName"},
		{"roles' Secret", cluster("auth: {roles: [{secretName: §}]}"), "Roles", "roles", "spec.auth.roles[0].secretName"},
		{"keystore's Secret", cluster(`secureSettings: [{secretName: "§"}]`), "", "a", "spec.secureSettings[0].secretName"},
		{"Secret's key", entries, "{key: a b}", "{key: a_b}", "spec.secureSettings[0].entries[0].key"},
		{"setting's name", entries, "{key: a, path: s3/key}", "{key: a, path: s3.key}", "spec.secureSettings[0].entries[0].path"},
		{"setting twice", entries, "{key: a}, {key: b, path: a}", "{key: a}, {key: a, path: b}", "spec.secureSettings[0].entries[1]"},
		{"Service type", cluster("http: {service: {spec: {type: §}}}"), "Loadbalancer", "LoadBalancer", "spec.http.service.spec.type"},
		{"Service port", cluster("http: {service: {spec: {ports: [{port: §}]}}}"), "92000", "9200", "spec.http.service.spec.ports[0].port"},
		{"Service label", cluster("http: {service: {metadata: {labels: {§/cluster: a}}}}"), "shardwright.io", "example.com", "spec.http.service.metadata.labels[shardwright.io/cluster]"},
	})
}

func TestDisruptionRules(t *testing.T) {
	const at = "spec.podDisruptionBudget.spec"
	budget := cluster("podDisruptionBudget: {§}")
	testRules(t, []rule{
		{"no room for change", cluster("updateStrategy: {changeBudget: {maxUnavailable: 0, maxSurge: §}}"), "0", "1", "spec.updateStrategy.changeBudget"},
		{"metadata alone", budget, "metadata: {labels: {a: b}}", "", at},
		{"no bound", budget, "spec: {}", "spec: {minAvailable: 0}", at},
		{"two bounds", budget, "spec: {minAvailable: 1, maxUnavailable: 1}", "spec: {maxUnavailable: 1}", at},
		{"percentage", budget, `spec: {minAvailable: "101%"}`, `spec: {minAvailable: "100%"}`, at + ".minAvailable"},
		{"quoted number", budget, `spec: {maxUnavailable: "1"}`, "spec: {maxUnavailable: 1}", at + ".maxUnavailable"},
		{"selector", cluster("podDisruptionBudget: {spec: {minAvailable: 1, selector: {matchExpressions: [{key: a, operator: §}]}}}"), "exists", "Exists", at + ".selector.matchExpressions[0].operator"},
	})
}
