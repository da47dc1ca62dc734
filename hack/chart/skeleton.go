package main

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"text/template"

	"github.com/blang/semver/v4"
)

//go:embed all:skeleton
var skeleton embed.FS

const deploymentKey = "Deployment/shardwright-controller-manager"

// image is a reference in the parts that the chart's values have.
type image struct{ Repository, Tag, Digest string }

var imagePattern = regexp.MustCompile(`^([^@\s]+?)(?::(\w[\w.-]*))?(?:@(sha256:[0-9a-f]{64}))?$`)

func parseImage(reference string) (image, error) {
	parts := imagePattern.FindStringSubmatch(reference)
	if parts == nil {
		return image{}, fmt.Errorf("-image %q is not an image such as registry.example.com/shardwright:v0.1.0", reference)
	}
	return image{Repository: parts[1], Tag: parts[2], Digest: parts[3]}, nil
}

// skeletonFiles is the hand-written part of the chart. Files that end in .in are Go templates, which get the
// version, the image and the Deployment, so that "helm show values" shows the defaults that config/ has.
func skeletonFiles(version semver.Version, reference image, base objects) (files, error) {
	data := map[string]any{"Version": version.String(), "Image": reference, "Deployment": base[deploymentKey]}
	chart := files{}
	err := fs.WalkDir(skeleton, "skeleton", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := skeleton.ReadFile(path)
		name, isTemplate := strings.CutSuffix(strings.TrimPrefix(path, "skeleton/"), ".in")
		if err == nil && isTemplate {
			content, err = fill(path, content, data)
		}
		chart[name] = content
		return err
	})
	return chart, err
}

func fill(name string, text []byte, data map[string]any) ([]byte, error) {
	toJSON := func(value any) (string, error) {
		encoded, err := json.Marshal(value)
		return string(encoded), err
	}
	parsed, err := template.New(name).Option("missingkey=error").Funcs(template.FuncMap{"json": toJSON}).Parse(string(text))
	if err != nil {
		return nil, err
	}
	var filled bytes.Buffer
	err = parsed.Execute(&filled, data)
	return filled.Bytes(), err
}
