package esclient

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/shardwright/shardwright/internal/es/esconfig"
)

// Session talks to the elected master about what users keep in a cluster: settings, templates, repositories,
// snapshots and restores. The planner's calls are those of Client.
type Session struct {
	client *Client
	master Endpoint
	// UUID identifies the cluster that answered.
	UUID string
}

// sessionLimit is generous, because many of these requests make the master read a repository.
const sessionLimit = 30 * time.Second

// Open finds the elected master.
func (c *Client) Open(ctx context.Context) (*Session, error) {
	elected, err := c.findMaster(ctx)
	if err != nil {
		return nil, err
	}
	return &Session{client: c, master: elected.from, UUID: elected.uuid}, nil
}

// read decodes the answer to a GET. what completes the phrase "asking NODE ...".
func (s *Session) read(ctx context.Context, what, target string, result any) error {
	return final(s.client.callWithin(ctx, s.master, what, bounds{sessionLimit, largeAnswer}, plainRequest{http.MethodGet, target}, result))
}

// write sends body as JSON, unless it is nil. An answer that not every node has acknowledged counts: the master
// has committed the change.
func (s *Session) write(ctx context.Context, what, method, target string, body any) (err error) {
	request := jsonRequest{plainRequest: plainRequest{method, target}}
	if body != nil {
		if request.body, err = json.Marshal(body); err != nil {
			return fmt.Errorf("encoding the request %s: %w", what, err)
		}
	}
	return final(s.client.call(ctx, s.master, what, sessionLimit, request, nil))
}

// under adds names to the path of an API. Each stays one segment, whatever characters it has.
func under(api string, names ...string) string {
	for _, name := range names {
		api += "/" + url.PathEscape(name)
	}
	return api
}

// batches joins names with commas, into lists that fit in the line of a request.
func batches(names []string) (lists []string) {
	const limit = 1000 // Escaping can triple it, and Elasticsearch reads 4096 bytes.
	for len(names) > 0 {
		count, length := 1, len(names[0])
		for ; count < len(names) && length+len(names[count]) < limit; count++ {
			length += len(names[count]) + 1
		}
		lists, names = append(lists, strings.Join(names[:count], ",")), names[count:]
	}
	return lists
}

// ClusterSettings are the settings that were made through the API.
type ClusterSettings struct{ Persistent, Transient esconfig.Settings }

// Settings reads the cluster settings.
func (s *Session) Settings(ctx context.Context) (ClusterSettings, error) {
	var settings ClusterSettings
	err := s.read(ctx, "for the cluster settings", "/_cluster/settings?flat_settings=true", &settings)
	return settings, err
}

// ChangeSettings changes persistent settings, all of them or none.
func (s *Session) ChangeSettings(ctx context.Context, changes esconfig.Changes) error {
	return s.write(ctx, "to change settings", http.MethodPut, "/_cluster/settings", struct {
		Persistent esconfig.Changes `json:"persistent"`
	}{changes})
}

// Document reads what an API, such as /_ingest/pipeline, answers for one name. It is nil if there is no such thing.
func (s *Session) Document(ctx context.Context, api, name string) (json.RawMessage, error) {
	var answer json.RawMessage
	if err := s.read(ctx, "for "+name, under(api, name), &answer); !notFound(err) {
		return answer, err
	}
	return nil, nil
}

// PutDocument creates or replaces what an API keeps under a name.
func (s *Session) PutDocument(ctx context.Context, api, name string, body json.RawMessage) error {
	return s.write(ctx, "to store "+name, http.MethodPut, under(api, name), body)
}

// DeleteDocument deletes what an API keeps under a name, if it exists.
func (s *Session) DeleteDocument(ctx context.Context, api, name string) error {
	if err := s.write(ctx, "to delete "+name, http.MethodDelete, under(api, name), nil); !notFound(err) {
		return err
	}
	return nil
}
