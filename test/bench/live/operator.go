package main

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/shardwright/shardwright/test/bench/rig"
	"github.com/shardwright/shardwright/test/standin"
)

// operator is a subject that is running.
type operator struct {
	process        rig.Operator
	metrics, token string
	stopping       atomic.Bool
}

// Without webhooks, the metrics have a certificate that nobody has signed.
var metricsClient = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}

// start runs a subject. If it ends before it is stopped, so does the scenario.
func (w *world) start(s subject, logName string, args ...string) (*operator, error) {
	env, err := s.environment()
	if err != nil {
		return nil, err
	}
	address, err := freeAddress()
	if err != nil {
		return nil, err
	}
	o, fail := &operator{metrics: "https://" + address + "/metrics", token: w.token}, w.fail
	command := append([]string{s.binary, "--webhooks=false", "--metrics-bind-address=" + address}, args...)
	if w.profile && s == w.checkout {
		pprof, err := freeAddress()
		if err != nil {
			return nil, err
		}
		command = append(command, "--pprof-bind-address="+pprof)
		go o.keepProfiling(pprof, filepath.Join(w.logs, logName))
	}
	o.process, err = rig.Start(command, append(env, "KUBECONFIG="+w.kubeconfig), filepath.Join(w.logs, logName+".log"), func(err error) {
		if !o.stopping.Load() {
			fail(err)
		}
	})
	return o, err
}

// startAlone runs a subject for one new namespace, and forms clusters there.
func (w *world) startAlone(ctx context.Context, s subject, purpose string, shapes ...shape) (*operator, []*cluster, error) {
	namespace := purpose + "-" + s.name
	o, err := w.start(s, namespace, "--namespaces="+namespace)
	if err != nil {
		return nil, nil, err
	}
	clusters, err := w.form(ctx, shapes, func(int) string { return namespace })
	if err != nil {
		o.stop()
		return nil, nil, err
	}
	return o, clusters, nil
}

func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	return listener.Addr().String(), nil
}

func (o *operator) stop() {
	o.stopping.Store(true)
	o.process.Stop()
}

// allocatedMB is all the memory that the operator has allocated since it started.
func (o *operator) allocatedMB(ctx context.Context) (float64, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, o.metrics, nil)
	if err != nil {
		return 0, err
	}
	request.Header.Set("Authorization", "Bearer "+o.token)
	request.Header.Set("Accept-Encoding", "identity")
	response, err := metricsClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return 0, err
	}
	var bytes float64
	_, value, _ := strings.Cut(string(text), "\ngo_memstats_alloc_bytes_total ")
	if _, err := fmt.Sscan(value, &bytes); err != nil {
		return 0, fmt.Errorf("reading the allocations from the metrics (%s): %w", response.Status, err)
	}
	return bytes / 1e6, nil
}

// sample is the counters of an operator and its clusters at one moment.
type sample struct {
	at time.Time
	rig.Usage
	standin.Traffic
}

func (o *operator) sample(clusters ...*cluster) (sample, error) {
	usage, err := o.process.Usage()
	s := sample{at: time.Now(), Usage: usage}
	for _, c := range clusters {
		s.Traffic = s.Plus(c.Traffic())
	}
	return s, err
}

// period is what happened between two samples.
type period struct {
	length, cpu time.Duration
	standin.Traffic
}

func between(from, to sample) period {
	return period{to.at.Sub(from.at), to.CPU - from.CPU, to.Since(from.Traffic)}
}

func (p period) cpuMillis() float64 { return p.cpu.Seconds() * 1000 }

func (p period) kilobytes() float64 { return float64(p.Bytes) / 1000 }

// watch takes the first sample at once, and another after each interval until the window has passed.
func (o *operator) watch(ctx context.Context, window, interval time.Duration, clusters ...*cluster) (samples []sample, err error) {
	for {
		s, err := o.sample(clusters...)
		if samples = append(samples, s); err != nil || s.at.Sub(samples[0].at) >= window {
			return samples, err
		}
		if err := sleep(ctx, interval); err != nil {
			return nil, err
		}
	}
}
