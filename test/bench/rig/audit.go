package rig

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path"
	"slices"
	"time"
)

// AuditLog is the path of the API server's audit log.
type AuditLog string

type auditEvent struct {
	Verb                     string
	User                     struct{ Username string }
	ObjectRef                struct{ Resource, Subresource string }
	RequestReceivedTimestamp time.Time
}

var (
	writeVerbs = []string{"create", "update", "patch", "delete", "deletecollection"}
	reviews    = []string{"tokenreviews", "subjectaccessreviews"}
)

// Writes counts the operator's write requests in a period, refused ones too, by verb and resource.
func (a AuditLog) Writes(from, to time.Time) (map[string]int, error) {
	return a.count(from, to, func(e auditEvent) bool { return slices.Contains(writeVerbs, e.Verb) })
}

// Requests is Writes for reads as well. It leaves out the renewal of watches, and the reviews that a reader of metrics causes.
func (a AuditLog) Requests(from, to time.Time) (map[string]int, error) {
	return a.count(from, to, func(e auditEvent) bool { return e.Verb != "watch" && !slices.Contains(reviews, e.ObjectRef.Resource) })
}

func (a AuditLog) count(from, to time.Time, counted func(auditEvent) bool) (map[string]int, error) {
	counts := map[string]int{}
	err := a.scan(func(e auditEvent) {
		if at := e.RequestReceivedTimestamp; counted(e) && !at.Before(from) && !at.After(to) {
			counts[e.Verb+" "+path.Join(e.ObjectRef.Resource, e.ObjectRef.Subresource)]++
		}
	})
	return counts, err
}

func (a AuditLog) watched(resource string) (bool, error) {
	found := false
	err := a.scan(func(e auditEvent) { found = found || e.Verb == "watch" && e.ObjectRef.Resource == resource })
	return found, err
}

// scan visits the operator's requests.
func (a AuditLog) scan(visit func(auditEvent)) error {
	file, err := os.Open(string(a))
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewReader(file)
	for {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			// A last line with no end is still being written.
			return nil
		} else if err != nil {
			return err
		}
		if !bytes.Contains(line, []byte(operatorUser)) {
			continue
		}
		var event auditEvent
		if err := json.Unmarshal(line, &event); err != nil {
			return err
		}
		if event.User.Username == operatorUser {
			visit(event)
		}
	}
}
