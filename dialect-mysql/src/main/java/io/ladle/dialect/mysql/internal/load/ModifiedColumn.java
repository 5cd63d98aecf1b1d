package io.ladle.dialect.mysql.internal.load;

import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.TargetColumn;
import io.ladle.dialect.mysql.internal.sql.MySqlSyntax;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** MODIFY loses whatever it does not repeat, so this starts from all that the column has. */
final class ModifiedColumn {

  private final TableName table;
  private final boolean isText;
  private final List<String> words;

  ModifiedColumn(Connection connection, TableName table, TargetColumn column) throws SQLException {
    this.table = table;
    isText = column.declaration().contains(" CHARACTER SET ");
    words =
        new ArrayList<>(
            ShownTable.read(connection, table).columns().stream()
                .filter(own -> ShownTable.name(own.get(0)).equals(column.name()))
                .findFirst()
                .orElseThrow(() -> new SQLException("its column " + column.name() + " is gone")));
  }

  /** A text keeps its character set. */
  ModifiedColumn withType(String type) {
    words.removeAll(List.of("unsigned", "zerofill"));
    words.set(1, isText ? type.replaceFirst(" CHARACTER SET .*", "") : type);
    int byDefault = words.indexOf("DEFAULT") + 1;
    if (type.startsWith("long") && byDefault > 0 && words.get(byDefault).startsWith("'")) {
      words.set(byDefault, "(" + words.get(byDefault) + ")");
    }
    // The current time must have as many digits as its column.
    String digits = type.replaceFirst("^(datetime|timestamp)", "");
    if (!digits.equals(type)) {
      words.replaceAll(
          word -> word.replaceFirst("(?i)^(current_timestamp)(\\(\\d?\\))?$", "$1" + digits));
    }
    return this;
  }

  ModifiedColumn nullable() {
    int not = Collections.indexOfSubList(words, List.of("NOT", "NULL"));
    if (not >= 0) {
      words.remove(not);
    }
    return this;
  }

  String sql() {
    return "ALTER TABLE " + new MySqlSyntax().quote(table) + " MODIFY " + String.join(" ", words);
  }
}
