package io.ladle.dialect.h2;

import io.ladle.api.data.DataType;
import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.LoadSql;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.Target;
import io.ladle.api.dialect.TargetColumn;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** Standard SQL, but for identity columns and the upsert of one row. */
record H2LoadSql(SqlSyntax syntax) implements LoadSql {
  @Override
  public String insert(Load load, String query) {
    return "INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE %s"
        .formatted(syntax.quote(load.table()), names(load.fields()), query);
  }

  @Override
  public List<String> upsert(Load load, String query) {
    return List.of(upsertFrom(load, query));
  }

  @Override
  public String upsertRow(Load load, Target target) {
    return upsertFrom(
        load,
        load.fields().stream()
            .map(
                field ->
                    "CAST(%s AS %s) AS %s"
                        .formatted(
                            field.binding().parameter(), uncut(field), syntax.quote(field.name())))
            .collect(Collectors.joining(", ", "SELECT ", "")));
  }

  /** A type to which a cast loses nothing: one to a shorter string would cut it silently. */
  private static String uncut(Load.Field field) {
    return switch (field.binding().type().kind()) {
      case STRING -> "CHARACTER VARYING";
      case BINARY -> "BINARY VARYING";
      default -> field.column().declaration();
    };
  }

  private String upsertFrom(Load load, String query) {
    return "%s WHEN NOT MATCHED THEN INSERT (%s) OVERRIDING SYSTEM VALUE VALUES (%s)"
        .formatted(
            merge(load, query, false), names(load.fields()), each(load.fields(), "s.%s", ", "));
  }

  /** Unlike H2's other DDL, restarting an identity does not commit. */
  @Override
  public List<String> afterInserts(Load load) {
    return load.fields().stream()
        .filter(field -> field.column().fill() == TargetColumn.Fill.IDENTITY)
        .map(
            field ->
                """
                ALTER TABLE %1$s ALTER COLUMN %2$s RESTART WITH (
                  SELECT CASE WHEN IDENTITY_INCREMENT < 0 THEN IDENTITY_BASE ELSE GREATEST(IDENTITY_BASE,
                    LEAST(IDENTITY_MAXIMUM - 1, COALESCE((SELECT MAX(%2$s) FROM %1$s), IDENTITY_BASE - 1)) + 1) END
                  FROM INFORMATION_SCHEMA.COLUMNS
                  WHERE TABLE_SCHEMA = %3$s AND TABLE_NAME = %4$s AND COLUMN_NAME = %5$s)
                """
                    .formatted(
                        syntax.quote(load.table()),
                        syntax.quote(field.name()),
                        syntax.literal(Objects.requireNonNull(load.table().schema())),
                        syntax.literal(load.table().name()),
                        syntax.literal(field.name())))
        .toList();
  }

  @Override
  public String differs(Load.Field field) {
    String format =
        field.binding().type().kind() == DataType.Kind.STRING
            ? "STRINGTOUTF8(t.%1$s) IS DISTINCT FROM STRINGTOUTF8(s.%1$s)"
            : "t.%1$s IS DISTINCT FROM s.%1$s";
    return each(List.of(field), format, "");
  }

  @Override
  public Optional<String> exactKey(Load.Field field) {
    return field.binding().type().kind() == DataType.Kind.STRING
            && field.column().declaration().contains("IGNORECASE")
        ? Optional.of("STRINGTOUTF8(" + syntax.quote(field.name()) + ")")
        : Optional.empty();
  }
}
