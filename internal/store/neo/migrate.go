package neo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"guildgraph/cypher"
	"guildgraph/internal/lists"
	"guildgraph/internal/progress"
)

var errMigrated = errors.New("the migrations have been applied")

// migrate applies the migrations that the database lacks. Each is safe to repeat after a crash.
// Commands take turns, since Neo4j can deadlock unnoticed when several create the same constraints.
func (db *Database) migrate(ctx context.Context) error {
	migrations := cypher.Migrations()
	if have, err := db.schemaVersion(ctx, len(migrations)); have == len(migrations) || err != nil {
		return err
	}
	if err := db.execute(ctx, neo4j.AccessModeWrite, func(t Tx) error { return t.Exec("store/add_migration_lock", nil) }); err != nil {
		return err
	}
	var failure error
	err := db.execute(ctx, neo4j.AccessModeWrite, func(t Tx) error {
		if err := t.Exec("store/lock_migrations", nil); err != nil {
			return err
		}
		failure = db.applyMigrations(ctx, migrations)
		// This transaction only holds the lock, and Neo4j would not commit it after a change of constraints.
		return errMigrated
	})
	if errors.Is(err, errMigrated) {
		return failure
	}
	return err
}

// schemaVersion fails if the database is too old a Neo4j, or has a schema newer than known.
func (db *Database) schemaVersion(ctx context.Context, known int) (int, error) {
	var records []*neo4j.Record
	if err := db.execute(ctx, neo4j.AccessModeRead, collect(&records, "store/version", nil)); err != nil {
		return 0, err
	}
	version, err := First[struct {
		Release string
		Schema  int
	}](records, nil)
	if version == nil {
		return 0, cmp.Or(err, fmt.Errorf("the server at %s is not Neo4j", db.address))
	}
	have := version.Schema
	if have > known {
		return 0, fmt.Errorf("the database has schema version %d, and this guildgraph knows only up to %d; upgrade guildgraph", have, known)
	}
	return have, checkNeo4j(version.Release)
}

func (db *Database) applyMigrations(ctx context.Context, migrations [][]string) error {
	have, err := db.schemaVersion(ctx, len(migrations))
	if err != nil {
		return err
	}
	for version := have + 1; version <= len(migrations); version++ {
		progress.Report(ctx, "migrating the schema", int64(version-1), int64(len(migrations)))
		if err := db.applyMigration(ctx, version, migrations[version-1]); err != nil {
			return fmt.Errorf("migration %d: %w", version, err)
		}
	}
	return nil
}

func (db *Database) applyMigration(ctx context.Context, version int, statements []string) error {
	err := db.changeSchema(ctx, statements)
	if cause, ok := errors.AsType[*neo4j.Neo4jError](err); ok && cause.Code == "Neo.ClientError.Schema.IndexWithNameAlreadyExists" {
		if err = db.dropUnownedIndexes(ctx, statements); err == nil {
			err = db.changeSchema(ctx, statements)
		}
	}
	if err != nil {
		return err
	}
	if err := db.execute(ctx, neo4j.AccessModeRead, func(t Tx) error { return t.Exec("store/await_indexes", nil) }); err != nil {
		return err
	}
	return db.execute(ctx, neo4j.AccessModeWrite, func(t Tx) error { return t.Exec("store/set_version", Params{"version": version}) })
}

func (db *Database) changeSchema(ctx context.Context, statements []string) error {
	return db.execute(ctx, neo4j.AccessModeWrite, func(t Tx) error {
		for _, statement := range statements {
			result, err := t.inner.Run(ctx, statement, nil)
			if err != nil {
				return err
			}
			if _, err := result.Consume(ctx); err != nil {
				return err
			}
		}
		return nil
	})
}

var constraintName = regexp.MustCompile(`CREATE CONSTRAINT (\w+)`)

// dropUnownedIndexes clears up after a crash in the midst of the statements. Neo4j commits a
// constraint's index before the constraint, and IF NOT EXISTS does not cover one that is left over.
func (db *Database) dropUnownedIndexes(ctx context.Context, statements []string) error {
	matches := constraintName.FindAllStringSubmatch(strings.Join(statements, "\n"), -1)
	names := lists.Map(matches, func(match []string) string { return match[1] })
	var records []*neo4j.Record
	err := db.execute(ctx, neo4j.AccessModeWrite, collect(&records, "store/unowned_indexes", Params{"names": names}))
	unowned, err := Rows[string](records, err)
	if err != nil {
		return err
	}
	return db.changeSchema(ctx, lists.Map(unowned, func(name string) string { return "DROP INDEX " + name }))
}

// checkNeo4j accepts 5.26 and later, which includes the calendar versions from 2025 on.
func checkNeo4j(version string) error {
	var major, minor int
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err == nil && (major < 5 || major == 5 && minor < 26) {
		return fmt.Errorf("this is Neo4j %s, and guildgraph needs 5.26 or later", version)
	}
	return nil
}
