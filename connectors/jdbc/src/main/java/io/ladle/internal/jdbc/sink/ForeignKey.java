package io.ladle.internal.jdbc.sink;

import io.ladle.api.dialect.TableName;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Columns of a child table that reference those of a parent, which may be the same table.
 *
 * @param cascades whether deleting a parent's row removes or changes the child's
 * @param followsUpdates whether updating a referenced value changes the child's
 * @param deferrable whether its check can wait for the commit
 */
record ForeignKey(
    String name,
    TableName child,
    List<String> columns,
    TableName parent,
    List<String> parentColumns,
    boolean cascades,
    boolean followsUpdates,
    boolean deferrable) {

  /** Those of which a table is the child. */
  static List<ForeignKey> from(Link link, TableName table) throws SQLException {
    return read(link, link.dialect().catalog().importedKeys(link.connection(), table));
  }

  /** Those of which a table is the parent. */
  static List<ForeignKey> to(Link link, TableName table) throws SQLException {
    return read(link, link.dialect().catalog().exportedKeys(link.connection(), table));
  }

  /** Whether it leads from a table to itself. */
  boolean isLoop() {
    return child.equals(parent);
  }

  private static boolean acts(int rule) {
    return rule != DatabaseMetaData.importedKeyNoAction
        && rule != DatabaseMetaData.importedKeyRestrict;
  }

  private static List<ForeignKey> read(Link link, ResultSet rows) throws SQLException {
    Map<List<Object>, ForeignKey> keys = new LinkedHashMap<>();
    try (rows) {
      String schema =
          link.connection().getMetaData().supportsSchemasInTableDefinitions() ? "SCHEM" : "CAT";
      while (rows.next()) {
        int deferral = rows.getInt("DEFERRABILITY");
        ForeignKey found =
            new ForeignKey(
                String.valueOf(rows.getString("FK_NAME")),
                new TableName(rows.getString("FKTABLE_" + schema), rows.getString("FKTABLE_NAME")),
                new ArrayList<>(),
                new TableName(rows.getString("PKTABLE_" + schema), rows.getString("PKTABLE_NAME")),
                new ArrayList<>(),
                acts(rows.getInt("DELETE_RULE")),
                acts(rows.getInt("UPDATE_RULE")),
                deferral == DatabaseMetaData.importedKeyInitiallyDeferred
                    || deferral == DatabaseMetaData.importedKeyInitiallyImmediate);
        ForeignKey key =
            keys.computeIfAbsent(List.of(found.child, found.parent, found.name), absent -> found);
        key.columns.add(rows.getString("FKCOLUMN_NAME"));
        key.parentColumns.add(rows.getString("PKCOLUMN_NAME"));
      }
    }
    return List.copyOf(keys.values());
  }
}
