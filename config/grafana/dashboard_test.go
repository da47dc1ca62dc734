// Package grafana tests the dashboard against the metrics that the operator registers.
package grafana

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"
	_ "sigs.k8s.io/controller-runtime/pkg/controller" // It registers the metrics of controllers, queues and the process.
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	_ "github.com/shardwright/shardwright/internal/metrics" // It registers the metrics of clusters.
)

// query is a PromQL expression, and the text that names its series.
type query struct{ Expr, LegendFormat string }

// queries are those of the panels and of the variables.
func queries(g Gomega) []query {
	text, err := os.ReadFile("dashboard.json")
	g.Expect(err).NotTo(HaveOccurred())
	var dashboard struct {
		Panels     []struct{ Targets []query }
		Templating struct {
			List []struct{ Type, Query string }
		}
	}
	g.Expect(json.Unmarshal(text, &dashboard)).To(Succeed())
	var all []query
	for _, panel := range dashboard.Panels {
		all = append(all, panel.Targets...)
	}
	g.Expect(all).To(HaveLen(strings.Count(string(text), `"expr"`)), "this test does not look inside collapsed rows")
	for _, variable := range dashboard.Templating.List {
		if variable.Type == "query" {
			// label_values is Grafana's own function.
			parts := regexp.MustCompile(`^label_values\((.+), (\w+)\)$`).FindStringSubmatch(variable.Query)
			g.Expect(parts).NotTo(BeNil(), variable.Query)
			all = append(all, query{Expr: fmt.Sprintf("count by (%s) (%s)", parts[2], parts[1])})
		}
	}
	g.Expect(all).NotTo(BeEmpty())
	return all
}

// registered maps each of the operator's metrics to its labels.
func registered(g Gomega) map[string][]string {
	descriptions := make(chan *prometheus.Desc)
	go func() {
		defer close(descriptions)
		ctrlmetrics.Registry.(prometheus.Collector).Describe(descriptions)
	}()
	// A description gives its name and labels only as text.
	pattern := regexp.MustCompile(`fqName: "(\w+)".*variableLabels: \{(.*)\}\}`)
	metrics := map[string][]string{}
	for description := range descriptions {
		parts := pattern.FindStringSubmatch(description.String())
		g.Expect(parts).NotTo(BeNil(), description.String())
		metrics[parts[1]] = strings.Split(parts[2], ",")
	}
	const histogram = "controller_runtime_reconcile_time_seconds"
	g.Expect(metrics).To(HaveKey(histogram))
	metrics[histogram+"_bucket"] = append([]string{"le"}, metrics[histogram]...)
	return metrics
}

var (
	stringsAndRanges = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]`)
	labelLists       = regexp.MustCompile(`\{([^}]*)\}|\b(?:by|without|on|ignoring|group_left|group_right) *\(([^)]*)\)`)
	functions        = regexp.MustCompile(`\b(and|or|unless|bool|offset)\b|\w+ *\(`)
	identifiers      = regexp.MustCompile(`\b[a-zA-Z_][\w:]*`)
)

// unknownNames lists the metrics in a query that do not exist, and the labels that none of its metrics has.
func (q query) unknownNames(metrics map[string][]string) (unknown []string) {
	expr := stringsAndRanges.ReplaceAllString(q.Expr, "")
	// Prometheus adds these two to all that it scrapes.
	labels := []string{"job", "instance"}
	// Every word that is not a label, a function or an operator is a metric.
	names := identifiers.FindAllString(functions.ReplaceAllString(labelLists.ReplaceAllString(expr, ""), " "), -1)
	if len(names) == 0 {
		return []string{"no metric"}
	}
	for _, name := range names {
		if _, exists := metrics[name]; !exists {
			unknown = append(unknown, name)
		}
		labels = append(labels, metrics[name]...)
	}
	for _, list := range labelLists.FindAllStringSubmatch(expr+q.LegendFormat, -1) {
		for _, label := range identifiers.FindAllString(list[1]+list[2], -1) {
			if !slices.Contains(labels, label) {
				unknown = append(unknown, label)
			}
		}
	}
	return unknown
}

func TestEveryQueryNamesMetricsAndLabelsThatExist(t *testing.T) {
	g := NewWithT(t)
	metrics := registered(g)
	for _, q := range queries(g) {
		g.Expect(q.unknownNames(metrics)).To(BeEmpty(), q.Expr)
	}
}

func TestAMistakeInAQueryIsFound(t *testing.T) {
	g := NewWithT(t)
	metrics := registered(g)
	for q, mistake := range map[query]string{
		{Expr: `shardwright_clusters + rate(gone_total[5m])`}:             "gone_total",
		{Expr: `max by (cluster) (shardwright_cluster_info)`}:             "cluster",
		{Expr: `shardwright_cluster_health{colour="red"}`}:                "colour",
		{Expr: `shardwright_cluster_info`, LegendFormat: "on {{ node }}"}: "node",
		{Expr: `vector(1)`}: "no metric",
	} {
		g.Expect(q.unknownNames(metrics)).To(ConsistOf(mistake), q.Expr)
	}
}
