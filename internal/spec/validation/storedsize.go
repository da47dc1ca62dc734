package validation

import (
	"encoding/json"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

const (
	// etcd takes 1.5 MiB. The rest is left for conditions, waits and the other metadata. Managed fields
	// need no room, because the API server drops them from an object that is too large.
	maxStoredBytes = 1408 << 10
	// nodeBytes covers a node's entry in the status, and one open change of it in the ledger.
	nodeBytes = 400
)

// storedSize refuses a spec whose object would outgrow etcd once the operator has written its status.
// It measures the JSON that is stored, in which a character such as < takes six bytes in the spec,
// and seven in each set's copy in the ledger.
func (c *check) storedSize() {
	if len(c.errs) > 0 {
		return
	}
	cluster, err := desired.Resolve(c.es, desired.Inputs{SecureSettings: c.es.Status.SecureSettings})
	if err != nil {
		c.refuse(specPath, "%v", err)
		return
	}
	// A set keeps its old template until it is its turn, and a set that was removed stays until it has drained.
	sets := map[string]int{}
	if ledger := c.es.Status.Orchestration; ledger != nil {
		for _, granted := range ledger.Sets {
			granted.LastGood = nil // roomForTrials counts it.
			sets[granted.Name] = grantBytes(granted, cluster.Awareness)
		}
	}
	var bulk strings.Builder
	for i, set := range cluster.Sets {
		grant := v1.Grant{Size: set.Size, Revision: set.Revision, Template: set.Template, Claims: set.Claims}
		if scaling := c.spec.NodeSets[i].Scaling; scaling != nil {
			grant.Size = scaling.Max
		}
		sets[set.Name] = max(sets[set.Name], grantBytes(v1.SetGrant{Name: set.Name, Grant: grant}, cluster.Awareness))
		bulk.WriteString(bulkOf(set.Template) + "\n")
	}
	total := jsonBytes(c.spec) + jsonBytes(c.es.Annotations) + jsonBytes(c.es.Labels)
	for _, size := range sets {
		total += size
	}
	if total > maxStoredBytes {
		c.refuseNew(setsPath, bulk.String(), "the object would take %d KiB with its status, over the limit of %d KiB that etcd sets. "+
			"The status repeats each set's config and podTemplate, also of sets that have yet to leave, and <, > and & take seven bytes there: "+
			"mount bulky content from a ConfigMap, or use fewer sets or nodes", total>>10, maxStoredBytes>>10)
		return
	}
	c.roomForTrials(cluster, total)
}

// roomForTrials refuses a new config or pod template if the status could not hold the last good one beside it.
// It refuses nothing else, because any other edit adds little, and a revert ends the trial.
func (c *check) roomForTrials(cluster *desired.Cluster, total int) {
	const rule = "the object would take %d KiB with its status, over the limit of %d KiB that etcd sets. " +
		"While a set tries a new config or podTemplate, the status also keeps the last good one: " +
		"change fewer sets at a time, or mount bulky content from a ConfigMap"
	var untried []string
	for _, set := range cluster.Sets {
		bulk := bulkOf(set.Template)
		c.note(setsPath, bulk, rule)
		granted := c.es.Status.Orchestration.Set(set.Name)
		if granted == nil {
			continue
		}
		good := granted.OnLastGood()
		// The granted template may yet pass its trial, and then it is the last good one.
		total += max(lastGoodBytes(good, granted.Template), lastGoodBytes(good, set.Template), lastGoodBytes(granted.Grant, set.Template))
		if bulk != bulkOf(granted.Template) && bulk != bulkOf(good.Template) {
			untried = append(untried, bulk)
		}
	}
	if total > maxStoredBytes {
		for _, bulk := range untried {
			c.refuseNew(setsPath, bulk, rule, total>>10, maxStoredBytes>>10)
		}
	}
}

// bulkOf is the parts of a template that can be large.
func bulkOf(t v1.NodeTemplate) string { return t.Config + t.PodTemplate }

// lastGoodBytes is what the status takes to keep a good template while next is on trial.
func lastGoodBytes(good v1.Grant, next v1.NodeTemplate) int {
	if desired.Revision(next) == good.Revision {
		return 0
	}
	return jsonBytes(v1.NewLastGood(good.Revision, good.Template, next))
}

// grantBytes is what a set and its nodes take in the status, which shows each node's awareness attributes.
func grantBytes(set v1.SetGrant, awareness []desired.Awareness) int {
	perNode := nodeBytes
	for _, steering := range awareness {
		value := content.LabelValueMaxLength
		for _, a := range set.Template.Attributes {
			if a.Name == steering.Name && a.Value != nil {
				value = jsonBytes(*a.Value)
			}
		}
		perNode += len(steering.Name) + len(`"":"",`) + value
	}
	return jsonBytes(set) + int(set.Size)*perNode
}

func jsonBytes[T any](value T) int {
	data, _ := json.Marshal(value) // What was decoded can be encoded.
	return len(data)
}
