package io.ladle.internal.jdbc.sink;

import io.ladle.api.LadleException;
import io.ladle.api.data.Column;
import io.ladle.api.dialect.Definitions;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.LoadSql;
import io.ladle.api.dialect.Loading;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.Transactions;
import io.ladle.api.dialect.UnavailableException;
import io.ladle.internal.jdbc.JdbcDatabase;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A connection that is set up for loading, with auto-commit off. Whoever opened it closes it.
 *
 * @param sessionSchema where staging tables lie, if they are this connection's alone
 */
record Link(
    Dialect dialect, Loading loading, Connection connection, Optional<String> sessionSchema) {
  private static final int PING_SECONDS = 30;

  static Link of(JdbcDatabase database, Connection connection) throws SQLException {
    Loading loading = database.dialect().loading().orElseThrow();
    loading.prepareToLoad(connection);
    connection.setAutoCommit(false);
    return new Link(database.dialect(), loading, connection, Optional.empty());
  }

  Link stagingInSession() throws SQLException {
    Optional<String> schema = transactions().orElseThrow().sessionSchema(connection);
    return new Link(dialect, loading, connection, schema);
  }

  Optional<Transactions> transactions() throws SQLException {
    return loading.transactions(connection);
  }

  boolean hasSavepoints() throws SQLException {
    return connection.getMetaData().supportsSavepoints();
  }

  LoadSql sql() {
    return loading.sql();
  }

  String quote(TableName table) {
    return dialect.syntax().quote(table);
  }

  String quote(String name) {
    return dialect.syntax().quote(name);
  }

  Optional<Table> find(TableName table) throws SQLException {
    return dialect.catalog().find(connection, table);
  }

  /** The name with its schema, which for an absent table is where it would be made. */
  TableName resolve(TableName name) throws SQLException {
    Optional<Table> table = find(name);
    if (table.isPresent() || name.schema() != null) {
      return table.map(Table::name).orElse(name);
    }
    String schema = connection.getSchema();
    return new TableName(schema == null ? connection.getCatalog() : schema, name.name());
  }

  /** The name of a table that Ladle keeps for loading a target. */
  TableName ownTable(TableName target, String name) throws SQLException {
    return new TableName(loading.stagingSchema(connection, target), dialect.syntax().fold(name));
  }

  /** Runs a statement, and gives the number of rows that it changed. */
  long execute(String sql) throws SQLException {
    return execute(sql, 0);
  }

  /** Runs a statement that is given up after some seconds, unless they are 0. */
  long execute(String sql, int seconds) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      if (seconds > 0) {
        statement.setQueryTimeout(seconds);
      }
      statement.setEscapeProcessing(false);
      statement.execute(sql);
      try {
        return statement.getLargeUpdateCount();
      } catch (UnsupportedOperationException | SQLFeatureNotSupportedException olderDriver) {
        return statement.getUpdateCount();
      }
    }
  }

  void executeAll(List<String> statements) throws SQLException {
    for (String sql : statements) {
      execute(sql);
    }
  }

  /** The first row of a query for numbers, in which NULL is 0. */
  long[] numbers(String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      long[] numbers = new long[row.getMetaData().getColumnCount()];
      if (row.next()) {
        for (int i = 0; i < numbers.length; i++) {
          numbers[i] = row.getLong(i + 1);
        }
      }
      return numbers;
    }
  }

  /** Some quoted names, with commas between them. */
  String quote(List<String> names) {
    return names.stream().map(this::quote).collect(Collectors.joining(", "));
  }

  /** Whether tables can be made and altered within a transaction. */
  boolean definesInTransactions() throws SQLException {
    return !connection.getMetaData().dataDefinitionCausesTransactionCommit();
  }

  /** The SQL for a new table's columns, and then for its primary key if it has one. */
  List<String> definitions(Collection<Definitions.Declared> columns, List<String> key) {
    List<String> definitions = new ArrayList<>();
    for (Definitions.Declared declared : columns) {
      Column column = declared.column();
      definitions.add(
          quote(column.name())
              + " "
              + declared.declaration()
              + (column.nullable() ? "" : " NOT NULL"));
    }
    if (!key.isEmpty()) {
      definitions.add("PRIMARY KEY (" + quote(key) + ")");
    }
    return definitions;
  }

  /** Makes a table unless it is there, though another run may be making it too. */
  void createIfAbsent(TableName table, List<String> definitions) throws SQLException {
    try {
      if (find(table).isEmpty()) {
        connection.commit();
        execute(sql().createTable(table, definitions));
      }
      connection.commit();
    } catch (SQLException e) {
      if (!recover() || find(table).isEmpty()) {
        throw e;
      }
    }
  }

  /** Makes one of Ladle's own tables, whose first columns are its key and which holds no NULL. */
  void createOwnIfAbsent(TableName table, List<Column> columns, int keyColumns)
      throws SQLException {
    Optional<String> creation = ownCreation(table, columns, keyColumns);
    if (creation.isPresent()) {
      requireNoReplicator(table, List.of(creation.get()), "");
      createIfAbsent(table, ownDefinitions(columns, keyColumns));
    }
    connection.commit();
  }

  /**
   * Refuses to make or alter tables whose rows would go to replicas that know nothing of it.
   *
   * @param table one in the schema of those tables
   * @param otherwise the end of the message, for another way on
   */
  void requireNoReplicator(TableName table, List<String> statements, String otherwise)
      throws SQLException {
    Optional<String> replicator =
        statements.isEmpty() ? Optional.empty() : loading.replicator(connection, table);
    if (replicator.isPresent()) {
      throw new LadleException(
          "%s sends the rows of every table in %s, and a subscriber that lacks a table or a column halts. Run this on each subscriber and then here%s:\n%s;"
              .formatted(
                  replicator.get(), table.schema(), otherwise, String.join(";\n", statements)));
    }
  }

  /** The statement that makes one of Ladle's own tables, if it is absent. */
  Optional<String> ownCreation(TableName table, List<Column> columns, int keyColumns)
      throws SQLException {
    return find(table).isPresent()
        ? Optional.empty()
        : Optional.of(sql().createTable(table, ownDefinitions(columns, keyColumns)));
  }

  private List<String> ownDefinitions(List<Column> columns, int keyColumns) throws SQLException {
    List<String> definitions = new ArrayList<>();
    for (Column column : columns) {
      definitions.add(
          column.name() + " " + ownType(column, definitions.size() < keyColumns) + " NOT NULL");
    }
    List<String> key = columns.subList(0, keyColumns).stream().map(Column::name).toList();
    definitions.add("PRIMARY KEY (" + String.join(", ", key) + ")");
    return definitions;
  }

  /** The type for one of Ladle's own columns, which every database has. */
  String ownType(Column column, boolean inKey) throws SQLException {
    try {
      return loading.typeFor(connection, column, List.of(column), inKey);
    } catch (UnavailableException e) {
      throw new IllegalStateException("the dialect has no type for " + column.type(), e);
    }
  }

  /** Rolls back after an error, and tells whether the connection is still of use. */
  boolean recover() {
    try {
      connection.rollback();
      return isAlive();
    } catch (SQLException lost) {
      return false;
    }
  }

  boolean isAlive() throws SQLException {
    return connection.isValid(PING_SECONDS);
  }

  /** The server's own error, which a failed batch wraps in a copy of its statement. */
  static SQLException unwrap(SQLException error) {
    SQLException next = error.getNextException();
    return error instanceof BatchUpdateException && next != null ? next : error;
  }
}
