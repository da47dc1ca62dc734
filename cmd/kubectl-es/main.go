// Command kubectl-es is the kubectl plugin for clusters that the operator runs.
package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // The same ways to log in as kubectl.

	"github.com/shardwright/shardwright/internal/cli"
)

// version is set by the build.
var version = "dev"

func main() {
	command := cli.New(version)
	// kubectl asks a program of this name to complete a plugin's arguments. A link to this one will do.
	if strings.HasPrefix(filepath.Base(os.Args[0]), "kubectl_complete-") {
		command.SetArgs(append([]string{cobra.ShellCompRequestCmd}, os.Args[1:]...))
	}
	if command.ExecuteContext(context.Background()) != nil {
		os.Exit(1)
	}
}
