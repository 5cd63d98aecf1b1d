package io.ladle.dialect.postgres.internal;

import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.LoadSql;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.Target;
import io.ladle.api.dialect.TargetColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** PostgreSQL's SQL for loading. It needs no MERGE, which came with version 15. */
record PostgresLoadSql(SqlSyntax syntax) implements LoadSql {
  private static final Pattern EXACTLY_COMPARED =
      Pattern.compile(
          "smallint|integer|bigint|boolean|date|uuid|bytea|text|numeric\\(.*\\)"
              + "|character varying(\\(\\d+\\))?|timestamp(\\(\\d\\))? with(out)? time zone");

  /** Moves a sequence to the furthest value in its column, but never back or out of its range. */
  private static final String ADVANCE =
      """
      SELECT setval(seqrelid, furthest::bigint) FROM (
        SELECT seqrelid, seqincrement > 0 AS rising, CASE WHEN seqincrement > 0
          THEN (SELECT max(%2$s) FROM %1$s WHERE %2$s BETWEEN seqmin AND seqmax)
          ELSE (SELECT min(%2$s) FROM %1$s WHERE %2$s BETWEEN seqmin AND seqmax) END AS furthest,
          coalesce(pg_sequence_last_value(seqrelid), nextval(seqrelid)) AS latest
        FROM pg_sequence WHERE seqrelid = %3$s) counter
      WHERE CASE WHEN rising THEN furthest > latest ELSE furthest < latest END""";

  /** CREATE INDEX CONCURRENTLY needs none either, but would wait for the run's own lease. */
  private static final Pattern NEEDS_NO_TRANSACTION =
      Pattern.compile("(?is)(\\s|--[^\\n]*|/\\*.*?\\*/)*+vacuum\\b");

  @Override
  public List<String> createStaging(Load staging) {
    return List.of(
        "CREATE %s TABLE %s (%s) WITH (autovacuum_enabled = false)"
            .formatted(
                PostgresTransactions.SESSION_SCHEMA.equals(staging.table().schema())
                    ? "TEMPORARY"
                    : "UNLOGGED",
                syntax.quote(staging.table()),
                staging.fields().stream()
                    .map(field -> syntax.quote(field.name()) + " " + field.column().declaration())
                    .collect(Collectors.joining(", "))));
  }

  @Override
  public String insert(Load load, String query) {
    return "INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE %s"
        .formatted(syntax.quote(load.table()), names(load.fields()), query);
  }

  @Override
  public String update(Load load, String query) {
    return "UPDATE %s t SET %s FROM (%s) s WHERE %s"
        .formatted(
            syntax.quote(load.table()),
            each(load.values(), "%1$s = s.%1$s", ", "),
            query,
            keysMatch(load));
  }

  @Override
  public String delete(Load load, String query) {
    return "DELETE FROM %s t USING (%s) s WHERE %s"
        .formatted(
            syntax.quote(load.table()),
            query,
            load.key().stream()
                .map(field -> match(field) + "::" + field.column().column().typeName())
                .collect(Collectors.joining(" AND ")));
  }

  /** Many types have no equality, or one that overlooks a difference, as of 1.0 and 1.00. */
  @Override
  public String differs(Load.Field field) {
    String format =
        EXACTLY_COMPARED.matcher(field.column().declaration()).matches()
            ? "t.%1$s IS DISTINCT FROM s.%1$s"
            : "NOT record_image_eq(ROW(t.%1$s::%2$s), ROW(s.%1$s))";
    return format.formatted(syntax.quote(field.name()), field.column().column().typeName());
  }

  @Override
  public Optional<String> rowDigest(List<Load.Field> fields) {
    return Optional.of("md5(ROW(" + names(fields) + ")::text)");
  }

  /** With no statistics, the planner takes the rows of a run for a handful. */
  @Override
  public Optional<String> prepareToMatch(Load staging, List<Load.Field> key) {
    List<Load.Field> fields = staging.fields();
    return Optional.of(
        "ANALYZE %s (%s, %s)"
            .formatted(
                syntax.quote(staging.table()),
                names(key),
                syntax.quote(fields.get(fields.size() - 2).name())));
  }

  @Override
  public String keysMatch(Load load) {
    return load.key().stream().map(this::match).collect(Collectors.joining(" AND "));
  }

  /** A domain over an enum has no operators until it is cast to that enum. */
  private String match(Load.Field field) {
    return "t.%1$s::%2$s = s.%1$s"
        .formatted(syntax.quote(field.name()), field.column().column().typeName());
  }

  @Override
  public List<String> upsert(Load load, String query) {
    return List.of(insert(load, query) + onConflict(load));
  }

  @Override
  public String upsertRow(Load load, Target target) {
    return insertRow(load) + onConflict(load);
  }

  private String onConflict(Load load) {
    return " ON CONFLICT ("
        + names(load.key())
        + (load.values().isEmpty()
            ? ") DO NOTHING"
            : ") DO UPDATE SET " + each(load.values(), "%1$s = EXCLUDED.%1$s", ", "));
  }

  @Override
  public Optional<String> checkConstraintsAtOnce() {
    return Optional.of("SET CONSTRAINTS ALL IMMEDIATE");
  }

  /** The lock keeps two loads that end together from moving a sequence back. */
  @Override
  public List<String> afterInserts(Load load) {
    String table = syntax.quote(load.table());
    List<String> statements = new ArrayList<>();
    for (Load.Field field : load.fields()) {
      if (field.column().fill() == TargetColumn.Fill.IDENTITY) {
        String sequence =
            "pg_get_serial_sequence(%s, %s)::regclass::oid"
                .formatted(syntax.literal(table), syntax.literal(field.name()));
        statements.add(
            "SELECT pg_advisory_xact_lock('pg_sequence'::regclass::int, " + sequence + "::int)");
        statements.add(ADVANCE.formatted(table, syntax.quote(field.name()), sequence));
      }
    }
    return statements;
  }

  /** A database's default collation is always deterministic, and a declaration names any other. */
  @Override
  public Optional<String> exactKey(Load.Field field) {
    String type = field.column().declaration();
    return type.contains("citext") || type.contains(" COLLATE ")
        ? Optional.of("(" + syntax.quote(field.name()) + "::text COLLATE \"C\")")
        : Optional.empty();
  }

  /** The server refuses a command that would end the transaction within a DO block. */
  @Override
  public Optional<String> withinTransaction(String statement) {
    return NEEDS_NO_TRANSACTION.matcher(statement).lookingAt()
        ? Optional.empty()
        : Optional.of(
            "DO " + syntax.literal("BEGIN EXECUTE " + syntax.literal(statement) + "; END"));
  }
}
