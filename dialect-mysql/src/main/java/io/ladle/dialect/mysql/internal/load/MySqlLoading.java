package io.ladle.dialect.mysql.internal.load;

import io.ladle.api.data.Column;
import io.ladle.api.dialect.BulkLoader;
import io.ladle.api.dialect.ColumnBinding;
import io.ladle.api.dialect.LoadSql;
import io.ladle.api.dialect.Loading;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.Target;
import io.ladle.api.dialect.TargetColumn;
import io.ladle.dialect.mysql.internal.sql.SessionSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The write side of MySQL and MariaDB. */
public final class MySqlLoading implements Loading {
  /**
   * Faults of a row whose SQLSTATE does not say so: a value cut short, a wrong character or number,
   * no partition for it, a trigger's signal, a wrong SRID, a CHECK, and a wrong vector.
   */
  private static final Set<Integer> ROW_FAULTS =
      Set.of(1265, 1300, 1366, 1526, 1644, 3643, 3819, 3854, 3988, 6136);

  /** The most that both servers take, in seconds: a year. */
  private static final int FOREVER = 31_536_000;

  @Override
  public void prepareToLoad(Connection connection) throws SQLException {
    Loading.super.prepareToLoad(connection);
    SessionSettings.allowBackslashEscapes(connection);
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "SET SESSION explicit_defaults_for_timestamp = 1, lock_wait_timeout = "
              + FOREVER
              + ", innodb_lock_wait_timeout = "
              + FOREVER);
    }
  }

  @Override
  public Target describe(Connection connection, Table table) throws SQLException {
    return Targets.describe(connection, table.name());
  }

  @Override
  public Optional<ColumnBinding> bind(TargetColumn column, Optional<Column> input) {
    return Bindings.of(column, input);
  }

  @Override
  public String typeFor(Connection connection, Column column, List<Column> table, boolean inKey)
      throws SQLException {
    boolean mariaDb = connection.getMetaData().getDatabaseProductVersion().contains("MariaDB");
    return new NewColumnTypes(mariaDb, table).of(column, inKey);
  }

  @Override
  public LoadSql sql() {
    return new MySqlLoadSql();
  }

  @Override
  public Optional<BulkLoader> bulkLoader() {
    return Optional.of(new LoadData());
  }

  @Override
  public boolean isRowFault(SQLException error) {
    return ROW_FAULTS.contains(error.getErrorCode()) || Loading.super.isRowFault(error);
  }
}
