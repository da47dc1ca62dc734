package names

// Objects of the operator's own installation. They match config/default.
const (
	OperatorNamespace    = "shardwright-system"
	LeaderLease          = "shardwright-leader"
	WebhookService       = "shardwright-webhook-service"
	WebhookSecret        = "shardwright-webhook-server-cert"
	WebhookConfiguration = "shardwright-validating-webhook-configuration"
	ElasticsearchCRD     = "elasticsearches.shardwright.io"
)
