package cli

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esclient"
	"github.com/shardwright/shardwright/internal/es/esversion"
)

// openSession reaches a cluster's elected master through a port-forward. The caller hangs up unless it fails.
func (c *connection) openSession(ctx context.Context, es *v1.Elasticsearch, loginSecret string) (session *esclient.Session, hangUp func(), err error) {
	if es.Status.ElectedMaster == "" {
		return nil, nil, fmt.Errorf("%s has no elected master to ask: kubectl es status %s says what it waits for", es.Name, es.Name)
	}
	pod, err := c.core.Pods(es.Namespace).Get(ctx, es.Status.ElectedMaster, metav1.GetOptions{})
	if err != nil {
		return nil, nil, fmt.Errorf("reading the pod of the elected master: %w", err)
	}
	if pod.Labels[v1.LabelCluster] != es.Name {
		return nil, nil, fmt.Errorf("the pod %s does not belong to %s: kubectl es status %s says what the cluster waits for", pod.Name, es.Name, es.Name)
	}
	user, err := c.readLogin(ctx, es, loginSecret)
	if err != nil {
		return nil, nil, err
	}
	t, err := c.openTunnel(ctx, es, pod, user)
	if err != nil {
		return nil, nil, err
	}
	master := esclient.Endpoint{Node: pod.Name, URL: t.url, Master: true, Version: esversion.Of(pod.Annotations[v1.AnnotationVersion])}
	if session, err = esclient.New([]esclient.Endpoint{master}, t.transport, user.name, user.password).Open(ctx); err != nil {
		t.close()
		return nil, nil, fmt.Errorf("%w. If the elected master, its certificate or the password has just changed, try again in a moment", err)
	}
	return session, t.close, nil
}
