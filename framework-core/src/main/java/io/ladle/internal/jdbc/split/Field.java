package io.ladle.internal.jdbc.split;

import io.ladle.api.dialect.ColumnMapping;
import io.ladle.api.dialect.Ordering;
import java.util.Objects;

/**
 * A column as SQL is written for it.
 *
 * @param name its name
 * @param quoted its name in SQL
 * @param nullable false only if the database enforces that it holds no NULL
 * @param mapping how it is read and ordered
 */
public record Field(String name, String quoted, boolean nullable, ColumnMapping mapping) {
  public boolean isOrdered() {
    return mapping.ordering() != null;
  }

  Ordering ordering() {
    return Objects.requireNonNull(mapping.ordering(), name);
  }

  /** The expression that ranges compare and sort by. */
  String key() {
    return ordering().key().apply(quoted);
  }
}
