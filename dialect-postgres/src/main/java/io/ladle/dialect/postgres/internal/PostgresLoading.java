package io.ladle.dialect.postgres.internal;

import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import io.ladle.api.dialect.BulkLoader;
import io.ladle.api.dialect.ColumnBinding;
import io.ladle.api.dialect.ColumnBindings;
import io.ladle.api.dialect.Lineage;
import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.LoadSql;
import io.ladle.api.dialect.Loading;
import io.ladle.api.dialect.Renaming;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.Target;
import io.ladle.api.dialect.TargetColumn;
import io.ladle.api.dialect.Transactions;
import io.ladle.api.dialect.ValueCheck;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Loads PostgreSQL. A bound value is text of no type, which the server reads as its column's. */
final class PostgresLoading implements Loading {
  private final SqlSyntax syntax;

  PostgresLoading(SqlSyntax syntax) {
    this.syntax = syntax;
  }

  @Override
  public void prepareToLoad(Connection connection) throws SQLException {
    Loading.super.prepareToLoad(connection);
    // In the default 4 MB, sorting the staged rows of an upsert takes several passes over them.
    Sql.execute(
        connection,
        "SET lock_timeout = 0; SELECT set_config('work_mem', '64MB', false)"
            + " WHERE pg_size_bytes(current_setting('work_mem')) < 64 * 1024 * 1024");
  }

  @Override
  public Target describe(Connection connection, Table table) throws SQLException {
    return new PostgresTargets(syntax).describe(connection, table);
  }

  @Override
  public Optional<ColumnBinding> bind(TargetColumn target, Optional<Column> input) {
    SqlColumn column = target.column();
    DataType closest = PostgresTypes.closest(column).orElse(DataType.STRING);
    DataType type = input.map(from -> widened(column, closest, from)).orElse(closest);
    if (type.kind() == DataType.Kind.BINARY) {
      return Optional.of(ColumnBindings.standard(type));
    }
    TextForm form = TextForm.of(type);
    int step = -TypeName.parse(column.typeName()).scale();
    boolean rounds = step > 0 && type.kind() != DataType.Kind.STRING && !type.isJson();
    UnaryOperator<String> units = IntervalUnits.of(column.typeName());
    UnaryOperator<String> arrays = ArrayText.of(column.typeName(), type);
    ColumnBinding binding =
        ColumnBinding.of(
            type,
            Types.OTHER,
            (statement, parameter, from, row) -> {
              String text = units.apply(arrays.apply(form.print(from, row)));
              if (rounds && !text.matches("NaN|0|.*0{" + step + "}")) {
                throw new ValueException(text + " would be rounded in " + column.typeName());
              }
              statement.setObject(parameter, text, Types.OTHER);
            });
    // The text of money follows the server's locale, and that of numeric does not.
    return Optional.of(
        column.typeName().equals("money") && type.kind() != DataType.Kind.STRING
            ? binding.through("?::numeric::money")
            : binding);
  }

  /**
   * The type for an input that may hold values which the column can and the closest type cannot.
   */
  private static DataType widened(SqlColumn column, DataType closest, Column input) {
    DataType from = input.type();
    Optional<String> element = TypeName.elementOf(column.typeName());
    if (element.isPresent() && from.isJson()) {
      return from.kind() == DataType.Kind.LIST ? list(from, element.get()) : DataType.JSON;
    }
    boolean ownText =
        from.kind() == DataType.Kind.STRING
            && new Column.Origin(PostgresDialect.NAME, column.typeName()).equals(input.origin());
    if (ownText && closest.kind() != DataType.Kind.STRING) {
      return DataType.STRING;
    }
    boolean mayBeNan = from.kind() == DataType.Kind.NUMERIC || from.isDouble();
    if (mayBeNan && column.typeName().startsWith("numeric(")) {
      return closest.kind() == DataType.Kind.DECIMAL
          ? new DataType(DataType.Kind.NUMERIC, closest.precision(), closest.scale())
          : closest;
    }
    return closest;
  }

  /** With the array's own elements, so that the engine refuses what the server would round. */
  private static DataType list(DataType from, String element) {
    DataType own = PostgresTypes.element(element);
    Optional<DataType> leaf = PostgresColumnTypes.innermost(from);
    boolean mayBeNan =
        leaf.filter(it -> it.kind() == DataType.Kind.NUMERIC || it.isDouble()).isPresent();
    if (leaf.isEmpty() || element.matches("jsonb?")) {
      return from;
    }
    return from.mapLeaves(
        it -> mayBeNan && own.kind() == DataType.Kind.DECIMAL ? DataType.NUMERIC : own);
  }

  @Override
  public String typeFor(Connection connection, Column column, List<Column> table, boolean inKey)
      throws SQLException {
    NameLengths.require(connection, column.name());
    return PostgresColumnTypes.choose(connection, column, inKey);
  }

  @Override
  public boolean filtersRows(Connection connection, Table table) throws SQLException {
    return new LoadHazards(syntax, connection).filtersRows(table);
  }

  @Override
  public List<TableName> indirectChildren(Connection connection, Table table) throws SQLException {
    return new LoadHazards(syntax, connection).indirectChildren(table);
  }

  @Override
  public Optional<String> obstacleToUpsert(Connection connection, Table table, List<String> key)
      throws SQLException {
    return new LoadHazards(syntax, connection).obstacleToUpsert(table, key);
  }

  @Override
  public Optional<String> replicator(Connection connection, TableName newTable)
      throws SQLException {
    return new LoadHazards(syntax, connection).publication(newTable);
  }

  @Override
  public List<String> fixedCounters(Connection connection, TableName table) throws SQLException {
    return new LoadHazards(syntax, connection).fixedCounters(table);
  }

  @Override
  public boolean defersChecks(Connection connection, Table table) throws SQLException {
    return new LoadHazards(syntax, connection).defersChecks(table);
  }

  @Override
  public Optional<Transactions> transactions(Connection connection) throws SQLException {
    return PostgresTransactions.of(syntax, connection);
  }

  @Override
  public Lineage lineage() {
    return new PostgresLineage(syntax);
  }

  @Override
  public Optional<Renaming> renaming() {
    return Optional.of(new PostgresRenaming(syntax));
  }

  @Override
  public LoadSql sql() {
    return new PostgresLoadSql(syntax);
  }

  @Override
  public Optional<BulkLoader> bulkLoader() {
    return Optional.of(new CopyLoader(sql()));
  }

  @Override
  public Optional<ValueCheck> valueCheck(Load load) {
    return ModifierCheck.of(syntax, load);
  }

  @Override
  public boolean isRowFault(SQLException error) {
    String state = Objects.requireNonNullElse(error.getSQLState(), "");
    // A trigger's RAISE, a view's CHECK OPTION, and a value too large for an index.
    if (Loading.super.isRowFault(error)
        || state.startsWith("P0")
        || state.equals("44000")
        || state.equals("54000")) {
      return true;
    }
    SQLException first = Objects.requireNonNullElse(error.getNextException(), error);
    ServerErrorMessage message =
        first instanceof PSQLException server ? server.getServerErrorMessage() : null;
    if (message == null) {
      return false;
    }
    // A policy's refusal has the state of a missing grant, and a bad tsvector that of bad SQL.
    return "ExecWithCheckOptions".equals(message.getRoutine())
        || (state.equals("42601") && String.valueOf(message.getFile()).startsWith("ts"));
  }

  /** With no clause, the column would get the type's own collation. */
  @Override
  public String retype(Connection connection, TableName table, TargetColumn column, String type)
      throws SQLException {
    String collation = column.declaration().substring(column.column().typeName().length());
    return Loading.super.retype(connection, table, column, type + collation);
  }
}
