package contract

import (
	"fmt"
	"testing"
)

// TestModel is the half that needs no server. The end-to-end suite calls Run for the other.
func TestModel(t *testing.T) {
	for _, shape := range []Shape{{"6.8.23", 3, 0}, {"7.17.29", 3, 1}, {"8.19.21", 1, 0}} {
		t.Run(fmt.Sprint(shape), func(t *testing.T) { checkModel(t, shape) })
	}
}
