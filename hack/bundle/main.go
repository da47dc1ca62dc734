// Command bundle turns the output of `kustomize build config/manifests`, on standard input, into
// an OLM bundle or a file-based catalog.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/blang/semver/v4"
)

// release is what differs from one bundle to the next.
type release struct {
	version                     semver.Version
	image, bundleImage, channel string
}

// files maps relative paths to contents.
type files map[string][]byte

func main() {
	var r release
	version := flag.String("version", "", "The bundle's version, such as 0.1.0.")
	flag.StringVar(&r.image, "image", "", "The operator's image.")
	flag.StringVar(&r.bundleImage, "bundle-image", "", "The bundle's image, for the catalog.")
	flag.StringVar(&r.channel, "channel", "stable", "The channel.")
	output := flag.String("output", ".", "The directory in which to write the bundle or the catalog.")
	flag.Parse()

	var err error
	if r.version, err = semver.ParseTolerant(*version); err != nil {
		err = fmt.Errorf("-version %q is not a version such as 0.1.0: %w", *version, err)
	} else {
		err = generate(flag.Arg(0), r, os.Stdin, *output)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bundle:", err)
		os.Exit(1)
	}
}

// generate replaces the directory called what, and its Dockerfile, under root.
func generate(what string, r release, manifests io.Reader, root string) error {
	render := map[string]func(*source, release) (files, error){"bundle": bundleFiles, "catalog": catalogFiles}[what]
	if render == nil {
		return fmt.Errorf("the argument must be bundle or catalog, not %q", what)
	}
	if r.image == "" {
		return errors.New("-image must name the operator's image")
	}
	src, err := read(manifests)
	if err != nil {
		return err
	}
	if err := src.completeCSV(r); err != nil {
		return err
	}
	output, err := render(src, r)
	if err != nil {
		return err
	}

	if err := os.RemoveAll(filepath.Join(root, what)); err != nil {
		return err
	}
	for name, content := range output {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			return err
		}
	}
	return nil
}
