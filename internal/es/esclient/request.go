package esclient

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/elastic/elastic-transport-go/v8/elastictransport"
	"github.com/elastic/go-elasticsearch/v8/esapi"
)

// The most bytes that are read of an answer. The routing table has a cap of its own.
const (
	// smallAnswer is for what has a fixed size, or a line for each node.
	smallAnswer = 2 << 20
	// mediumAnswer is for what has a paragraph for each node, or a line for each of some indices.
	mediumAnswer = 16 << 20
	// largeAnswer is for the rare requests that describe every index or snapshot.
	largeAnswer = 64 << 20
)

// bounds is how long a request may take, and how many bytes its answer may have.
type bounds struct {
	time  time.Duration
	bytes int64
}

// call sends a request that has a small answer to one node, and decodes a successful answer into result unless that is nil.
// what completes the phrase "asking NODE ...".
func (c *Client) call(ctx context.Context, to Endpoint, what string, timeout time.Duration, request esapi.Request, result any) error {
	return c.callWithin(ctx, to, what, bounds{timeout, smallAnswer}, request, result)
}

// callWithin is call for an answer of another size.
func (c *Client) callWithin(ctx context.Context, to Endpoint, what string, limit bounds, request esapi.Request, result any) error {
	return c.stream(ctx, to, what, limit, request, func(answer io.Reader) error {
		body, err := io.ReadAll(answer)
		if err == nil && result != nil && json.Unmarshal(body, result) != nil {
			return errMalformed
		}
		return err
	})
}

// stream is callWithin for an answer that is decoded as it arrives.
func (c *Client) stream(ctx context.Context, to Endpoint, what string, limit bounds, request esapi.Request, decode func(io.Reader) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit.time)
	defer cancel()
	if err := c.exchange(ctx, to, limit.bytes, request, decode); err != nil {
		return fmt.Errorf("asking %s %s: %w", to.Node, what, err)
	}
	return nil
}

func (c *Client) exchange(ctx context.Context, to Endpoint, maxBytes int64, request esapi.Request, decode func(io.Reader) error) error {
	address, err := url.Parse(to.URL)
	if err != nil {
		return errBadAddress
	}
	transport, err := elastictransport.NewClient(
		elastictransport.WithURLs(address),
		elastictransport.WithBasicAuth(c.username, c.password),
		elastictransport.WithUserAgent("shardwright"),
		elastictransport.WithDisableRetry(),
		elastictransport.WithTransport(c.transport),
	)
	if err != nil {
		return err
	}
	response, err := request.Do(ctx, transport)
	if err != nil {
		return steady(err)
	}
	defer func() { _ = response.Body.Close() }()

	if response.StatusCode != http.StatusOK {
		body, err := io.ReadAll(io.LimitReader(response.Body, smallAnswer))
		if err != nil {
			return steady(err)
		}
		return newRefusal(response.StatusCode, body)
	}
	err = decode(http.MaxBytesReader(nil, response.Body, maxBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return fmt.Errorf("the answer is larger than %d MiB", maxBytes>>20)
	}
	if err != nil && !errors.Is(err, errMalformed) {
		return steady(err)
	}
	return err
}

// plainRequest is a request without a body that esapi cannot express. Its target is already escaped.
type plainRequest struct{ method, target string }

// jsonRequest is a plainRequest with a body. esapi would put the names in its path without escaping them.
type jsonRequest struct {
	plainRequest
	body []byte
}

// Do implements esapi.Request.
func (r plainRequest) Do(ctx context.Context, transport esapi.Transport) (*esapi.Response, error) {
	return jsonRequest{plainRequest: r}.Do(ctx, transport)
}

// Do implements esapi.Request.
func (r jsonRequest) Do(ctx context.Context, transport esapi.Transport) (*esapi.Response, error) {
	request, err := http.NewRequestWithContext(ctx, r.method, r.target, bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	if r.body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := transport.Perform(request) //nolint:bodyclose // The caller closes it, as with esapi's own requests.
	if err != nil {
		return nil, err
	}
	return &esapi.Response{StatusCode: response.StatusCode, Header: response.Header, Body: response.Body}, nil
}
