package cli

import (
	"archive/tar"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"path"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/shardwright/shardwright/internal/cli/redact"
)

// tarball writes a compressed tar file. Nothing gets into it without passing the redactor.
type tarball struct {
	compressed *gzip.Writer
	files      *tar.Writer
	directory  string
	redactor   *redact.Redactor
	// err is the first failure, after which nothing more is written.
	err error
}

func newTarball(out io.Writer, directory string, redactor *redact.Redactor) *tarball {
	compressed := gzip.NewWriter(out)
	return &tarball{compressed: compressed, files: tar.NewWriter(compressed), directory: directory, redactor: redactor}
}

func (a *tarball) addText(name, text string) { a.write(name, []byte(a.redactor.Text(text)), nil) }

// addFinding writes decoded JSON as JSON or as YAML, as the name says. A string is written as it is.
func (a *tarball) addFinding(name string, content any) {
	if text, ok := content.(string); ok {
		a.addText(name, text)
		return
	}
	data, err := json.MarshalIndent(a.redactor.Scrub(content), "", "  ")
	if err == nil && path.Ext(name) == ".yaml" {
		data, err = yaml.JSONToYAML(data)
	}
	a.write(name, data, err)
}

func (a *tarball) write(name string, data []byte, encodingErr error) {
	if a.err = errors.Join(a.err, encodingErr); a.err != nil {
		return
	}
	header := &tar.Header{Name: path.Join(a.directory, name), Mode: 0o600, Size: int64(len(data)), ModTime: time.Now().Truncate(time.Second)}
	if a.err = a.files.WriteHeader(header); a.err == nil {
		_, a.err = a.files.Write(data)
	}
}

func (a *tarball) close() error {
	if a.err != nil {
		return a.err
	}
	return errors.Join(a.files.Close(), a.compressed.Close())
}
