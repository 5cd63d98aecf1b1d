package io.ladle.dialect.oracle.internal;

import static java.util.stream.Collectors.joining;

import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.TableFitting;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.TargetColumn;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The DDL that follows from a load's values. It would commit, so it comes before the load's own.
 */
record OracleFitting(OracleSyntax syntax) implements TableFitting {
  /** An empty CLOB is a value, which a VARCHAR2 would turn into NULL. */
  private static final String MISFITS =
      "COUNT(CASE WHEN DBMS_LOB.GETLENGTH(%s) NOT BETWEEN 1 AND "
          + OracleColumnTypes.SURE_CHARACTERS
          + " THEN 1 END)";

  /** A CLOB cannot be compared, sorted or indexed, so short texts get a VARCHAR2. */
  @Override
  public Map<String, String> narrowerTypes(
      Connection connection, Load load, Schema input, TableName rows) throws SQLException {
    List<String> texts =
        input.columns().stream()
            .filter(column -> column.type().kind() == DataType.Kind.STRING)
            .filter(column -> !OracleColumnTypes.ownType(column).equals("CLOB"))
            .map(Column::name)
            .toList();
    List<String> clobs =
        load.fields().stream()
            .filter(field -> OracleType.of(field.column().column()) == OracleType.CLOB)
            .map(Load.Field::name)
            .filter(texts::contains)
            .toList();
    if (clobs.isEmpty()) {
      return Map.of();
    }
    String query =
        clobs.stream()
            .map(name -> MISFITS.formatted(syntax.quote(name)))
            .collect(joining(", ", "SELECT COUNT(*), ", " FROM " + syntax.quote(rows)));
    return Sql.rows(
            connection,
            query,
            counts -> {
              Map<String, String> types = new HashMap<>();
              // With no rows, nothing is known of the values.
              for (int i = 0; i < clobs.size() && counts.getLong(1) > 0; i++) {
                if (counts.getLong(i + 2) == 0) {
                  types.put(clobs.get(i), "VARCHAR2(4000 CHAR)");
                }
              }
              return types;
            })
        .get(0);
  }

  @Override
  public void moveCounters(Connection connection, Load load, TableName rows) throws SQLException {
    if (load.fields().stream()
        .anyMatch(field -> field.column().fill() == TargetColumn.Fill.IDENTITY)) {
      Optional<IdentityCounter> counter = IdentityCounter.find(connection, load.table());
      if (counter.isPresent()) {
        counter.get().movePast(connection, syntax, rows);
      }
    }
  }
}
