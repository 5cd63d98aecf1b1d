package io.ladle.internal.jdbc.sink;

import io.ladle.api.dialect.TableName;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Set;
import java.util.TreeSet;

/**
 * The foreign keys that point at a table.
 *
 * @param cascades the other tables whose rows a delete from it would remove or change
 * @param ownColumns the columns by which its rows reference each other
 */
record References(Set<String> cascades, Set<String> ownColumns) {
  static References to(Link link, TableName table) throws SQLException {
    DatabaseMetaData meta = link.connection().getMetaData();
    boolean schemas = meta.supportsSchemasInTableDefinitions();
    String catalog = schemas ? null : table.schema();
    Set<String> cascades = new TreeSet<>();
    Set<String> ownColumns = new TreeSet<>();
    try (ResultSet keys =
        meta.getExportedKeys(catalog, schemas ? table.schema() : null, table.name())) {
      while (keys.next()) {
        TableName child =
            new TableName(
                keys.getString(schemas ? "FKTABLE_SCHEM" : "FKTABLE_CAT"),
                keys.getString("FKTABLE_NAME"));
        int rule = keys.getInt("DELETE_RULE");
        if (child.equals(table)) {
          ownColumns.add(keys.getString("FKCOLUMN_NAME"));
        } else if (rule != DatabaseMetaData.importedKeyNoAction
            && rule != DatabaseMetaData.importedKeyRestrict) {
          cascades.add(child.name());
        }
      }
    }
    return new References(cascades, ownColumns);
  }
}
