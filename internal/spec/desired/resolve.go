package desired

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esconfig"
	"github.com/shardwright/shardwright/internal/es/esversion"
)

// Resolve puts a valid spec in canonical form. The result shares no memory with es.
func Resolve(es *v1.Elasticsearch, in Inputs) (*Cluster, error) {
	version, err := esversion.Parse(es.Spec.Version)
	if err != nil {
		return nil, fmt.Errorf("spec.version: %w", err)
	}
	configs, err := setConfigs(&es.Spec)
	if err != nil {
		return nil, err
	}
	c := policies(es)
	c.Version = version
	if err := c.readRollout(&es.Spec.UpdateStrategy); err != nil {
		return nil, err
	}
	c.Awareness = awareness(&es.Spec, configs)
	c.Overrides = overrides(es.Annotations)
	for _, source := range es.Spec.SecureSettings {
		c.SecureSettingsFrom = append(c.SecureSettingsFrom, source.SecretName)
	}
	if before := es.Spec.Snapshots.BeforeUpgrade; before != nil {
		c.BeforeUpgrade = es.Spec.Snapshots.Repository(before.Repository).DeepCopy()
	}
	for i := range es.Spec.NodeSets {
		set, err := resolveSet(es, &es.Spec.NodeSets[i], configs[i], c, in)
		if err != nil {
			return nil, fmt.Errorf("spec.nodeSets[%d].%w", i, err)
		}
		c.Sets = append(c.Sets, set)
	}
	if err := c.readVolumePolicies(&es.Spec); err != nil {
		return nil, err
	}
	return c, nil
}

// Revision digests a template. A pod of another revision is restarted, so no release may change the
// digest of an existing template: new fields must be omitted when empty.
func Revision(t v1.NodeTemplate) string {
	data, _ := json.Marshal(t) // Strings and booleans cannot fail to encode.
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:5])
}

// setConfigs merges each set's config over the cluster's.
func setConfigs(spec *v1.ElasticsearchSpec) ([]esconfig.Settings, error) {
	shared, err := esconfig.Parse(raw(spec.Config))
	if err != nil {
		return nil, fmt.Errorf("spec.config: %w", err)
	}
	configs := make([]esconfig.Settings, len(spec.NodeSets))
	for i := range spec.NodeSets {
		own, err := esconfig.Parse(raw(spec.NodeSets[i].Config))
		if err != nil {
			return nil, fmt.Errorf("spec.nodeSets[%d].config: %w", i, err)
		}
		configs[i] = esconfig.Merge(shared, own)
	}
	return configs, nil
}

func resolveSet(es *v1.Elasticsearch, spec *v1.NodeSetSpecification, config esconfig.Settings, c *Cluster, in Inputs) (Set, error) {
	roles, err := esconfig.Roles(config, c.Version, es.Spec.Distribution)
	if err != nil {
		return Set{}, fmt.Errorf("config: %w", err)
	}
	pod, err := parsePodTemplate(raw(spec.PodTemplate))
	if err != nil {
		return Set{}, fmt.Errorf("podTemplate: %w", err)
	}
	if spec.Count == nil && spec.Scaling == nil {
		return Set{}, fmt.Errorf("count: set %s has neither count nor scaling", spec.Name)
	}
	// In the file this would take effect before every data node has the attributes.
	delete(config, esconfig.KeyAwareness)

	granted := es.Status.Orchestration.Set(spec.Name)
	var last v1.NodeTemplate
	if granted != nil {
		last = granted.Template
	}
	attributes := Attributes(&es.Spec, spec)
	template := v1.NodeTemplate{
		Version:          es.Spec.Version,
		Image:            cmp.Or(es.Spec.Image, defaultImage(&es.Spec)),
		Roles:            roles,
		Config:           config.JSON(),
		PodTemplate:      pod.JSON(),
		Attributes:       attributes,
		SpreadOver:       spreadOver(attributes, c.Awareness),
		OneMasterPerHost: es.Spec.OneMasterPerHost && roles.Master(),
		HTTPS:            es.Spec.Distribution.Secured() && es.Spec.HTTP.TLS.Enabled(),
		SecureSettings:   in.SecureSettings,
		// Removing an annotation is not a new value.
		ClusterRestart: cmp.Or(es.Annotations[v1.AnnotationRestart], last.ClusterRestart),
		SetRestart:     cmp.Or(in.Restarts[spec.Name], last.SetRestart),
	}
	if es.Spec.Distribution != v1.DistributionDefault {
		template.Distribution = es.Spec.Distribution
	}
	for _, claim := range es.Spec.Snapshots.Claims() {
		if roles.UsesRepositories() && !slices.Contains(in.UnusableClaims, claim) {
			template.SnapshotClaims = append(template.SnapshotClaims, claim)
		}
	}
	return Set{
		Name:     spec.Name,
		Size:     size(spec, granted, in),
		Scaled:   spec.Scaling != nil,
		Revision: Revision(template),
		Template: template,
		Claims:   Claims(spec, pod.hasVolume(v1.DataVolume)),
	}, nil
}

func size(spec *v1.NodeSetSpecification, granted *v1.SetGrant, in Inputs) int32 {
	if spec.Scaling == nil {
		return *spec.Count
	}
	replicas, handedOver := in.Replicas[spec.Name]
	if !handedOver && granted != nil {
		replicas = granted.Size
	}
	return min(max(replicas, spec.Scaling.Min), spec.Scaling.Max)
}

func defaultImage(spec *v1.ElasticsearchSpec) string {
	const repository = "docker.elastic.co/elasticsearch/elasticsearch"
	if spec.Distribution == v1.DistributionOSS {
		return repository + "-oss:" + spec.Version
	}
	return repository + ":" + spec.Version
}

func raw(extension *runtime.RawExtension) []byte {
	if extension == nil {
		return nil
	}
	return extension.Raw
}
