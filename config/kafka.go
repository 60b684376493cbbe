package config

// Kafka says how sync --watch reads a kafka:// URL.
type Kafka struct {
	// Group is the consumer group. Empty means "guildgraph." and the server's name.
	Group string `json:"group"`
	// User turns SASL on. Mechanism is plain, scram-sha-256 or scram-sha-512.
	User      string `json:"user"`
	Password  string `json:"password"`
	Mechanism string `json:"mechanism"`
	// TLS is on if nil, unless every broker is on loopback. The four settings after it, which are as for Temporal, imply it.
	TLS        *bool  `json:"tls"`
	CertFile   string `json:"cert_file"`
	KeyFile    string `json:"key_file"`
	CAFile     string `json:"ca_file"`
	ServerName string `json:"server_name"`
}
