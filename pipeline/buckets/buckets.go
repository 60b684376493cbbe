// Package buckets lets pipeline.SyncRequest.Paths and the exports in the settings hold s3:// and gs:// URLs.
// Import it for that effect:
//
//	import _ "guildgraph/pipeline/buckets"
//
// It is separate from pipeline because the providers' libraries are large.
package buckets

import (
	_ "guildgraph/internal/ingest/source/cloud"  // Registers the schemes for reading.
	_ "guildgraph/internal/output/target/object" // And for writing.
)
