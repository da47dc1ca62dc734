package validation

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// The limits on lists and names repeat the CRD's, which the CLI does not have.
const (
	maxSets                = 100
	maxNodes               = 1000
	maxAttributes          = 64
	maxAwarenessAttributes = 16
	maxForcedValues        = 256
	maxAttributeName       = 128
	maxAttributeValue      = 256
	maxClaims              = 16
	maxReferences          = 100
	maxSecretEntries       = 256
	maxWindows             = 32

	maxConfigBytes      = 128 << 10
	maxPodTemplateBytes = 128 << 10
	// The ledger copies each set's template into the status. This bounds the work of the rules, and
	// storedSize then measures what etcd would have to hold.
	maxLedgerBytes = 400 << 10

	maxErrors   = 100
	maxWarnings = 20
)

// withinLimits runs first and decodes nothing, so that oversized input is refused quickly.
func (c *check) withinLimits() bool {
	c.atMost(setsPath, len(c.spec.NodeSets), maxSets)
	c.atMostBytes(specPath.Child("config"), c.spec.Config, maxConfigBytes)
	for i, a := range c.awarenessList() {
		c.atMost(awarenessPath.Index(i).Child("forcedValues"), len(a.ForcedValues), maxForcedValues)
	}
	c.atMost(awarenessPath, len(c.awarenessList()), maxAwarenessAttributes)
	for i := range c.spec.NodeSets {
		s, path := &c.spec.NodeSets[i], setsPath.Index(i)
		c.atMost(path.Child("attributes"), len(s.Attributes), maxAttributes)
		c.atMost(path.Child("volumeClaimTemplates"), len(s.VolumeClaimTemplates), maxClaims)
		c.atMostBytes(path.Child("config"), s.Config, maxConfigBytes)
		c.atMostBytes(path.Child("podTemplate"), s.PodTemplate, maxPodTemplateBytes)
		if len(c.errs) == 0 {
			c.quantities(s, path)
		}
	}
	c.atMost(specPath.Child("auth", "fileRealm"), len(c.spec.Auth.FileRealm), maxReferences)
	c.atMost(specPath.Child("auth", "roles"), len(c.spec.Auth.Roles), maxReferences)
	c.atMost(altNamesPath, len(c.spec.HTTP.TLS.SelfSignedCertificate.SubjectAltNames), maxReferences)
	c.atMost(windowsPath, len(c.spec.UpdateStrategy.WindowList()), maxWindows)
	c.atMost(secureSettingsPath, len(c.spec.SecureSettings), maxReferences)
	for i, source := range c.spec.SecureSettings {
		c.atMost(secureSettingsPath.Index(i).Child("entries"), len(source.Entries), maxSecretEntries)
	}
	return len(c.errs) == 0
}

func (c *check) atMost(path *field.Path, items, limit int) {
	if items > limit {
		c.add(field.TooMany(path, items, limit))
	}
}

func (c *check) atMostBytes(path *field.Path, content *runtime.RawExtension, limit int) {
	if size := len(raw(content)); size > limit {
		c.refuse(path, "is %d bytes as JSON, over the limit of %d KiB: mount bulky content from a ConfigMap", size, limit>>10)
	}
}

// ledgerBytes estimates how much of the status a set's template takes.
func (c *check) ledgerBytes(s *set) int {
	const punctuation = 10
	size := len(raw(s.PodTemplate))
	for key, value := range s.merged {
		size += len(key) + len(value.String()) + punctuation
	}
	for _, a := range s.Attributes {
		size += jsonBytes(a)
	}
	for _, a := range c.awarenessList() {
		size += jsonBytes(a.Attribute)
	}
	for i := range s.VolumeClaimTemplates {
		size += s.VolumeClaimTemplates[i].Size()
	}
	return size
}

func raw(extension *runtime.RawExtension) []byte {
	if extension == nil {
		return nil
	}
	return extension.Raw
}
