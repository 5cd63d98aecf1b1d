package io.ladle.dialect.mysql.internal.load;

import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.BulkLoader;
import io.ladle.api.dialect.ColumnBinding;
import io.ladle.api.dialect.Lineage;
import io.ladle.api.dialect.LoadSql;
import io.ladle.api.dialect.Loading;
import io.ladle.api.dialect.Renaming;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.Target;
import io.ladle.api.dialect.TargetColumn;
import io.ladle.dialect.mysql.internal.sql.MySqlServer;
import io.ladle.dialect.mysql.internal.sql.SessionSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The write side of MySQL and MariaDB. */
public final class MySqlLoading implements Loading {
  /**
   * Faults of a row whose SQLSTATE does not say so: a value cut short, a wrong character or number,
   * no partition for it, a trigger's signal, a wrong SRID, a CHECK, and a wrong vector.
   */
  private static final Set<Integer> ROW_FAULTS =
      Set.of(1265, 1300, 1366, 1526, 1644, 3643, 3819, 3854, 3988, 6136);

  private static final Pattern WRITES_EVERYWHERE =
      Pattern.compile(
          "GRANT [A-Z_, ]*\\b(ALL PRIVILEGES|INSERT|UPDATE|REFERENCES)\\b[A-Z_, ]* ON \\*\\.\\* ");

  /** Sorting takes keys for equal if they agree in so many bytes, by default 1024. */
  private static final int LONGEST_KEY = 4096;

  /** The most that both servers take, in seconds: a year. */
  private static final int FOREVER = 31_536_000;

  @Override
  public void prepareToLoad(Connection connection) throws SQLException {
    Loading.super.prepareToLoad(connection);
    SessionSettings.allowBackslashEscapes(connection);
    Sql.execute(
        connection,
        "SET SESSION explicit_defaults_for_timestamp = 1, max_sort_length = "
            + LONGEST_KEY
            + ", lock_wait_timeout = "
            + FOREVER
            + ", innodb_lock_wait_timeout = "
            + FOREVER);
  }

  @Override
  public Target describe(Connection connection, Table table) throws SQLException {
    return MySqlTargets.describe(connection, table.name());
  }

  @Override
  public Optional<ColumnBinding> bind(TargetColumn column, Optional<Column> input) {
    return Bindings.of(column, input);
  }

  @Override
  public String typeFor(Connection connection, Column column, List<Column> table, boolean inKey)
      throws SQLException {
    return new MySqlColumnTypes(
            MySqlServer.isMariaDb(connection), table, inKey ? List.of(column) : List.of())
        .of(column);
  }

  @Override
  public String typeFor(Connection connection, Column column, Schema table) throws SQLException {
    List<Column> key =
        table.columns().stream().filter(each -> table.key().contains(each.name())).toList();
    return new MySqlColumnTypes(MySqlServer.isMariaDb(connection), table.columns(), key).of(column);
  }

  /** The catalogue hides a key from an account with no right to write to its child. */
  @Override
  public boolean seesAllChildren(Connection connection, Table table) throws SQLException {
    List<String> grants = Sql.texts(connection, "SHOW GRANTS");
    return !table.isView()
        && grants.stream().anyMatch(grant -> WRITES_EVERYWHERE.matcher(grant).lookingAt())
        && grants.stream().noneMatch(grant -> grant.startsWith("REVOKE"));
  }

  @Override
  public boolean leavesOrphans(
      Connection connection, TableName table, List<String> key, Optional<String> kept)
      throws SQLException {
    return HiddenChildren.referenceLostRows(connection, table, key, kept);
  }

  @Override
  public boolean areReferenced(
      Connection connection, TableName table, List<String> key, String lost) throws SQLException {
    return HiddenChildren.referenceAny(connection, table, key, lost);
  }

  @Override
  public Lineage lineage() {
    return new MySqlLineage();
  }

  @Override
  public Optional<Renaming> renaming() {
    return Optional.of(new MySqlRenaming());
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

  @Override
  public String retype(Connection connection, TableName table, TargetColumn column, String type)
      throws SQLException {
    return new ModifiedColumn(connection, table, column).withType(type).sql();
  }

  @Override
  public String allowNull(
      Connection connection, TableName table, TargetColumn column, Optional<String> type)
      throws SQLException {
    ModifiedColumn modified = new ModifiedColumn(connection, table, column);
    return type.map(modified::withType).orElse(modified).nullable().sql();
  }
}
