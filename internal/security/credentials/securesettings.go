package credentials

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// settingName is what both the keystore and a Secret's keys allow, less what would read as an option or a hidden file.
var settingName = regexp.MustCompile(`^\w[-.\w]{0,252}$`)

// secureSettings merges spec.secureSettings. For a setting in two Secrets, the later value counts.
func (p *pass) secureSettings() (settings map[string][]byte, usable bool) {
	settings, usable = map[string][]byte{}, true
	for i, source := range p.es.Spec.SecureSettings {
		if err := p.addSettings(settings, source); err != nil {
			usable = false
			p.unusable(fmt.Sprintf("spec.secureSettings[%d]", i), source.SecretName, err,
				"Correct the Secret or its entries, or take it off the list. Until then the keystore stays as it was")
		}
	}
	return settings, usable
}

func (p *pass) addSettings(settings map[string][]byte, source v1.SecretSource) error {
	data, err := p.data(source.SecretName)
	if err != nil {
		return err
	}
	entries := source.Entries
	if len(entries) == 0 {
		for _, key := range slices.Sorted(maps.Keys(data)) {
			entries = append(entries, v1.KeyToPath{Key: key})
		}
	}
	for _, entry := range entries {
		value, found := data[entry.Key]
		setting := cmp.Or(entry.Path, entry.Key)
		switch {
		case !found:
			return fmt.Errorf("it lacks the key %q", entry.Key)
		case !settingName.MatchString(setting):
			return fmt.Errorf("%q is not the name of a setting", setting)
		}
		settings[setting] = append([]byte{}, value...) // Never nil, which a patch would read as a removal.
	}
	size := 0
	for _, value := range settings {
		size += len(value)
	}
	if size > corev1.MaxSecretSize {
		return fmt.Errorf("with it added, the settings would take more than the %d MiB that a Secret holds", corev1.MaxSecretSize>>20)
	}
	return nil
}
