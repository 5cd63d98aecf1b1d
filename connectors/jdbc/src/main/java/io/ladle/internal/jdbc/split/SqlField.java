package io.ladle.internal.jdbc.split;

import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.ColumnMapping;
import io.ladle.api.dialect.Ordering;
import io.ladle.api.dialect.SqlSyntax;
import java.util.List;
import java.util.Objects;

/**
 * A column as SQL is written for it.
 *
 * @param name its name
 * @param syntax how its database writes SQL
 * @param nullable false only if the database enforces that it holds no NULL
 * @param mapping how it is read and ordered
 */
public record SqlField(String name, SqlSyntax syntax, boolean nullable, ColumnMapping mapping) {
  /** The columns of a query for some fields. */
  public static Schema schema(List<SqlField> fields) {
    return new Schema(
        fields.stream().map(field -> new Column(field.name(), field.mapping().type())).toList(),
        List.of());
  }

  /** Its name in SQL. */
  public String quoted() {
    return syntax.quote(name);
  }

  public boolean isOrdered() {
    return mapping.ordering() != null;
  }

  /** Whether {@code <} and {@code ORDER BY} agree on the column itself. */
  public boolean sortsAsItIs() {
    return isOrdered() && key().equals(quoted());
  }

  Ordering ordering() {
    return Objects.requireNonNull(mapping.ordering(), name);
  }

  /** The expression that ranges compare and sort by. */
  public String key() {
    return ordering().key().apply(quoted());
  }

  /** The condition for the rows whose key is NULL. */
  String isNull() {
    return syntax.isNull(key());
  }
}
