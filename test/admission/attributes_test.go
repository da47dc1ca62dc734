package admission

import (
	"strings"
	"testing"
)

func TestAttributeRules(t *testing.T) {
	const at = "spec.nodeSets[0].attributes[0]"
	name, value := attribute(`name: "§", value: a`), attribute(`name: zone, value: "§"`)
	fieldPath := attribute(`name: zone, valueFrom: {fieldRef: {fieldPath: "§"}}`)
	label := attribute(`name: zone, valueFrom: {nodeLabel: {key: "§"}}`)
	testRules(t, []rule{
		{"label key as name", name, "example.com/rack", "example.com.rack", at + ".name"},
		{"space in name", name, "my zone", "my-zone", at + ".name"},
		{"long name", name, strings.Repeat("a", 129), strings.Repeat("a", 128), at + ".name"},
		{"prefixed name", name, "node.attr.zone", "zone", at + ".name"},
		{"built-in name", name, "_ip", "ip", at + ".name"},
		{"name", name, "name", "names", at + ".name"},
		{"TLS server name", name, "server_name", "server", at + ".name"},
		{"role name", name, "data", "tier", at + ".name"},
		{"plugin's name", name, "ml.enabled", "ml_enabled", at + ".name"},
		{"operator's name", name, "k8s_node_name", "k8s_node", at + ".name"},
		{"duplicate", set("attributes: [{name: a, value: a}, {name: §, value: b}]"), "a", "b", "spec.nodeSets[0].attributes[1]"},
		{"no value", attribute("name: zone§"), "", ", value: a", at},
		{"value and source", attribute("name: zone, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}§"), ", value: a", "", at},
		{"empty value", value, "", "a", at + ".value"},
		{"comma", value, "a,b", "a;b", at + ".value"},
		{"wildcard", value, "a*", "a?", at + ".value"},
		{"placeholder", value, "${ZONE}", "$ZONE", at + ".value"},
		{"outer space", value, "a b ", "a b", at + ".value"},
		{"line break", value, `a\nb`, `a\\nb`, at + ".value"},
		{"empty source", attribute("name: zone, valueFrom: {§}"), "", "fieldRef: {fieldPath: spec.nodeName}", at + ".valueFrom"},
		{"two sources", attribute("name: zone, valueFrom: {fieldRef: {fieldPath: spec.nodeName}§}"), ", nodeLabel: {key: example.com/a}", "", at + ".valueFrom"},
		{"label key", label, "example.com/a/b", "example.com/a", at + ".valueFrom.nodeLabel.key"},
		{"hidden label", label, "example.org/rack", "example.com/rack", at + ".valueFrom.nodeLabel.key"},
		{"field path", fieldPath, "spec.nodename", "spec.nodeName", at + ".valueFrom.fieldRef.fieldPath"},
		{"field with many values", fieldPath, "status.podIPs", "status.podIP", at + ".valueFrom.fieldRef.fieldPath"},
		{"unquoted key", fieldPath, "metadata.labels[team]", "metadata.labels['team']", at + ".valueFrom.fieldRef.fieldPath"},
		{"value behind a field", set(`attributes: [{name: team, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['team']"}}}], podTemplate: {metadata: {annotations: {team: "§"}}}`),
			"a,b", "a", "spec.nodeSets[0].podTemplate.metadata.annotations[team]"},
		{"clash with config", set("attributes: [{name: zone, value: a}], config: {node: {attr: {§: b}}}"), "zone", "rack", "spec.nodeSets[0].config[node.attr.zone]"},
		{"reserved in config", config("node.attr.§: a"), "k8s_pod_uid", "data", "spec.nodeSets[0].config[node.attr.k8s_pod_uid]"},
		{"bad name in config", config("node.attr.a§b: a"), "/", "-", "spec.nodeSets[0].config[node.attr.a/b]"},
		{"outer space in config", config(`node.attr.zone: "§"`), " a", "${ZONE}", "spec.nodeSets[0].config[node.attr.zone]"},
	})
}

func TestAwarenessRules(t *testing.T) {
	const (
		at      = "spec.allocationAwareness.attributes[0]"
		all     = "{name: all, count: 3}"
		listed  = "cluster.routing.allocation.awareness.attributes"
		zoneSet = "{name: a, count: 3, attributes: [{name: zone, value: a}]}"
	)
	testRules(t, []rule{
		{"dot in name", aware("{name: §, value: a}", all), "my.zone", "my_zone", at + ".name"},
		{"bad default", aware(`{name: zone, value: "§"}`, all), "a,b", "a", at + ".value"},
		{"duplicate", aware("{name: a, value: a}, {name: §, value: b}", all), "a", "b", "spec.allocationAwareness.attributes[1]"},
		{"bad forced value", aware(`{name: zone, value: a, forcedValues: [a, "§"]}`, all), "b,c", "b", at + ".forcedValues[1]"},
		{"repeated forced value", aware("{name: zone, value: a, forcedValues: [a, §]}", all), "a", "b", at + ".forcedValues[1]"},
		{"default outside forced", aware("{name: zone, value: §, forcedValues: [a, b]}", all), "c", "b", at + ".value"},
		{"literal outside forced", aware("{name: zone, forcedValues: [§]}", zoneSet), "b", "a", "spec.nodeSets[0].attributes[0].value"},
		{"config outside forced", aware("{name: zone, forcedValues: [a]}", "{name: a, count: 3, config: {node.attr.zone: §}}"), "b", "a", "spec.nodeSets[0].config[node.attr.zone]"},
		{"only data nodes need a forced value", aware("{name: zone, forcedValues: [a]}", zoneSet+", {name: b, count: 2, config: {node.roles: [§]}, attributes: [{name: zone, value: c}]}"),
			"data", "master", "spec.nodeSets[1].attributes[0].value"},
		{"data set lacks it", aware("{name: zone}", zoneSet+", {name: b, count: 2, config: {node.roles: [§]}}"), "data_warm", "ingest", "spec.nodeSets[1].attributes"},
		{"default clashes with config", aware("{name: zone§}", "{name: a, count: 3, config: {node.attr.zone: a}}"), ", value: a", "", "spec.nodeSets[0].config[node.attr.zone]"},
		{"listed in both places", aware("{name: zone, value: a}", "{name: a, count: 3, config: {node.attr.rack: a, "+listed+": §}}"), "zone", "rack", "spec.nodeSets[0].config[" + listed + "]"},
		{"forced in config", aware("{name: zone, value: a}", "{name: a, count: 3, config: {cluster.routing.allocation.awareness.force.§.values: a}}"),
			"zone", "rack", "spec.nodeSets[0].config[cluster.routing.allocation.awareness.force.zone.values]"},
		{"by hand, and lacking", config(listed + `: "k8s_node_name,zone"§`), "", ", node.attr.zone: a", "spec.nodeSets[0].config[node.attr.zone]"},
		{"by hand, with a variable", config("node.attr.zone: a, " + listed + `: "§"`), "${BY}", "zone", "spec.nodeSets[0].config[" + listed + "]"},
		{"restartBy", cluster("allocationAwareness: {attributes: [{name: zone, value: a}]}, updateStrategy: {restartBy: §}"), "rack", "zone", "spec.updateStrategy.restartBy"},
		{"restartBy by hand", cluster("config: {node.attr.zone: a§}, updateStrategy: {restartBy: zone}"), "", ", " + listed + ": zone", "spec.updateStrategy.restartBy"},
	})
}
