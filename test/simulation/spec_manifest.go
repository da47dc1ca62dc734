package simulation

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
)

// manifest is the Elasticsearch that a user would write for a spec.
func (s *spec) manifest() *v1.Elasticsearch {
	es := &v1.Elasticsearch{
		ObjectMeta: metav1.ObjectMeta{Name: clusterName, Namespace: metav1.NamespaceDefault, Annotations: s.annotations()},
		Spec:       v1.ElasticsearchSpec{Version: s.version, Paused: s.paused, UpdateStrategy: s.updateStrategy()},
	}
	if s.aware {
		es.Spec.AllocationAwareness = &v1.AllocationAwareness{Attributes: []v1.AwarenessAttribute{{Attribute: zoneOfHost}}}
	}
	if s.replaceLost {
		es.Spec.ReplaceLostNodes = &v1.ReplaceLostNodes{After: lostFor.String()}
	}
	if s.retainClaims {
		es.Spec.VolumeClaimDeletePolicy = v1.Retain
	}
	if s.noPDBs {
		es.Spec.PodDisruptionBudget = &v1.PodDisruptionBudgetTemplate{}
	}
	for i := range s.sets {
		es.Spec.NodeSets = append(es.Spec.NodeSets, s.nodeSet(&s.sets[i]))
	}
	return es
}

var zoneOfHost = v1.Attribute{Name: zoneAttribute, ValueFrom: &v1.AttributeSource{NodeLabel: &v1.NodeLabelSelector{Key: corev1.LabelTopologyZone}}}

func (s *spec) annotations() map[string]string {
	annotations := map[string]string{}
	add := func(key, value string) {
		if value != "" {
			annotations[key] = value
		}
	}
	add(v1.AnnotationNewCluster, s.overrides.NewCluster)
	add(v1.AnnotationAcceptDataLoss, strings.Join(s.overrides.AcceptDataLoss, ","))
	add(v1.AnnotationIgnoreDeprecations, s.overrides.IgnoreDeprecations)
	add(v1.AnnotationSkipSnapshot, s.overrides.SkipSnapshot)
	add(v1.AnnotationApprove, s.overrides.Approve)
	if s.overrides.AdoptVolumes {
		add(v1.AnnotationAdoptVolumes, "true")
	}
	return annotations
}

func (s *spec) updateStrategy() v1.UpdateStrategy {
	strategy := v1.UpdateStrategy{ChangeBudget: v1.ChangeBudget{MaxUnavailable: s.maxUnavailable, MaxSurge: s.maxSurge}}
	if s.aware && s.restartBy {
		strategy.RestartBy = zoneAttribute
	}
	if s.canary.Wanted() {
		strategy.Canary = &v1.Canary{}
	}
	if s.canary.Soak > 0 {
		strategy.Canary.Soak = s.canary.Soak.String()
	}
	if s.canary.Manual {
		strategy.Canary.Approval = v1.ApprovalManual
	}
	if s.windowed {
		strategy.Windows = &[]v1.Window{dailyWindow}
	}
	return strategy
}

func (s *spec) nodeSet(set *setSpec) v1.NodeSetSpecification {
	nodeSet := v1.NodeSetSpecification{Name: set.name, Count: new(set.count), Config: s.configOf(set), PodTemplate: set.podTemplate()}
	if set.scaled {
		nodeSet.Count, nodeSet.Scaling = nil, &v1.Scaling{Min: set.count, Max: set.count + scaleRange}
	}
	if s.zoned && !s.aware {
		nodeSet.Attributes = []v1.Attribute{zoneOfHost}
	}
	if set.autoGrow && !set.ephemeral && set.roles.Data() {
		nodeSet.AutoGrow = &v1.AutoGrow{MaxSize: storage(max(autoGrowBytes, (1+set.grownBy)<<30))[corev1.ResourceStorage]}
	}
	if !set.ephemeral && (set.grownBy > 0 || set.missingClass || set.fast || set.annotated) {
		claim := corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: v1.DataVolume}}
		claim.Spec.Resources.Requests = storage((1 + set.grownBy) << 30)
		if set.missingClass {
			claim.Spec.StorageClassName = new(missingClass)
		} else if set.fast {
			claim.Spec.StorageClassName = new(fastClass)
		}
		if set.annotated {
			claim.Annotations = map[string]string{"example.com/team": "search"}
		}
		nodeSet.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{claim}
	}
	return nodeSet
}

// configNumber tells one config from another.
func (s *spec) configNumber(set *setSpec) int { return s.config*10 + set.config }

// configOf gives the roles as flags on 6.8, which has no node.roles. Tiers have no flags, so 6.8 refuses them.
func (s *spec) configOf(set *setSpec) *runtime.RawExtension {
	config := map[string]any{"thread_pool.write.queue_size": 1000 + s.configNumber(set)}
	if esversion.Of(s.version).Zen1() && !slices.ContainsFunc(set.roles, isTier) {
		for _, role := range []string{"master", "data", "ingest", "ml"} {
			config["node."+role] = slices.Contains(set.roles, role)
		}
	} else {
		config["node.roles"] = append(v1.Roles{}, set.roles...)
	}
	if set.flaw.setting != "" {
		config[set.flaw.setting] = "1"
	}
	return &runtime.RawExtension{Raw: must(json.Marshal(config))}
}

func isTier(role string) bool { return strings.HasPrefix(role, "data_") }

func (set *setSpec) podTemplate() *runtime.RawExtension {
	var parts []string
	if set.flaw != sound && set.flaw.setting == "" {
		parts = append(parts, `"metadata":{"labels":{"`+flawLabel+`":"`+set.flaw.name+`"}}`)
	}
	if set.ephemeral {
		parts = append(parts, `"spec":{"volumes":[{"name":"`+v1.DataVolume+`","emptyDir":{}}]}`)
	}
	if parts == nil {
		return nil
	}
	return &runtime.RawExtension{Raw: []byte("{" + strings.Join(parts, ",") + "}")}
}

// revisionName is what a trace shows in place of the digest of a set's template.
func (s *spec) revisionName(set *setSpec) string {
	name := s.version + "/" + strings.Join(set.roles, "+") + "/config" + strconv.Itoa(s.configNumber(set))
	if s.aware {
		name += "/aware"
	} else if s.zoned {
		name += "/zoned"
	}
	if set.ephemeral {
		name += "/ephemeral"
	}
	if set.flaw != sound {
		name += "/" + set.flaw.name
	}
	return name
}
