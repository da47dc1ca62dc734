package v1

// Condition types.
const (
	// ConditionReady is true when this generation is fully applied, every node is a member and its pod is ready,
	// health is not red, no disk is past the flood stage, and no temporary setting of the operator's is left in the cluster.
	ConditionReady = "Ready"
	// ConditionReconciling is true while the operator is working towards the spec.
	ConditionReconciling = "Reconciling"
	// ConditionStalled is true while something needs a person.
	ConditionStalled = "Stalled"
	// ConditionMastersSpread is false while one host, or one value of an awareness attribute, holds a majority of the masters.
	ConditionMastersSpread = "MastersSpread"
	// ConditionShardsAssigned is false while health is yellow or red, and then says why.
	ConditionShardsAssigned = "ShardsAssigned"
	// ConditionDisksHealthy is false while some node's disk is past one of Elasticsearch's watermarks.
	ConditionDisksHealthy = "DisksHealthy"
	// ConditionSnapshotsHealthy is false while a repository or a snapshot has a problem. It is absent without repositories.
	ConditionSnapshotsHealthy = "SnapshotsHealthy"
)

// Reasons about the cluster as a whole.
const (
	ReasonReady               = "Ready"
	ReasonInvalid             = "Invalid"
	ReasonPaused              = "Paused"
	ReasonApplying            = "Applying"
	ReasonWriteFailed         = "WriteFailed"
	ReasonNameTaken           = "NameTaken"
	ReasonSecretUnusable      = "SecretUnusable"
	ReasonConfigMapUnusable   = "ConfigMapUnusable"
	ReasonClaimUnusable       = "ClaimUnusable"
	ReasonBootstrapping       = "Bootstrapping"
	ReasonNoMaster            = "NoMaster"
	ReasonUnreachable         = "Unreachable"
	ReasonShardsUnknown       = "ShardsUnknown"
	ReasonHealthRed           = "HealthRed"
	ReasonHealthYellow        = "HealthYellow"
	ReasonDiskLowWatermark    = "DiskLowWatermark"
	ReasonDiskHighWatermark   = "DiskHighWatermark"
	ReasonClusterUUIDChanged  = "ClusterUUIDChanged"
	ReasonMasterStorageLost   = "MasterStorageLost"
	ReasonUnknownVolumes      = "UnknownVolumes"
	ReasonVolumesDisagree     = "VolumesDisagree"
	ReasonMastersSpread       = "MastersSpread"
	ReasonMastersConcentrated = "MastersConcentrated"
)

// Reasons about a pod.
const (
	ReasonNodeStarting     = "NodeStarting"
	ReasonPodNotReady      = "PodNotReady"
	ReasonPodRefused       = "PodRefused"
	ReasonUnschedulable    = "Unschedulable"
	ReasonImagePullFailed  = "ImagePullFailed"
	ReasonContainerFailing = "ContainerFailing"
	ReasonNodeLabelMissing = "NodeLabelMissing"
)

// Reasons about a change.
const (
	ReasonMasterJoining       = "MasterJoining"
	ReasonMasterLeaving       = "MasterLeaving"
	ReasonDraining            = "Draining"
	ReasonDrainBlocked        = "DrainBlocked"
	ReasonNodeLeaving         = "NodeLeaving"
	ReasonDataAtRisk          = "DataAtRisk"
	ReasonAwaitingCapacity    = "AwaitingCapacity"
	ReasonAwaitingTurn        = "AwaitingTurn"
	ReasonChangeBudget        = "ChangeBudget"
	ReasonQuorum              = "Quorum"
	ReasonLastCopy            = "LastCopy"
	ReasonRecovering          = "Recovering"
	ReasonRestarting          = "Restarting"
	ReasonOnTrial             = "OnTrial"
	ReasonTrialFailed         = "TrialFailed"
	ReasonSoaking             = "Soaking"
	ReasonAwaitingApproval    = "AwaitingApproval"
	ReasonAwaitingWindow      = "AwaitingWindow"
	ReasonDiskUpgraded        = "DiskUpgraded"
	ReasonSnapshotInProgress  = "SnapshotInProgress"
	ReasonAwaitingSnapshot    = "AwaitingSnapshot"
	ReasonUpgradeOrder        = "UpgradeOrder"
	ReasonUpgradeBlocked      = "UpgradeBlocked"
	ReasonDeprecations        = "Deprecations"
	ReasonRoleChange          = "RoleChange"
	ReasonAwareness           = "Awareness"
	ReasonVolumeResizing      = "VolumeResizing"
	ReasonVolumeNotExpandable = "VolumeNotExpandable"
	ReasonVolumeLost          = "VolumeLost"
	ReasonReplacing           = "Replacing"
	ReasonDiskFull            = "DiskFull"
)

// Reasons about users and config.
const (
	ReasonAwaitingCluster = "AwaitingCluster"
	ReasonAwaitingNodes   = "AwaitingNodes"
	ReasonRefused         = "Refused"
	ReasonUnsupported     = "Unsupported"
	ReasonLimitExceeded   = "LimitExceeded"
	ReasonRoleUnknown     = "RoleUnknown"
	ReasonAdopted         = "Adopted"
	ReasonDriftRepaired   = "DriftRepaired"
)

// Reasons about snapshots and restores.
const (
	ReasonAwaitingRepository = "AwaitingRepository"
	ReasonRepositoryFailed   = "RepositoryFailed"
	ReasonRepositoryShared   = "RepositoryShared"
	ReasonSnapshotFailed     = "SnapshotFailed"
	ReasonRetentionFailed    = "RetentionFailed"
	ReasonSnapshotUnusable   = "SnapshotUnusable"
	ReasonIndicesExist       = "IndicesExist"
	ReasonRestoring          = "Restoring"
	ReasonRestoreFailed      = "RestoreFailed"
)
