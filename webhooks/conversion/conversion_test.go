package conversion

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestServe(t *testing.T) {
	review := func(to string) string {
		return `{"request": {"uid": "1", "desiredAPIVersion": "shardwright.io/` + to + `", "objects": [
			{"apiVersion": "shardwright.io/v1beta1", "kind": "Elasticsearch", "spec": {"allocationAwareness": {"attributes": ["zone"]}}},
			{"apiVersion": "shardwright.io/v1beta1", "kind": "Elasticsearch"}]}}`
	}
	for name, c := range map[string]struct {
		body, want string
		code       int
	}{
		"to v1":              {review("v1"), `{"attributes":[{"name":"zone"}]}`, http.StatusOK},
		"to unknown version": {review("v2"), "cannot convert shardwright.io/v1beta1 to shardwright.io/v2", http.StatusOK},
		"no request":         {"{}", "has no request", http.StatusBadRequest},
		"not JSON":           {"{", "reading the ConversionReview", http.StatusBadRequest},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			response := httptest.NewRecorder()
			serve(response, httptest.NewRequest(http.MethodPost, Path, strings.NewReader(c.body)))
			g.Expect(response.Code).To(Equal(c.code))
			g.Expect(response.Body.String()).To(ContainSubstring(c.want))
		})
	}
}
