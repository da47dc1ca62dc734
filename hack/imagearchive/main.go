// Command imagearchive packs the operator as an image archive that `ctr images import`, `docker load`
// and `kind load image-archive` take. The image is the Dockerfile's, made without a daemon, and the
// same binary always gives the same bytes.
package main

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
)

func main() {
	binary := flag.String("binary", "", "the operator, statically linked for Linux")
	arch := flag.String("arch", runtime.GOARCH, "the architecture it was built for")
	tag := flag.String("tag", "", "the image's name and tag")
	output := flag.String("output", "", "the archive to write")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*binary, *arch, *tag, *output); err != nil {
		log.Fatal("imagearchive: ", err)
	}
}

func run(binary, arch, tag, output string) error {
	if binary == "" || tag == "" || output == "" {
		return errors.New("-binary, -tag and -output are required")
	}
	if strings.Contains(tag, "@") {
		return fmt.Errorf("%s names a digest, which an image gets only once it is built: use a tag", tag)
	}
	if !strings.Contains(path.Base(tag), ":") {
		tag += ":latest"
	}
	manager, err := os.ReadFile(binary)
	if err != nil {
		return err
	}
	// Renamed into place, so that a reader never sees half an archive.
	staged, err := os.CreateTemp(filepath.Dir(output), ".image-*")
	if err != nil {
		return err
	}
	defer os.Remove(staged.Name())
	if err := errors.Join(writeImage(staged, manager, arch, tag), staged.Chmod(0o644), staged.Close()); err != nil {
		return err
	}
	return os.Rename(staged.Name(), output)
}

func writeImage(w io.Writer, manager []byte, arch, tag string) error {
	var layer bytes.Buffer
	if err := writeTar(&layer, file{"manager", 0o755, manager}); err != nil {
		return err
	}
	config, err := json.Marshal(map[string]any{
		"architecture": arch,
		"os":           "linux",
		"config":       map[string]any{"User": "65532:65532", "Entrypoint": []string{"/manager"}},
		"rootfs":       map[string]any{"type": "layers", "diff_ids": []string{fmt.Sprintf("sha256:%x", sha256.Sum256(layer.Bytes()))}},
	})
	if err != nil {
		return err
	}
	manifest, err := json.Marshal([]map[string]any{{"Config": "config.json", "RepoTags": []string{tag}, "Layers": []string{"layer.tar"}}})
	if err != nil {
		return err
	}
	return writeTar(w, file{"manifest.json", 0o644, manifest}, file{"config.json", 0o644, config}, file{"layer.tar", 0o644, layer.Bytes()})
}

type file struct {
	name    string
	mode    int64
	content []byte
}

func writeTar(w io.Writer, files ...file) error {
	archive := tar.NewWriter(w)
	for _, f := range files {
		if err := archive.WriteHeader(&tar.Header{Name: f.name, Mode: f.mode, Size: int64(len(f.content))}); err != nil {
			return err
		}
		if _, err := archive.Write(f.content); err != nil {
			return err
		}
	}
	return archive.Close()
}
