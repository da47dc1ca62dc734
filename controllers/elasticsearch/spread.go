package elasticsearch

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/kube/conditions"
	"github.com/shardwright/shardwright/internal/observed"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// fewestToSpread is the fewest masters that can lose one and keep a majority.
const fewestToSpread = 3

// describeSpread sets the condition MastersSpread, which warns where losing one host, or one value of an
// awareness attribute, would lose the quorum. It reads the counts that describeAwareness has made.
func describeSpread(es *v1.Elasticsearch, o *model.Observation) {
	if o.ES == nil {
		return
	}
	granted := len(model.GrantedMasters(es.Name, es.Status.Orchestration))
	if len(es.Status.Awareness) == 0 && granted < fewestToSpread {
		meta.RemoveStatusCondition(&es.Status.Conditions, v1.ConditionMastersSpread)
		return
	}
	masters := slices.DeleteFunc(observed.Members(o), func(m observed.Member) bool { return !m.Pod.Roles.Master() })
	spread := conditions.Condition{Reason: v1.ReasonMastersConcentrated, Message: crowdedHost(es, masters, granted)}
	if spread.Message == "" {
		spread.Message = crowdedValue(es, masters, granted)
	}
	if spread.Message == "" {
		if len(masters) < granted && meta.IsStatusConditionFalse(es.Status.Conditions, v1.ConditionMastersSpread) {
			return // A master that is restarting may come back to where it was.
		}
		spread = conditions.Condition{True: true, Reason: v1.ReasonMastersSpread, Message: "no host, and no value of an awareness attribute, holds a majority of the masters"}
	}
	conditions.Set(&es.Status.Conditions, es.Generation, v1.ConditionMastersSpread, spread)
}

func crowding(place string, masters, granted int) string {
	return fmt.Sprintf("%s holds a majority of the masters, %d of %d, so losing it would stop the cluster. ", place, masters, granted)
}

// crowdedHost describes the host that has a majority of the masters, or is empty if there is none.
// A master's volume may tie it to its host, so the way out is to replace it.
func crowdedHost(es *v1.Elasticsearch, masters []observed.Member, granted int) string {
	byHost := map[string][]string{}
	for _, m := range masters {
		byHost[m.Pod.Host] = append(byHost[m.Pod.Host], m.Pod.Name)
	}
	for _, m := range masters {
		host, pods := m.Pod.Host, byHost[m.Pod.Host]
		if granted < fewestToSpread || len(pods) <= granted/2 {
			continue
		}
		text := crowding("the host "+host, len(pods), granted) + fmt.Sprintf(
			"To move one, run kubectl cordon %s and then kubectl es replace %s, and uncordon the host once that node has joined again", host, pods[len(pods)-1])
		if !es.Spec.OneMasterPerHost {
			text += ". When each master has its own host, set spec.oneMasterPerHost to keep it so"
		}
		return text
	}
	return ""
}

// crowdedValue is the same for a value of an awareness attribute.
func crowdedValue(es *v1.Elasticsearch, masters []observed.Member, granted int) string {
	i := slices.IndexFunc(es.Status.Awareness, func(c v1.AwarenessStatus) bool { return int(c.Masters) > granted/2 })
	if i < 0 {
		return ""
	}
	count := es.Status.Awareness[i]
	text := crowding(count.Attribute+"="+count.Value, int(count.Masters), granted) + "Spread the masters over three values of that attribute"
	for _, m := range slices.Backward(masters) {
		if granted >= fewestToSpread && m.Node.Attributes[count.Attribute] == count.Value {
			return text + fmt.Sprintf(". To move one, cordon the hosts with that value, run kubectl es replace %s, and uncordon them once that node has joined again", m.Pod.Name)
		}
	}
	return text
}
