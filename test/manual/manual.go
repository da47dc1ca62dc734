// Package manual finds the project's Markdown pages, for the tests that check them.
package manual

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Pages returns the Markdown files at the top of the repository and anywhere under docs, as paths from root.
func Pages(root string) ([]string, error) {
	repository := os.DirFS(root)
	pages, err := fs.Glob(repository, "*.md")
	if err != nil {
		return nil, err
	}
	err = fs.WalkDir(repository, "docs", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".md") {
			pages = append(pages, filepath.FromSlash(path))
		}
		return err
	})
	return pages, err
}
