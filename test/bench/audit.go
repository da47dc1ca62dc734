package main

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

// auditLog is the path of the API server's audit log.
type auditLog string

type auditEvent struct {
	Verb                     string
	User                     struct{ Username string }
	ObjectRef                struct{ Resource, Subresource string }
	RequestReceivedTimestamp time.Time
}

var writeVerbs = []string{"create", "update", "patch", "delete", "deletecollection"}

// writes counts the operator's write requests in a period, refused ones too, by verb and resource.
func (a auditLog) writes(from, to time.Time) (map[string]int, error) {
	counts := map[string]int{}
	err := a.scan(func(e auditEvent) {
		if at := e.RequestReceivedTimestamp; slices.Contains(writeVerbs, e.Verb) && !at.Before(from) && !at.After(to) {
			counts[e.Verb+" "+path.Join(e.ObjectRef.Resource, e.ObjectRef.Subresource)]++
		}
	})
	return counts, err
}

func (a auditLog) watched(resource string) (bool, error) {
	found := false
	err := a.scan(func(e auditEvent) { found = found || e.Verb == "watch" && e.ObjectRef.Resource == resource })
	return found, err
}

// scan visits the operator's requests.
func (a auditLog) scan(visit func(auditEvent)) error {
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
