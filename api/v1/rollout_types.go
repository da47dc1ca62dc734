package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Canary holds a roll after the first node of each set. It needs soak, approval or both.
type Canary struct {
	// Soak is how long that node has to stay a member, ready and without a restart. It is a duration such as 10m.
	// +kubebuilder:validation:MaxLength=32
	Soak string `json:"soak,omitempty"`
	// Approval is Manual to wait after the soak until a person approves the change, or Automatic, which is the default.
	// +kubebuilder:validation:MaxLength=32
	Approval Approval `json:"approval,omitempty"`
}

// Approval says who lets a change go on after its canary.
type Approval string

// The values of Approval.
const (
	ApprovalAutomatic Approval = "Automatic"
	ApprovalManual    Approval = "Manual"
)

// Window is a recurring span of time in which planned restarts may begin.
type Window struct {
	// Start is a cron expression of five fields, such as "0 2 * * SAT".
	// +kubebuilder:validation:MaxLength=256
	Start string `json:"start"`
	// Duration is how long the window stays open, such as 4h or 2d.
	// +kubebuilder:validation:MaxLength=32
	Duration string `json:"duration"`
	// TimeZone is a name such as Europe/Paris. The default is UTC.
	// +kubebuilder:validation:MaxLength=64
	TimeZone string `json:"timeZone,omitempty"`
}

// RolloutStatus says what a roll is waiting for, where that is a window or a canary.
type RolloutStatus struct {
	// NextWindow is when the next window opens.
	NextWindow *metav1.Time `json:"nextWindow,omitempty"`
	// SoakEnds is when the canary will have run for long enough.
	SoakEnds *metav1.Time `json:"soakEnds,omitempty"`
	// Approve is the value for the annotation shardwright.io/approve. It lets a change go on that awaits
	// approval, or has one that has failed tried again.
	Approve string `json:"approve,omitempty"`
}
