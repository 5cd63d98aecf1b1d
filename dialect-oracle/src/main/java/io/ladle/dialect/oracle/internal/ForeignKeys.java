package io.ladle.dialect.oracle.internal;

import io.ladle.api.dialect.TableName;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * The enabled foreign keys, in the form of {@link DatabaseMetaData#getExportedKeys}. The driver's
 * own list leaves out those that reference a UNIQUE constraint.
 */
final class ForeignKeys {
  private static final String KEYS =
      """
      SELECT p.owner pktable_schem, p.table_name pktable_name, pc.column_name pkcolumn_name,
        f.owner fktable_schem, f.table_name fktable_name, fc.column_name fkcolumn_name,
        f.constraint_name fk_name,
        DECODE(f.delete_rule, 'CASCADE', %3$s, 'SET NULL', %4$s, %5$s) delete_rule,
        %5$s update_rule,
        DECODE(f.deferrable, 'DEFERRABLE', %6$s, %7$s) deferrability
      FROM %1$s_constraints f
      JOIN %1$s_constraints p ON p.owner = f.r_owner AND p.constraint_name = f.r_constraint_name
      JOIN %1$s_cons_columns fc ON fc.owner = f.owner AND fc.constraint_name = f.constraint_name
      JOIN %1$s_cons_columns pc ON pc.owner = p.owner AND pc.constraint_name = p.constraint_name
        AND pc.position = fc.position
      WHERE f.constraint_type = 'R' AND f.status = 'ENABLED'
        AND %2$s.owner = ? AND %2$s.table_name = ?
      ORDER BY f.owner, f.constraint_name, fc.position""";

  private ForeignKeys() {}

  static ResultSet ofChild(Connection connection, TableName table) throws SQLException {
    return query(connection, "all", "f", table);
  }

  /** A child may be a table that the account cannot see, which only the DBA_ views list. */
  static ResultSet ofParent(Connection connection, TableName table) throws SQLException {
    try {
      return query(connection, "dba", "p", table);
    } catch (SQLException e) {
      if (!OracleErrors.isDenied(e)) {
        throw e;
      }
      return query(connection, "all", "p", table);
    }
  }

  private static ResultSet query(Connection connection, String views, String side, TableName table)
      throws SQLException {
    PreparedStatement statement =
        connection.prepareStatement(
            KEYS.formatted(
                views,
                side,
                DatabaseMetaData.importedKeyCascade,
                DatabaseMetaData.importedKeySetNull,
                DatabaseMetaData.importedKeyNoAction,
                DatabaseMetaData.importedKeyInitiallyImmediate,
                DatabaseMetaData.importedKeyNotDeferrable));
    try {
      statement.setString(1, table.schema());
      statement.setString(2, table.name());
      statement.closeOnCompletion();
      return statement.executeQuery();
    } catch (SQLException e) {
      try (statement) {
        throw e;
      }
    }
  }
}
