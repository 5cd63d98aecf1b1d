package io.ladle.dialect.generic;

import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.dialect.ColumnBinding;
import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.LoadSql;
import io.ladle.api.dialect.Loading;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.Target;
import io.ladle.api.dialect.TargetColumn;
import io.ladle.api.dialect.UnavailableException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** How tables are described, made and written with the driver's metadata and plain SQL. */
record GenericLoading(SqlSyntax syntax, SqlTraits traits) implements Loading {
  /** The length of a time, a timestamp and an instant that have no fraction of a second. */
  private static final Set<Integer> WHOLE_SECONDS = Set.of(8, 19, 25);

  /** The strictest level keeps two overwrites from both landing their rows. */
  @Override
  public void prepareToLoad(Connection connection) throws SQLException {
    if (connection.getAutoCommit()) {
      GenericConnector.isolate(connection);
    }
  }

  @Override
  public boolean canRecordRuns() {
    return false;
  }

  @Override
  public Target describe(Connection connection, Table table) throws SQLException {
    TableName name = table.name();
    Map<String, TargetColumn.Fill> fills = fills(connection, name);
    List<TargetColumn> columns = new ArrayList<>();
    for (SqlColumn column : new GenericCatalog(syntax).describe(connection, syntax.quote(name))) {
      columns.add(
          new TargetColumn(
              withDigitsKept(connection, column),
              column.typeName(),
              fills.getOrDefault(column.name(), TargetColumn.Fill.DEFAULT)));
    }
    return new Target(
        columns, uniqueKeys(connection, name), connection.getMetaData().supportsTransactions());
  }

  /** A scale of 0 may mean that the driver does not say. */
  private SqlColumn withDigitsKept(Connection connection, SqlColumn column) {
    Optional<DataType> time = GenericTypes.typeOf(column).filter(DataType::hasTicks);
    boolean strict =
        Set.of(ColumnStorage.TIME, ColumnStorage.TIMESTAMP, ColumnStorage.INSTANT)
            .contains(ColumnStorage.of(column));
    if (!strict || column.scale() > 0 || isWhole(connection, column, time.orElseThrow())) {
      return column;
    }
    int kept = new TimeProbe(connection, traits).digitsKept(column.typeName(), time.get().kind());
    return new SqlColumn(
        column.name(),
        column.typeName(),
        column.jdbcType(),
        column.precision(),
        Math.max(0, kept),
        column.nullable());
  }

  /** Where a type can be given its digits, its bare name says nothing of this column's. */
  private boolean isWhole(Connection connection, SqlColumn column, DataType type) {
    TimeProbe probe = new TimeProbe(connection, traits);
    String name = column.typeName();
    return (WHOLE_SECONDS.contains(column.precision()) || probe.tellsDigits(name, type.kind()))
        && probe.digitsKept(TimeProbe.withDigits(name, 0), type.kind()) == 0;
  }

  /** Whether an insert can leave a column out is for the database to say, unless it computes it. */
  private static Map<String, TargetColumn.Fill> fills(Connection connection, TableName table)
      throws SQLException {
    DatabaseMetaData about = connection.getMetaData();
    GenericCatalog.Place place = GenericCatalog.Place.of(connection, table);
    Map<String, TargetColumn.Fill> fills = new HashMap<>();
    try (ResultSet rows =
        about.getColumns(
            place.catalog(), place.schema(), GenericCatalog.pattern(about, table.name()), "%")) {
      // The last two came with JDBC 4.0 and 4.1.
      boolean tells = rows.getMetaData().getColumnCount() >= 24;
      while (tells && rows.next()) {
        if (!table.name().equals(rows.getString("TABLE_NAME"))) {
          continue;
        }
        String column = rows.getString("COLUMN_NAME");
        if ("YES".equals(rows.getString("IS_AUTOINCREMENT"))) {
          fills.put(column, TargetColumn.Fill.IDENTITY);
        } else if ("YES".equals(rows.getString("IS_GENERATEDCOLUMN"))) {
          fills.put(column, TargetColumn.Fill.GENERATED);
        }
      }
    }
    return fills;
  }

  private static List<List<String>> uniqueKeys(Connection connection, TableName table)
      throws SQLException {
    GenericCatalog.Place place = GenericCatalog.Place.of(connection, table);
    Map<String, List<String>> indexes = new LinkedHashMap<>();
    try (ResultSet rows =
        connection
            .getMetaData()
            .getIndexInfo(place.catalog(), place.schema(), table.name(), true, true)) {
      while (rows.next()) {
        boolean unique = !rows.getBoolean("NON_UNIQUE");
        String index = rows.getString("INDEX_NAME");
        String column = Objects.requireNonNullElse(rows.getString("COLUMN_NAME"), "");
        if (unique && index != null && rows.getString("FILTER_CONDITION") == null) {
          indexes.computeIfAbsent(index, any -> new ArrayList<>()).add(column);
        }
      }
    } catch (SQLFeatureNotSupportedException unindexed) {
      return List.of();
    }
    return List.copyOf(indexes.values());
  }

  @Override
  public Optional<ColumnBinding> bind(TargetColumn column, Optional<Column> input) {
    return CheckedBindings.of(column.column(), input.map(Column::type), traits);
  }

  @Override
  public String typeFor(Connection connection, Column column, List<Column> table, boolean inKey)
      throws SQLException, UnavailableException {
    return new NewTypes(connection, traits).typeFor(column.type(), inKey);
  }

  @Override
  public boolean movesCounters() {
    return false;
  }

  @Override
  public LoadSql sql() {
    return new LoadSql() {
      @Override
      public SqlSyntax syntax() {
        return syntax;
      }

      @Override
      public String upsertRow(Load load, Target target) throws UnavailableException {
        throw new UnavailableException("databases share no statement for that");
      }
    };
  }
}
