package cli

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/wait"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// stallPatience is how long a stall has to last before the wait for a node ends. The status does not say whether the
// operator has seen an annotation, and the request is often the very remedy for the stall that the status still shows.
const stallPatience = 30 * time.Second

// requestState is what the annotated object, a pod or a claim, shows of a request.
type requestState int

const (
	requestOpen requestState = iota
	requestWithdrawn
	// requestServed means that a new object has taken the place of the annotated one.
	requestServed
)

// nodeRequest asks the operator, by an annotation, to restart or replace one node.
type nodeRequest struct {
	*connection
	cluster, node string
	// noun names the work, and outcome says what has become of the node once it is done.
	noun, outcome string
	edit          edit
	// withdraw is the command that takes the request back.
	withdraw string
	look     func(context.Context) (requestState, error)
}

// submit makes the request, and follows it if asked to. With --output json, the annotated object is all that standard output gets.
func (r *nodeRequest) submit(cmd *cobra.Command, output *format, follow bool) error {
	if err := r.connection.submit(cmd, output, r.edit); err != nil || !follow {
		return err
	}
	if output.isJSON() {
		return r.await(cmd.Context(), cmd.ErrOrStderr(), stallPatience)
	}
	return r.await(cmd.Context(), cmd.OutOrStdout(), stallPatience)
}

// await prints the node's stages and the cluster's waits as they appear, until the node is back or needs a person.
func (r *nodeRequest) await(ctx context.Context, out io.Writer, patience time.Duration) error {
	screen, unstalled := &nodeScreen{out: out, node: r.node}, time.Now()
	err := wait.PollUntilContextCancel(ctx, runPoll, false, func(ctx context.Context) (bool, error) {
		// The cluster is read second, so that its status is no older than the new object.
		state, err := r.look(ctx)
		var es *v1.Elasticsearch
		if err == nil {
			es, err = r.get(ctx, r.namespace, r.cluster)
		}
		switch {
		case err != nil:
			return false, fmt.Errorf("%w. The request stands: follow it with kubectl es status -n %s %s --watch", err, r.namespace, r.cluster)
		case state == requestWithdrawn:
			return false, fmt.Errorf("the %s of %s was withdrawn", r.noun, r.node)
		case !slices.Contains(nodeNames(es), r.node):
			return false, fmt.Errorf("%s is no longer a node of %s", r.node, r.cluster)
		case state == requestServed && changeOf(es, r.node) == nil && isMember(es, r.node):
			return true, nil
		}
		if err := screen.show(es); err != nil {
			return false, err
		}
		if stall, stalled := r.stall(es); !stalled {
			unstalled = time.Now()
		} else if time.Since(unstalled) >= patience {
			return false, fmt.Errorf("the %s has stalled: %s\nIt goes on by itself once the cause is removed, unless you withdraw it with %s",
				r.noun, printable(stall.Message), r.withdraw)
		}
		return false, nil
	})
	if err != nil {
		return err
	}
	p := newPage(out)
	p.line("%s has been %s.", r.node, r.outcome)
	return p.flush()
}

// stall finds a stall that names the node. A cluster goes on with its work in spite of stalls about other things.
func (r *nodeRequest) stall(es *v1.Elasticsearch) (v1.Wait, bool) {
	named := regexp.MustCompile(`\b` + regexp.QuoteMeta(r.node) + `\b`)
	for _, w := range es.Status.Waits {
		if w.Stalls() && (w.Reason == v1.ReasonInvalid || named.MatchString(w.Message)) {
			return w, true
		}
	}
	return v1.Wait{}, false
}

// nodeScreen prints each stage of a node's change, and each wait of its cluster, when it appears.
type nodeScreen struct {
	out         io.Writer
	node, stage string
	said        []v1.Wait
}

func (s *nodeScreen) show(es *v1.Elasticsearch) error {
	p := newPage(s.out)
	if change := changeOf(es, s.node); change != nil && describeChange(change) != s.stage {
		s.stage = describeChange(change)
		p.line("%s is %s", s.node, s.stage)
	}
	renderWaits(p, newWaits(es.Status.Waits, s.said))
	s.said = es.Status.Waits
	return p.flush()
}
