package convert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/shardwright/shardwright/internal/es/esconfig"
)

const (
	policyKind = "StackConfigPolicy.stackconfigpolicy.k8s.elastic.co"
	configKind = "ElasticsearchConfig"
	policyPath = "spec.elasticsearch"
)

// application is one policy acting on one cluster.
type application struct {
	policy, cluster *item
	// rest is a copy of the policy's spec.elasticsearch, from which each step takes what it has dealt with.
	rest object
	// owners holds the policy that has set each thing in the cluster. All of a cluster's applications share it.
	owners map[string]*item
}

// applyPolicies turns each StackConfigPolicy into an ElasticsearchConfig and into fields of each cluster that it selects.
func (b *batch) applyPolicies() {
	policies := slices.DeleteFunc(slices.Clone(b.items), func(it *item) bool {
		return !it.is(policyKind) || (len(child(it.spec(), "elasticsearch")) == 0 && it.spec()["secureSettings"] == nil)
	})
	weight := func(policy *item) int64 {
		value, _ := policy.spec()["weight"].(int64)
		return value
	}
	// Where policies disagree, the one with the highest weight wins.
	slices.SortStableFunc(policies, func(x, y *item) int { return cmp.Compare(weight(y), weight(x)) })

	var applications []application
	owners := map[*item]map[string]*item{}
	for _, policy := range policies {
		clusters := b.selectedBy(policy)
		for _, cluster := range clusters {
			if owners[cluster] == nil {
				owners[cluster] = map[string]*item{}
			}
			a := application{policy, cluster, runtime.DeepCopyJSON(ensure(policy.spec(), "elasticsearch")), owners[cluster]}
			b.makeConfig(a)
			a.addRepositories(b.options.Namespace)
			a.addNodeConfig()
			a.addSecrets()
			applications = append(applications, a)
		}
		if len(clusters) > 0 {
			policy.retirePolicy(clusters)
		}
	}
	// A schedule may use a repository from another policy.
	for _, a := range applications {
		a.addSchedules()
		a.policy.dropRest(policyPath, a.rest)
	}
}

// selectedBy lists the clusters of the input on which a policy acts, and warns if there is none.
func (b *batch) selectedBy(policy *item) (clusters []*item) {
	selector, err := readSelector(policy.spec())
	if err != nil {
		policy.note(Warning, "spec.resourceSelector", "is not a label selector, so the policy is not converted: correct its matchLabels and matchExpressions")
		return nil
	}
	namespace := policy.es.GetNamespace()
	for _, it := range b.items {
		inReach := namespace == b.options.ECKNamespace || mayBeSameNamespace(namespace, it.es.GetNamespace())
		if it.isWholeCluster() && inReach && selector.Matches(labels.Set(it.es.GetLabels())) {
			clusters = append(clusters, it)
		}
	}
	if len(clusters) == 0 {
		policy.note(Warning, "", "it selects no cluster in the input, and has no effect on a converted one: convert it together with its clusters. "+
			"If it is in ECK's own namespace, name that with --eck-namespace")
	}
	return clusters
}

// readSelector is strict, because a selector with a misspelt field would select every cluster.
func readSelector(spec object) (labels.Selector, error) {
	var given struct {
		Selector metav1.LabelSelector `json:"selector"`
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(object{"selector": spec["resourceSelector"]}, &given, true); err != nil {
		return nil, err
	}
	return metav1.LabelSelectorAsSelector(&given.Selector)
}

// retirePolicy leaves only what a policy says of Kibana, which ECK goes on running.
func (it *item) retirePolicy(clusters []*item) {
	var names []string
	for _, cluster := range clusters {
		names, cluster.edited = append(names, cluster.es.GetName()), true
	}
	it.note(Warning, "", "it is converted for %s. Keep the original for any cluster that stays with ECK. "+
		"What it has set in a running cluster is locked against other writers: see docs/tasks/from-eck.md", strings.Join(names, ", "))
	spec := it.spec()
	delete(spec, "elasticsearch")
	delete(spec, "secureSettings")
	if it.edited, it.absorbed = true, len(child(spec, "kibana")) == 0; it.absorbed {
		it.dropRest("spec", spec, "resourceSelector", "weight")
	}
}

// claim reports whether the policy is the first to set something in the cluster. If it is not, that is noted.
func (a application) claim(path string) bool {
	if owner := a.owners[path]; owner != nil && owner != a.policy {
		a.policy.note(Dropped, path, "the policy %s sets it for the cluster %s too, and its weight is not lower", owner.es.GetName(), a.cluster.es.GetName())
		return false
	}
	a.owners[path] = a.policy
	return true
}

// namespace is the cluster's, or empty if no manifest tells.
func (a application) namespace() string { return a.cluster.es.GetNamespace() }

// bodyFields pairs the fields of an ElasticsearchConfig with their places in a policy.
var bodyFields = []struct {
	ours   string
	within []string
	theirs string
}{
	{"lifecyclePolicies", nil, "indexLifecyclePolicies"},
	{"ingestPipelines", nil, "ingestPipelines"},
	{"componentTemplates", []string{"indexTemplates"}, "componentTemplates"},
	{"indexTemplates", []string{"indexTemplates"}, "composableIndexTemplates"},
}

func (b *batch) makeConfig(a application) {
	spec := object{}
	takeSettings(a.rest, "clusterSettings", "", func(key string, value any) bool {
		switch path := policyPath + ".clusterSettings." + key; {
		case esconfig.Steered(key):
			a.policy.note(Dropped, path, "the operator steers this setting, as it drains and restarts nodes and follows spec.allocationAwareness")
		case strings.HasPrefix(key, "cluster.blocks."):
			a.policy.note(Dropped, path, "it would keep the operator from changing any setting")
		case a.claim(path):
			ensure(spec, "clusterSettings")[key] = value
		}
		return true
	})
	for _, field := range bodyFields {
		bodies := takeObject(child(a.rest, field.within...), field.theirs)
		path := strings.Join(slices.Concat([]string{policyPath}, field.within, []string{field.theirs}), ".")
		for _, name := range sortedKeys(bodies) {
			if a.claim(fmt.Sprintf("%s.%s", path, name)) {
				ensure(spec, field.ours)[name] = bodies[name]
			}
		}
	}
	a.policy.dropRest(policyPath+".indexTemplates", takeObject(a.rest, "indexTemplates"))
	if len(spec) > 0 {
		name := b.freeName(a.cluster.es.GetName()+"-"+a.policy.es.GetName(), configKind)
		a.policy.note(Rewritten, policyPath, "its cluster settings, lifecycle policies, pipelines and templates are now the ElasticsearchConfig %s", name)
		a.policy.attach(configKind, a.namespace(), name, a.cluster.es.GetName(), spec)
	}
}
