package convert

import (
	"cmp"
	"regexp"
)

const (
	mapCountAdvice = "the operator runs nothing privileged. Raise vm.max_map_count on the hosts, or with an init container in podTemplate; where it is too low, mmap is turned off"
	remoteAdvice   = "the transport CA changes, so the two sides stop trusting each other. Give each the other's CA in spec.transport.tls.certificateAuthorities, and set the alias in an ElasticsearchConfig"
	ownTransport   = "the operator owns the transport Service and certificates"
)

// advice says what to do about a field that has no equivalent, by its path without list indexes.
var advice = map[string]string{
	"metadata.annotations." + eckAutoscaling:                      autoscalingAdvice,
	"spec.nodeSets.volumeClaimTemplates.metadata.ownerReferences": "claims have no owner here: volumeClaimDeletePolicy says when they are deleted",

	"spec.auth.disableElasticUser":              "the elastic user always exists",
	"spec.monitoring":                           "stack monitoring is not managed: run Elastic Agent or Metricbeat yourself",
	"spec.remoteClusters":                       remoteAdvice,
	"spec.remoteClusterServer":                  remoteAdvice,
	"spec.revisionHistoryLimit":                 "it cannot be set",
	"spec.serviceAccountName":                   "ECK uses it only to check references across namespaces. The pods' account is podTemplate.spec.serviceAccountName",
	"spec.setVmMaxMapCount":                     mapCountAdvice,
	"spec.transport.service":                    ownTransport,
	"spec.transport.tls.certificate":            ownTransport,
	"spec.transport.tls.otherNameSuffix":        ownTransport,
	"spec.transport.tls.selfSignedCertificates": ownTransport,
	"spec.transport.tls.subjectAltNames":        ownTransport,
	"spec.updateStrategy.groups":                "to restart nodes together, use updateStrategy.restartBy",
	"spec.minimumMasters":                       "the operator keeps the quorum itself",
	"spec.pilot":                                "pods run no pilot",
	"spec.pilotImage":                           "pods run no pilot",
	"spec.plugins":                              "install plugins in the image, or with an init container in podTemplate",
	"spec.sysctl":                               mapCountAdvice,
	"spec.sysctls":                              mapCountAdvice,
}

// restAdvice is advice for the fields of policies and autoscalers, by their own names.
var restAdvice = map[string]string{
	"securityRoleMappings": "role mappings are not managed: apply them through Elasticsearch's API",
	"expire_after":         "it is not an age such as 720h or 30d: set the schedule's retention.maxAge yourself",
	"cpu":                  "nodes do not get more CPU by themselves: set what they need in the set's podTemplate",
	"memory":               "nodes do not get more memory by themselves: set what they need in the set's podTemplate",
	"storage":              "it is not a range with a min and a max: give the sets autoGrow yourself",
	"deciders":             "Elasticsearch's autoscaling deciders are not used",
	"pollingPeriod":        "Elasticsearch's autoscaling deciders are not used",
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

func whyDropped(path string) string {
	return cmp.Or(advice[listIndex.ReplaceAllString(path, "")], "there is no such field: if it was meant to carry over, check its spelling and its indentation")
}
