package cli

import (
	"bufio"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// logLimit is how long one log may take. The kubelet of a lost host never answers.
	logLimit = 30 * time.Second
	// operatorPods selects the operator's pods, as config/manager labels them.
	operatorPods = "app.kubernetes.io/name=shardwright,control-plane=controller-manager"
)

func (d *diagnosis) gatherPodLogs(ctx context.Context, pods []corev1.Pod, out *tarball) {
	for i := range pods {
		d.gatherLogs(ctx, &pods[i], "logs/", nil, out)
	}
}

func (d *diagnosis) gatherOperatorLogs(ctx context.Context, out *tarball) {
	pods, err := d.core.Pods(d.operatorNamespace).List(ctx, metav1.ListOptions{LabelSelector: operatorPods})
	if err == nil && len(pods.Items) == 0 {
		err = fmt.Errorf("namespace %s has no pod of the operator: if it runs elsewhere, pass --operator-namespace", d.operatorNamespace)
	}
	if !d.fetched("the operator's log", err) {
		return
	}
	for i := range pods.Items {
		d.gatherLogs(ctx, &pods.Items[i], "operator/", d.aboutCluster(), out)
	}
}

// aboutCluster matches the operator's log lines about the cluster. Each line of a controller names the object that it works on.
func (d *diagnosis) aboutCluster() *regexp.Regexp {
	reconciled := []string{regexp.QuoteMeta(d.es.Name)}
	for object := range d.gathered {
		// The controller of users works on a whole cluster, and logs under its name.
		if slices.Contains([]string{"NodeSet", "ElasticsearchConfig", "ElasticsearchRestore", "ElasticsearchSnapshot"}, object.kind) {
			reconciled = append(reconciled, regexp.QuoteMeta(object.name))
		}
	}
	return regexp.MustCompile(`"namespace": ?"` + regexp.QuoteMeta(d.es.Namespace) + `", ?"name": ?"(` + strings.Join(reconciled, "|") + `)"`)
}

// gatherLogs adds the log of each container that has run, and that of its previous run. With a filter, only the lines that match count.
func (d *diagnosis) gatherLogs(ctx context.Context, pod *corev1.Pod, directory string, filter *regexp.Regexp, out *tarball) {
	for _, c := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		for _, run := range []struct {
			suffix           string
			previous, exists bool
		}{
			{".log", false, c.State.Running != nil || c.State.Terminated != nil},
			{".previous.log", true, c.LastTerminationState.Terminated != nil},
		} {
			if !run.exists {
				continue
			}
			path := directory + pod.Name + "/" + c.Name + run.suffix
			lines, err := d.readLog(ctx, pod, &corev1.PodLogOptions{Container: c.Name, Previous: run.previous}, filter)
			if d.fetched(path, err) || len(lines) > 0 {
				out.addText(path, strings.Join(lines, ""))
			}
		}
	}
}

// readLog returns the last lines of a log, also those that it has read before an error.
func (d *diagnosis) readLog(ctx context.Context, pod *corev1.Pod, options *corev1.PodLogOptions, filter *regexp.Regexp) (lines []string, err error) {
	const maxLine = 16 << 20
	ctx, cancel := context.WithTimeout(ctx, logLimit)
	defer cancel()
	if filter == nil {
		options.TailLines = &d.tail
	}
	stream, err := d.core.Pods(pod.Namespace).GetLogs(pod.Name, options).Stream(ctx)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	scanner := bufio.NewScanner(stream)
	scanner.Buffer(nil, maxLine)
	for scanner.Scan() {
		if filter == nil || filter.Match(scanner.Bytes()) {
			lines = append(lines, scanner.Text()+"\n")
			lines = lines[max(0, int64(len(lines))-d.tail):]
		}
	}
	return lines, scanner.Err()
}
