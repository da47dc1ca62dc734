package desired

import (
	"strings"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esconfig"
)

// policies is the part of a cluster that can be read from any spec, valid or not.
func policies(es *v1.Elasticsearch) *Cluster {
	budget := es.Spec.UpdateStrategy.ChangeBudget.DeepCopy()
	return &Cluster{
		Name:           es.Name,
		MaxUnavailable: budget.MaxUnavailable,
		MaxSurge:       budget.MaxSurge,
		RestartBy:      es.Spec.UpdateStrategy.RestartBy,
		RetainClaims:   es.Spec.VolumeClaimDeletePolicy == v1.Retain,
		OwnPDBs:        es.Spec.PodDisruptionBudget == nil,
		Paused:         es.Spec.Paused,
	}
}

func overrides(annotations map[string]string) Overrides {
	return Overrides{
		AdoptVolumes:       annotations[v1.AnnotationAdoptVolumes] == "true",
		NewCluster:         strings.TrimSpace(annotations[v1.AnnotationNewCluster]),
		AcceptDataLoss:     esconfig.Text(annotations[v1.AnnotationAcceptDataLoss]).Items(),
		IgnoreDeprecations: strings.TrimSpace(annotations[v1.AnnotationIgnoreDeprecations]),
		Approve:            strings.TrimSpace(annotations[v1.AnnotationApprove]),
		SkipSnapshot:       strings.TrimSpace(annotations[v1.AnnotationSkipSnapshot]),
	}
}
