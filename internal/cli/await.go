package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"

	v1 "github.com/shardwright/shardwright/api/v1"
)

const runPoll = 500 * time.Millisecond

// runView is what snapshots and restores have in common.
type runView struct {
	metav1.ObjectMeta `json:"metadata"`
	Status            struct {
		v1.AttachedStatus
		v1.RunStatus
	}
}

func (v *runView) current() bool { return v.Status.ObservedGeneration >= v.Generation }

// await shows a snapshot or a restore until it succeeds, fails or needs a person. It returns the object as it was last seen.
func (k runKind) await(ctx context.Context, objects dynamic.ResourceInterface, last *unstructured.Unstructured, s *runScreen) (*unstructured.Unstructured, error) {
	var view *runView
	err := wait.PollUntilContextCancel(ctx, runPoll, false, func(ctx context.Context) (bool, error) {
		object, err := objects.Get(ctx, last.GetName(), metav1.GetOptions{})
		switch {
		case apierrors.IsNotFound(err), err == nil && object.GetUID() != last.GetUID():
			return false, fmt.Errorf("the %s %s was deleted", k.kind, last.GetName())
		case err != nil:
			return false, fmt.Errorf("%w. The %s goes on: follow it with %s --watch", err, k.noun, k.kubectl("get", last))
		}
		last = object
		if view, err = decode[runView](object); err != nil {
			return false, err
		}
		return view.current() && (view.Status.Phase.Ended() || slices.ContainsFunc(view.Status.Waits, v1.Wait.Stalls)), s.show(view)
	})
	if err = errors.Join(err, s.end()); err != nil {
		return last, err
	}
	return last, k.conclude(view, s.out)
}

func (k runKind) conclude(view *runView, out io.Writer) error {
	status := view.Status
	if status.Phase == v1.RunSucceeded {
		p := newPage(out)
		p.line("The snapshot %s has been %s.", status.SnapshotName, k.outcome)
		return p.flush()
	}
	var cause string
	if len(status.Waits) > 0 {
		cause = ": " + printable(status.Waits[max(0, slices.IndexFunc(status.Waits, v1.Wait.Stalls))].Message)
	}
	if status.Phase == v1.RunFailed {
		return fmt.Errorf("the %s has failed%s", k.noun, cause)
	}
	// Someone who is told only of an error would not expect the work to begin later.
	return fmt.Errorf("the %s has stalled%s\nIt goes on by itself once the cause is removed. Change it with %s, or withdraw it with %s",
		k.noun, cause, k.kubectl("edit", view), k.kubectl("delete", view))
}

func (k runKind) kubectl(verb string, object metav1.Object) string {
	return fmt.Sprintf("kubectl %s -n %s %s/%s", verb, object.GetNamespace(), k.shortName, object.GetName())
}

// runScreen prints each wait when it appears, and the bar when it changes. On a terminal the bar is redrawn in place.
type runScreen struct {
	out  io.Writer
	said []v1.Wait
	bar  string
	// open is whether the cursor is still on the bar's line.
	open bool
}

var unseen = v1.Wait{Reason: string(v1.RunPending), Message: "waiting for the operator to begin. If this lasts, check that the operator is running"}

func (s *runScreen) show(view *runView) error {
	waits := view.Status.Waits
	if !view.current() {
		waits = []v1.Wait{unseen}
	}
	news := newWaits(waits, s.said)
	s.said = waits
	return s.draw(newPage(s.out), news, view.Status.Progress)
}

// newWaits returns the waits that have not been printed yet.
func newWaits(waits, said []v1.Wait) []v1.Wait {
	return slices.DeleteFunc(slices.Clone(waits), func(w v1.Wait) bool { return slices.Contains(said, w) })
}

func (s *runScreen) draw(p *page, news []v1.Wait, progress *v1.CopyProgress) error {
	const eraseLine = "\r\x1b[K"
	bar := cmp.Or(copyBar(p, progress), s.bar)
	if len(news) == 0 && bar == s.bar {
		return nil
	}
	if s.open {
		p.text.WriteString(eraseLine)
	}
	renderWaits(p, news)
	switch {
	case p.terminal:
		p.text.WriteString(bar)
		s.open = bar != ""
	case bar != s.bar:
		p.line("%s", bar)
	}
	s.bar = bar
	return p.flush()
}

func (s *runScreen) end() (err error) {
	if s.open {
		_, err = io.WriteString(s.out, "\n")
	}
	return err
}

// copyBar is empty until the shards have been counted.
func copyBar(p *page, progress *v1.CopyProgress) string {
	if progress == nil || progress.TotalShards <= 0 {
		return ""
	}
	done, total := float64(progress.DoneShards), float64(progress.TotalShards)
	share, counts := done/total, []string{fmt.Sprintf("%d of %d shards", progress.DoneShards, progress.TotalShards)}
	if progress.TotalBytes > 0 {
		counts = append(counts, size(progress.DoneBytes)+" of "+size(progress.TotalBytes))
		// The bytes leave out the shards that have not begun, so they may take the bar only one shard ahead.
		if done < total {
			share = min(float64(progress.DoneBytes)/float64(progress.TotalBytes), (done+1)/total)
		}
	}
	return string(p.bar(share)) + " " + strings.Join(counts, ", ")
}
