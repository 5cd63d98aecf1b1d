package io.ladle.dialect.postgres.internal;

import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A job's publication. It lists each partition by itself, and never a table with no replica
 * identity, whose updates and deletes the server would then refuse.
 */
record Publication(Connection connection, SqlSyntax syntax, String name, List<Table> tables) {
  private static final String STATE =
      """
      SELECT pubinsert AND pubupdate AND pubdelete, pg_has_role(pubowner, 'USAGE')
      FROM pg_publication WHERE pubname = %s""";

  /** A deferrable key is no identity. Newer columns of the catalogue are read through JSON. */
  private static final String PARTS =
      """
      WITH RECURSIVE %s
      SELECT c.oid::int8, format('%%I.%%I', n.nspname, c.relname),
        CASE WHEN c.relkind <> 'r' THEN 'is no ordinary table'
          WHEN c.relpersistence <> 'p' THEN 'is unlogged'
          WHEN c.relreplident <> 'f' AND NOT EXISTS (SELECT FROM pg_index
            WHERE indrelid = c.oid AND indimmediate AND indisvalid AND CASE c.relreplident
              WHEN 'd' THEN indisprimary WHEN 'i' THEN indisreplident END)
            THEN 'has no replica identity' END,
        r.oid IS NOT NULL, coalesce(p.puballtables, false), pg_has_role(c.relowner, 'USAGE'),
        coalesce(to_jsonb(r) ->> 'prqual', to_jsonb(r) ->> 'prattrs') IS NOT NULL,
        concat_ws(' ', c.oid, c.relfilenode, c.relreplident, p.oid, p.xmin, r.oid)
      FROM tree JOIN pg_class c ON c.oid = tree.oid JOIN pg_namespace n ON n.oid = c.relnamespace
        LEFT JOIN pg_publication p ON p.pubname = %s
        LEFT JOIN pg_publication_rel r ON r.prpubid = p.oid AND r.prrelid = c.oid
      WHERE c.relkind <> 'p' ORDER BY 1""";

  /** A column that is dropped and added again has a new number. An enum's label may be renamed. */
  private static final String COLUMNS =
      """
      SELECT concat_ws(' ', attnum, attname, atttypid, atttypmod, ARRAY(SELECT enumlabel::text
        FROM pg_enum WHERE enumtypid IN (t.oid, t.typelem, t.typbasetype) ORDER BY enumsortorder))
      FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
      WHERE attrelid = %s::regclass AND attnum > 0 ORDER BY attnum""";

  /**
   * A table that holds rows: one of the job's, or a partition.
   *
   * @param flaw why it cannot be published, as a predicate, or null
   * @param listed whether the publication names it
   * @param implied whether the publication has all tables
   * @param filtered whether the publication leaves some of its rows or columns out
   */
  record Part(
      long oid,
      String name,
      @Nullable String flaw,
      boolean listed,
      boolean implied,
      boolean owned,
      boolean filtered,
      String stamp) {}

  record State(boolean complete, boolean owned) {}

  Optional<State> state() throws SQLException {
    return Sql.rows(
            connection,
            STATE.formatted(syntax.literal(name)),
            row -> new State(row.getBoolean(1), row.getBoolean(2)))
        .stream()
        .findFirst();
  }

  List<Part> parts(Table table) throws SQLException {
    return Sql.rows(
        connection,
        PARTS.formatted(Relations.tree(literal(table) + "::regclass::oid"), syntax.literal(name)),
        row ->
            new Part(
                row.getLong(1),
                row.getString(2),
                row.getString(3),
                row.getBoolean(4),
                row.getBoolean(5),
                row.getBoolean(6),
                row.getBoolean(7),
                row.getString(8)));
  }

  List<String> columns(Table table) throws SQLException {
    return Sql.texts(connection, COLUMNS.formatted(literal(table)));
  }

  long oid(Table table) throws SQLException {
    return Sql.rows(
            connection, "SELECT " + literal(table) + "::regclass::oid::int8", row -> row.getLong(1))
        .get(0);
  }

  private String literal(Table table) {
    return syntax.literal(syntax.quote(table.name()));
  }

  static Optional<String> obstacle(Table table, List<Part> parts) {
    if (table.primaryKey().isEmpty()) {
      return Optional.of("the table has no primary key");
    }
    return parts.stream()
        .filter(part -> part.flaw() != null || part.filtered())
        .findFirst()
        .map(
            part ->
                part.name()
                    + " "
                    + Objects.requireNonNullElse(part.flaw(), "is published in part"));
  }

  /** The statement that adds some tables. */
  String adding(Collection<Part> parts) {
    return parts.stream()
        .map(part -> "ONLY " + part.name())
        .distinct()
        .collect(
            Collectors.joining(
                ", ", "ALTER PUBLICATION " + syntax.quote(name) + " ADD TABLE ", ""));
  }

  String creation() {
    return "CREATE PUBLICATION " + syntax.quote(name);
  }

  void remove(Part part) throws SQLException {
    Sql.execute(
        connection, "ALTER PUBLICATION " + syntax.quote(name) + " DROP TABLE ONLY " + part.name());
  }

  /** One that an administrator made for the job stays. */
  void drop() throws SQLException {
    if (state().filter(State::owned).isPresent()) {
      Sql.execute(connection, "DROP PUBLICATION " + syntax.quote(name));
    }
  }
}
