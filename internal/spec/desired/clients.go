package desired

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// ClientsUseTLS reports whether clients are to connect with HTTPS. That follows the spec only once some set that
// serves them has passed its trial with the spec's scheme, which a window or a canary can delay for days.
func ClientsUseTLS(es *v1.Elasticsearch) bool {
	wanted := es.Spec.Distribution.Secured() && es.Spec.HTTP.TLS.Enabled()
	var schemes []bool
	for _, set := range servingSets(es.Status.Orchestration) {
		schemes = append(schemes, set.Template.HTTPS)
	}
	if len(schemes) == 0 || slices.Contains(schemes, wanted) {
		return wanted
	}
	return !wanted
}

// ClientsAvoidMasters reports whether there are other nodes than dedicated masters to send clients to.
func ClientsAvoidMasters(ledger *v1.Orchestration) bool {
	return slices.ContainsFunc(servingSets(ledger), func(set v1.Grant) bool { return !set.Template.Roles.DedicatedMaster() })
}

// servingSets are the sets that clients are sent to, each with the template that most of its pods have or will get.
func servingSets(ledger *v1.Orchestration) []v1.Grant {
	if ledger == nil {
		return nil
	}
	var masters, others []v1.Grant
	for i := range ledger.Sets {
		switch set := ledger.Sets[i].OnLastGood(); {
		case set.Size == 0:
		case set.Template.Roles.DedicatedMaster():
			masters = append(masters, set)
		default:
			others = append(others, set)
		}
	}
	if len(others) == 0 {
		return masters
	}
	return others
}
