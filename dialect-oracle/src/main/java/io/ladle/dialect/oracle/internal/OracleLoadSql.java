package io.ladle.dialect.oracle.internal;

import static java.util.stream.Collectors.joining;

import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.LoadSql;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.Target;
import java.sql.Types;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Where Oracle's SQL for loading differs from the standard's. */
record OracleLoadSql(SqlSyntax syntax) implements LoadSql {
  /** Without PURGE, the table would keep its space in the recycle bin. */
  @Override
  public String dropTable(TableName table) {
    return "DROP TABLE " + syntax.quote(table) + " PURGE";
  }

  /** Large objects come last, or else a long text after one fails with ORA-24816. */
  @Override
  public List<Load.Field> parameters(Load load) {
    boolean inserts = load.key().isEmpty();
    return load.fields().stream()
        .sorted(Comparator.comparing(OracleLoadSql::isLarge))
        .map(
            field ->
                inserts
                    ? new Load.Field(field.column(), LobBindings.forInsert(field.binding()))
                    : field)
        .toList();
  }

  private static boolean isLarge(Load.Field field) {
    return OracleType.of(field.column().column()).isLarge();
  }

  @Override
  public String insertRow(Load load) {
    return LoadSql.super.insertRow(new Load(load.table(), false, parameters(load), List.of()));
  }

  /**
   * Large objects have no operators, and those that are no plain text or bytes count as changed.
   */
  @Override
  public String differs(Load.Field field) {
    String name = name(field);
    return switch (OracleType.of(field.column().column())) {
      case CLOB, NCLOB, BLOB ->
          "(DBMS_LOB.COMPARE(t.%1$s, s.%1$s) <> 0 OR (t.%1$s IS NULL AND s.%1$s IS NOT NULL) OR (t.%1$s IS NOT NULL AND s.%1$s IS NULL))"
              .formatted(name);
      case JSON, XMLTYPE, VECTOR -> "(t.%1$s IS NOT NULL OR s.%1$s IS NOT NULL)".formatted(name);
      default -> LoadSql.super.differs(field);
    };
  }

  /** Oracle joins by hashing, and samples a table that has no statistics. */
  @Override
  public Optional<String> prepareToMatch(Load staging, List<Load.Field> key) {
    return Optional.empty();
  }

  /** An UPDATE takes its key last, so a row with large objects is merged. */
  @Override
  public String updateRow(Load load) {
    if (load.fields().stream().anyMatch(OracleLoadSql::isLarge)) {
      return mergeRow(load);
    }
    return "UPDATE %s SET %s WHERE %s"
        .formatted(
            syntax.quote(load.table()),
            load.values().stream()
                .map(field -> name(field) + " = " + field.binding().parameter())
                .collect(joining(", ")),
            load.key().stream()
                .map(field -> name(field) + " = " + comparable(field, field.binding().parameter()))
                .collect(joining(" AND ")));
  }

  /** An array bind runs the statement once for each row, so a key may come twice in a batch. */
  @Override
  public String upsertRow(Load load, Target target) {
    return "%s WHEN NOT MATCHED THEN INSERT (%s) VALUES (%s)"
        .formatted(mergeRow(load), names(load.fields()), each(load.fields(), "s.%s", ", "));
  }

  private String mergeRow(Load load) {
    String row =
        parameters(load).stream()
            .map(field -> field.binding().parameter() + " " + name(field))
            .collect(joining(", ", "SELECT ", " FROM dual"));
    String match =
        load.key().stream()
            .map(field -> "t." + name(field) + " = " + comparable(field, "s." + name(field)))
            .collect(joining(" AND "));
    String update =
        load.values().isEmpty()
            ? ""
            : " WHEN MATCHED THEN UPDATE SET " + each(load.values(), "%1$s = s.%1$s", ", ");
    return "MERGE INTO %s t USING (%s) s ON (%s)%s"
        .formatted(syntax.quote(load.table()), row, match, update);
  }

  /** A bound string never equals a CHAR that was padded, but two CHARs compare without padding. */
  private static String comparable(Load.Field field, String value) {
    return switch (field.column().column().jdbcType()) {
      case Types.CHAR -> "CAST(" + value + " AS CHAR(2000))";
      case Types.NCHAR -> "CAST(" + value + " AS NCHAR(1000))";
      default -> value;
    };
  }

  private String name(Load.Field field) {
    return syntax.quote(field.name());
  }

  @Override
  public Optional<String> checkConstraintsAtOnce() {
    return Optional.of("SET CONSTRAINTS ALL IMMEDIATE");
  }
}
