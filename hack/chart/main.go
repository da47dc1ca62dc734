// Command chart generates the Helm chart from config/.
//
// The chart is the folder skeleton, which is written by hand, and a folder config, which this command adds.
// That folder holds the objects of config/default and, for each kustomize component, a JSON merge patch with
// what the component changes. The chart's template applies the patches that the values ask for, and then the
// values themselves. So no object is written down twice, and the chart is never committed.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"github.com/blang/semver/v4"
)

// files maps paths within the chart to contents.
type files map[string][]byte

func main() {
	version := flag.String("version", "", "The chart's version, such as 0.1.0.")
	image := flag.String("image", "", "The image that the chart installs by default.")
	kustomize := flag.String("kustomize", "bin/kustomize", "The kustomize program.")
	output := flag.String("output", "dist/chart", "The directory to write. A chart that is there already is replaced.")
	flag.Parse()
	if err := generate(source{root: ".", kustomize: *kustomize}, *version, *image, *output); err != nil {
		fmt.Fprintln(os.Stderr, "chart:", err)
		os.Exit(1)
	}
}

func generate(s source, version, image, output string) error {
	parsed, err := semver.ParseTolerant(version)
	if err != nil {
		return fmt.Errorf("-version %q is not a version such as 0.1.0: %w", version, err)
	}
	reference, err := parseImage(image)
	if err != nil {
		return err
	}
	base, err := s.build()
	if err != nil {
		return err
	}
	chart, err := skeletonFiles(parsed, reference, base)
	if err != nil {
		return err
	}
	config, err := s.configFiles(base)
	if err != nil {
		return err
	}
	maps.Copy(chart, config)
	return chart.write(output)
}

// write replaces an earlier chart, and refuses to delete anything else.
func (f files) write(dir string) error {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		if _, err := os.Stat(filepath.Join(dir, "Chart.yaml")); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s holds something that is not a chart: remove it, or choose another -output", dir)
		}
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	for name, content := range f {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			return err
		}
	}
	return nil
}
