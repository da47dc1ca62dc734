// Package conversion serves the webhook that converts Elasticsearch objects between API versions.
//
// It does not use controller-runtime's converter, which decodes into Go types. See api/v1beta1 for why.
package conversion

import (
	"encoding/json"
	"fmt"
	"net/http"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/api/v1beta1"
)

// Path is where the webhook is served.
const Path = "/convert"

// maxRequestBytes is generous, because the API server sends a whole list in one request.
const maxRequestBytes = 128 << 20

// Setup registers the webhook with the manager's server.
func Setup(mgr manager.Manager) {
	mgr.GetWebhookServer().Register(Path, http.HandlerFunc(serve))
}

func serve(w http.ResponseWriter, r *http.Request) {
	var review apiextensionsv1.ConversionReview
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&review); err != nil {
		http.Error(w, "reading the ConversionReview: "+err.Error(), http.StatusBadRequest)
		return
	}
	if review.Request == nil {
		http.Error(w, "the ConversionReview has no request", http.StatusBadRequest)
		return
	}
	review.Request, review.Response = nil, answer(review.Request)
	w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(w).Encode(review); err != nil {
		log.Log.WithName("conversion").Error(err, "Could not answer the API server")
	}
}

func answer(request *apiextensionsv1.ConversionRequest) *apiextensionsv1.ConversionResponse {
	response := &apiextensionsv1.ConversionResponse{UID: request.UID, Result: metav1.Status{Status: metav1.StatusSuccess}}
	for _, object := range request.Objects {
		converted, err := convert(object.Raw, request.DesiredAPIVersion)
		if err != nil {
			response.ConvertedObjects = nil
			response.Result = metav1.Status{Status: metav1.StatusFailure, Message: err.Error()}
			break
		}
		response.ConvertedObjects = append(response.ConvertedObjects, runtime.RawExtension{Raw: converted})
	}
	return response
}

func convert(raw []byte, to string) ([]byte, error) {
	es := &unstructured.Unstructured{}
	if err := es.UnmarshalJSON(raw); err != nil {
		return nil, err
	}
	stable, draft := v1.GroupVersion.String(), v1beta1.GroupVersion.String()
	switch from := es.GetAPIVersion(); {
	case from == to:
	case from == draft && to == stable:
		v1beta1.ToV1(es)
	case from == stable && to == draft:
		v1beta1.FromV1(es)
	default:
		return nil, fmt.Errorf("this release of the operator cannot convert %s to %s", from, to)
	}
	return es.MarshalJSON()
}
