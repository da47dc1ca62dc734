package main

import (
	"errors"

	"sigs.k8s.io/yaml"
)

const catalogDockerfile = `FROM quay.io/operator-framework/opm:latest
COPY catalog /configs
RUN ["/bin/opm", "serve", "/configs", "--cache-dir=/tmp/cache", "--cache-only"]
ENTRYPOINT ["/bin/opm"]
CMD ["serve", "/configs", "--cache-dir=/tmp/cache"]
LABEL operators.operatorframework.io.index.configs.v1=/configs
`

// blob is an object of a file-based catalog. Their Go types are in opm's module, which is too large to import for this.
type blob = map[string]any

// catalogFiles offers one bundle, as an upgrade from every earlier version.
func catalogFiles(s *source, r release) (files, error) {
	if r.bundleImage == "" {
		return nil, errors.New("-bundle-image must name the bundle's image")
	}
	csv := s.csv.Spec
	var properties []blob
	for _, crd := range s.crds {
		for _, version := range crd.Spec.Versions {
			properties = append(properties, blob{"type": "olm.gvk", "value": blob{"group": crd.Spec.Group, "kind": crd.Spec.Names.Kind, "version": version.Name}})
		}
	}
	properties = append(properties,
		blob{"type": "olm.package", "value": blob{"packageName": packageName, "version": r.version.String()}},
		blob{"type": "olm.csv.metadata", "value": blob{
			"annotations": s.csv.Annotations, "crdDescriptions": csv.CustomResourceDefinitions, "description": csv.Description,
			"displayName": csv.DisplayName, "installModes": csv.InstallModes, "keywords": csv.Keywords, "links": csv.Links,
			"maintainers": csv.Maintainers, "maturity": csv.Maturity, "minKubeVersion": csv.MinKubeVersion, "provider": csv.Provider,
		}})

	var catalog []byte
	for _, entry := range []blob{
		{"schema": "olm.package", "name": packageName, "defaultChannel": r.channel, "icon": csv.Icon[0]},
		{"schema": "olm.channel", "package": packageName, "name": r.channel,
			"entries": []blob{{"name": s.csv.Name, "skipRange": s.csv.Annotations["olm.skipRange"]}}},
		{"schema": "olm.bundle", "package": packageName, "name": s.csv.Name, "image": r.bundleImage, "properties": properties,
			"relatedImages": []blob{{"name": "bundle", "image": r.bundleImage}, {"name": "manager", "image": r.image}}},
	} {
		document, err := yaml.Marshal(entry)
		if err != nil {
			return nil, err
		}
		catalog = append(append(catalog, "---\n"...), document...)
	}
	return files{"catalog/" + packageName + "/catalog.yaml": catalog, "catalog.Dockerfile": []byte(catalogDockerfile)}, nil
}
