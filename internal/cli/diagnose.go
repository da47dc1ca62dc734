package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/spf13/cobra"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/cli/redact"
	"github.com/shardwright/shardwright/internal/names"
)

// diagnosis gathers one cluster into an archive.
type diagnosis struct {
	*connection
	es                             *v1.Elasticsearch
	loginSecret, operatorNamespace string
	tail                           int64

	redactor *redact.Redactor
	// findings are held back until the redactor has learnt every value that they must not show.
	findings []finding
	// gathered holds the kind and name of each object that belongs to the cluster.
	gathered map[objectName]bool
	// missing says, for each part that could not be fetched, why.
	missing []string
}

// finding is decoded JSON or text, and the file that it goes in.
type finding struct {
	path    string
	content any
}

// diagnosisResult is the output of -o json.
type diagnosisResult struct {
	File    string   `json:"file"`
	Missing []string `json:"missing,omitempty"`
}

func newDiagnose(k *kube) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "diagnose NAME",
		Short:             "Write a cluster's resources, events, logs and Elasticsearch's answers to one archive, without secrets",
		Example:           "  kubectl es diagnose logs\n  kubectl es diagnose logs --file incident.tar.gz",
		Args:              cobra.MatchAll(oneCluster, noEmptyFlags("file", "operator-namespace", loginFlag)),
		ValidArgsFunction: k.completeCluster,
	}
	d := &diagnosis{redactor: redact.New(), gathered: map[objectName]bool{}}
	output, loginSecret, flags := bindFormat(cmd, "text"), bindLogin(cmd), cmd.Flags()
	file := flags.StringP("file", "f", "", "The archive to write, which must not exist (default NAME-diagnosis-DATE-TIME.tar.gz)")
	flags.StringVar(&d.operatorNamespace, "operator-namespace", names.OperatorNamespace, "Where the operator runs")
	flags.Int64Var(&d.tail, "tail", 10000, "How many of the last lines of each log to keep")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if d.tail < 1 {
			return errors.New("--tail must be at least 1")
		}
		if d.connection, d.es, err = k.cluster(cmd, args[0]); err != nil {
			return err
		}
		d.loginSecret = *loginSecret
		name := d.es.Name + "-diagnosis-" + time.Now().UTC().Format("20060102-150405")
		path := cmp.Or(*file, name+".tar.gz")
		if err := d.writeTo(cmd.Context(), path, name); err != nil {
			return err
		}
		result := diagnosisResult{File: path, Missing: d.missing}
		return output.print(cmd.OutOrStdout(), result, result.render)
	}
	return cmd
}

func (r diagnosisResult) render(p *page) {
	p.line("Wrote %s. Secrets and environment values were taken out, but logs can hold your data: read it before you share it.", r.File)
	if len(r.Missing) > 0 {
		p.line("\nThese parts are missing, as %s in the archive also says:", missingFile)
	}
	for _, part := range r.Missing {
		p.line("  %s", part)
	}
}

// writeTo creates the file first, so that a name that is taken is reported at once. It leaves no broken archive behind.
func (d *diagnosis) writeTo(ctx context.Context, path, directory string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already: move it away, or choose another --file", path)
	} else if err != nil {
		return fmt.Errorf("%w: choose another --file", err)
	}
	out := newTarball(file, directory, d.redactor)
	d.gather(ctx, out)
	if err := errors.Join(out.close(), file.Close(), ctx.Err()); err != nil {
		return errors.Join(fmt.Errorf("writing %s: %w", path, err), os.Remove(path))
	}
	return nil
}

const missingFile = "missing.txt"

func (d *diagnosis) gather(ctx context.Context, out *tarball) {
	d.gatherResources(ctx)
	d.learnSecrets(ctx)
	d.gatherEvents(ctx)
	pods, err := d.pods(ctx, d.es)
	if d.fetched("the pods' logs and Elasticsearch's answers", err) {
		d.gatherAnswers(ctx, pods)
	}

	// From here on the redactor learns nothing more, so files can be written.
	for _, found := range d.findings {
		out.addFinding(found.path, found.content)
	}
	summary := &page{}
	viewOf(d.es).with(liveState{pods: pods, silent: true}).render(summary)
	out.addText("status.txt", summary.text.String())
	d.gatherPodLogs(ctx, pods, out)
	d.gatherOperatorLogs(ctx, out)

	notes := &page{}
	for i := range d.missing {
		d.missing[i] = d.redactor.Text(d.missing[i])
		notes.line("%s", d.missing[i])
	}
	if len(d.missing) > 0 {
		out.addText(missingFile, notes.text.String())
	}
}

// fetched reports whether err is nil, and otherwise notes that a part is missing.
func (d *diagnosis) fetched(part string, err error) bool {
	if err != nil {
		d.missing = append(d.missing, part+": "+err.Error())
	}
	return err == nil
}
