package io.ladle.dialect.h2;

import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.dialect.ColumnBinding;
import io.ladle.api.dialect.ColumnBindings;
import io.ladle.api.dialect.Lineage;
import io.ladle.api.dialect.LoadSql;
import io.ladle.api.dialect.Loading;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.Target;
import io.ladle.api.dialect.TargetColumn;
import io.ladle.api.dialect.TypeMapping;
import io.ladle.api.option.Options;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.h2.api.ErrorCode;
import org.h2.engine.Constants;

/** How H2's tables are described, made and written. */
final class H2Loading implements Loading {
  private static final String COLUMNS =
      """
      SELECT COLUMN_NAME, DATA_TYPE_SQL(TABLE_SCHEMA, TABLE_NAME, 'TABLE', DTD_IDENTIFIER),
        CASE WHEN IS_GENERATED = 'ALWAYS' THEN 'GENERATED'
          WHEN IS_IDENTITY = 'YES' THEN 'IDENTITY'
          WHEN COLUMN_DEFAULT IS NOT NULL OR DOMAIN_NAME IS NOT NULL OR EXISTS (
            SELECT 1 FROM INFORMATION_SCHEMA.TRIGGERS
            WHERE EVENT_OBJECT_SCHEMA = ?1 AND EVENT_OBJECT_TABLE = ?2) THEN 'DEFAULT'
          ELSE 'NONE' END,
        IDENTITY_GENERATION IS DISTINCT FROM 'ALWAYS'
      FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = ?1 AND TABLE_NAME = ?2
      """;

  private final SqlSyntax syntax;
  private final TypeMapping types;

  H2Loading(SqlSyntax syntax, TypeMapping types) {
    this.syntax = syntax;
    this.types = types;
  }

  @Override
  public void prepareToLoad(Connection connection) throws SQLException {
    Loading.super.prepareToLoad(connection);
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET LOCK_TIMEOUT " + Integer.MAX_VALUE);
    }
  }

  @Override
  public Target describe(Connection connection, Table table) throws SQLException {
    TableName name = table.name();
    List<SqlColumn> columns = new H2Catalog().describe(connection, syntax.quote(name));
    Map<String, Function<SqlColumn, TargetColumn>> details = new HashMap<>();
    try (PreparedStatement query = connection.prepareStatement(COLUMNS)) {
      query.setString(1, name.schema());
      query.setString(2, name.name());
      try (ResultSet row = query.executeQuery()) {
        while (row.next()) {
          String declaration = row.getString(2);
          TargetColumn.Fill fill = TargetColumn.Fill.valueOf(row.getString(3));
          boolean updatable = row.getBoolean(4);
          details.put(
              row.getString(1), column -> new TargetColumn(column, declaration, fill, updatable));
        }
      }
    }
    return new Target(
        columns.stream()
            .map(column -> Objects.requireNonNull(details.get(column.name())).apply(column))
            .toList(),
        uniqueKeys(connection, name),
        true);
  }

  private static List<List<String>> uniqueKeys(Connection connection, TableName table)
      throws SQLException {
    Map<String, List<String>> indexes = new LinkedHashMap<>();
    try (ResultSet row =
        connection.getMetaData().getIndexInfo(null, table.schema(), table.name(), true, true)) {
      while (row.next()) {
        indexes
            .computeIfAbsent(row.getString("INDEX_NAME"), index -> new ArrayList<>())
            .add(row.getString("COLUMN_NAME"));
      }
    }
    return List.copyOf(indexes.values());
  }

  /** A column takes the type in which it is read. H2 cannot make an array of that JSON again. */
  @Override
  public Optional<ColumnBinding> bind(TargetColumn target, Optional<Column> input) {
    SqlColumn column = target.column();
    return types
        .map(column, Options.of(Map.of()))
        .filter(mapping -> column.jdbcType() != Types.ARRAY)
        .map(
            mapping -> {
              DataType type = mapping.type();
              if (type.kind() == DataType.Kind.JSON) {
                return ColumnBindings.standard(type).through("CAST(? AS VARCHAR) FORMAT JSON");
              }
              // As text, since a DECFLOAT may be NaN or infinite.
              return column.typeName().equals("DECFLOAT")
                  ? ColumnBinding.of(
                      type, Types.VARCHAR, ColumnBindings.standard(DataType.STRING).binder())
                  : ColumnBindings.standard(type);
            });
  }

  @Override
  public String typeFor(Connection connection, Column column, List<Column> table, boolean inKey) {
    DataType type = column.type();
    int size = type.precision();
    String length = size == 0 || size > Constants.MAX_STRING_LENGTH ? "" : "(" + size + ")";
    return switch (type.kind()) {
      case BOOLEAN -> "BOOLEAN";
      case INT8 -> "TINYINT";
      case INT16 -> "SMALLINT";
      case INT32 -> "INTEGER";
      case INT64 -> "BIGINT";
      case FLOAT32 -> "REAL";
      case FLOAT64 -> "DOUBLE PRECISION";
      case DECIMAL, NUMERIC ->
          size == 0 ? "DECFLOAT" : "NUMERIC(%s, %s)".formatted(size, type.scale());
      case STRING, BITS -> "CHARACTER VARYING" + length;
      case BINARY -> "BINARY VARYING" + length;
      case DATE -> "DATE";
      case TIME -> "TIME(" + type.scale() + ")";
      case DURATION -> "CHARACTER VARYING";
      case TIMESTAMP -> "TIMESTAMP(" + type.scale() + ")";
      case INSTANT -> "TIMESTAMP(" + type.scale() + ") WITH TIME ZONE";
      case UUID -> "UUID";
      case JSON, LIST, MAP, STRUCT -> "JSON";
    };
  }

  @Override
  public Lineage lineage() {
    return new H2Lineage();
  }

  @Override
  public LoadSql sql() {
    return new H2LoadSql(syntax);
  }

  @Override
  public boolean isRowFault(SQLException error) {
    return error.getErrorCode() == ErrorCode.ERROR_EXECUTING_TRIGGER_3
        || Loading.super.isRowFault(error);
  }
}
