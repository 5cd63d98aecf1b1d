package io.ladle.dialect.oracle.internal;

import static java.util.stream.Collectors.joining;

import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.LoadSql;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.Target;
import java.sql.Types;
import java.util.Optional;

/** Where Oracle's SQL for loading differs from the standard's. */
record OracleLoadSql(SqlSyntax syntax) implements LoadSql {
  /** Without PURGE, the table would keep its space in the recycle bin. */
  @Override
  public String dropTable(TableName table) {
    return "DROP TABLE " + syntax.quote(table) + " PURGE";
  }

  @Override
  public String updateRow(Load load) {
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
    String row =
        load.fields().stream()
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
    return "MERGE INTO %s t USING (%s) s ON (%s)%s WHEN NOT MATCHED THEN INSERT (%s) VALUES (%s)"
        .formatted(
            syntax.quote(load.table()),
            row,
            match,
            update,
            names(load.fields()),
            each(load.fields(), "s.%s", ", "));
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
