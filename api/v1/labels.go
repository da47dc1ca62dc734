package v1

// Labels that the operator sets.
const (
	// LabelCluster is the name of the Elasticsearch, on everything that belongs to it.
	LabelCluster = "shardwright.io/cluster"
	// LabelNodeSet is the set's name in the spec.
	LabelNodeSet = "shardwright.io/node-set"
	// LabelDedicatedMaster is "true" or "false" on every pod.
	LabelDedicatedMaster = "shardwright.io/dedicated-master"
	// LabelRolePrefix, followed by a role, is "true" or "false" on every pod.
	LabelRolePrefix = "shardwright.io/role-"
	// LabelRevision is the revision of the template from which a pod was made.
	LabelRevision = "shardwright.io/revision"
	// LabelSchedule is the name of the schedule that made an ElasticsearchSnapshot.
	LabelSchedule = "shardwright.io/schedule"
)

// Annotations by which users decide.
const (
	// AnnotationRestart restarts an Elasticsearch, or one NodeSet, whenever it gets a new value.
	// On a pod, any value restarts that node alone.
	AnnotationRestart = "shardwright.io/restart"
	// AnnotationReplace, if "true" on a data claim, replaces its node together with its volumes. The request ends with the claim.
	AnnotationReplace = "shardwright.io/replace"
	// AnnotationApprove lets a change go on after its canary. Its value has to be the one in status.rollout.approve.
	AnnotationApprove = "shardwright.io/approve"
	// AnnotationRotateCA replaces the certificate authorities whenever it gets a new value.
	AnnotationRotateCA = "shardwright.io/rotate-ca"
	// AnnotationAdoptVolumes, if "true", starts nodes on claims that the operator has not stamped.
	AnnotationAdoptVolumes = "shardwright.io/adopt-volumes"
	// AnnotationNewCluster gives up the cluster whose UUID it holds, and bootstraps a new one.
	// Where no UUID is known, its value is "unknown".
	AnnotationNewCluster = "shardwright.io/new-cluster"
	// AnnotationAcceptDataLoss lists nodes, with commas, that may go although data may go with them.
	AnnotationAcceptDataLoss = "shardwright.io/accept-data-loss"
	// AnnotationIgnoreDeprecations names a version to upgrade to in spite of critical deprecations.
	AnnotationIgnoreDeprecations = "shardwright.io/ignore-deprecations"
	// AnnotationSkipSnapshot names a version to upgrade to without the snapshot of spec.snapshots.beforeUpgrade.
	AnnotationSkipSnapshot = "shardwright.io/skip-snapshot"
)

// Annotations that the operator sets.
const (
	// AnnotationAddedKeys lists the keys that the operator keeps up to date in an ElasticsearchUser's Secret.
	AnnotationAddedKeys = "shardwright.io/added-keys"
	// AnnotationClusterUUID ties an object to a cluster's data, for when its owner is gone.
	AnnotationClusterUUID = "shardwright.io/cluster-uuid"
	// AnnotationSequence is the sequence of the decision that an object carries out.
	AnnotationSequence = "shardwright.io/sequence"
	// AnnotationRevision is the revision of a StatefulSet's template.
	AnnotationRevision = "shardwright.io/revision"
	// AnnotationVersion is a pod's version or, on a data claim, the highest version on which its node has joined.
	AnnotationVersion = "shardwright.io/version"
	// AnnotationRoles is the roles, with commas, of a pod or of the node of a data claim. A claim also has the data roles that its node is about to get.
	AnnotationRoles = "shardwright.io/roles"
	// AnnotationScheme is "http" or "https", as a pod serves it.
	AnnotationScheme = "shardwright.io/scheme"
	// AnnotationRetired is "true" on a data claim whose node has left.
	AnnotationRetired = "shardwright.io/retired"
	// AnnotationScaled is "true" on a NodeSet whose replicas belong to the user or an autoscaler.
	AnnotationScaled = "shardwright.io/scaled"
)

// FinalizerDeleteClaims holds an Elasticsearch until its claims are deleted, under the policy that asks for it.
const FinalizerDeleteClaims = "shardwright.io/delete-claims"

// FinalizerRemoveConfig holds an ElasticsearchConfig until what it made has been removed from its cluster.
const FinalizerRemoveConfig = "shardwright.io/remove-config"
