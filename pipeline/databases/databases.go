// Package databases lets pipeline.SyncRequest.Paths and the exports in the settings hold postgres:// and
// mysql:// URLs. Import it for that effect:
//
//	import _ "guildgraph/pipeline/databases"
//
// It is separate from pipeline so that other programs do not link the drivers.
package databases

import (
	_ "guildgraph/internal/ingest/source/sqldb"    // Registers the schemes for reading.
	_ "guildgraph/internal/output/target/sqltable" // And for writing.
)
