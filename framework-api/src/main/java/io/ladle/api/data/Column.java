package io.ladle.api.data;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One column of a schema.
 *
 * @param name its name, which may be any text
 * @param type the type of its values
 * @param nullable false only if no row can hold NULL
 * @param origin the column's type in the database that it came from, if any
 */
public record Column(String name, DataType type, boolean nullable, @Nullable Origin origin) {
  /** Other databases leave the digits out of a type's name even where a column has them. */
  private static final Set<Origin> BARE_NUMBERS =
      Set.of(new Origin("postgres", "numeric"), new Origin("oracle", "NUMBER"));

  /** A nullable column that came from no database. */
  public Column(String name, DataType type) {
    this(name, type, true, null);
  }

  /** Whether it is a decimal that stands for a database's number of no precision. */
  public boolean hasSpareScale() {
    return type.kind() == DataType.Kind.DECIMAL
        && type.precision() == DataType.MAX_DECIMAL_DIGITS
        && origin != null
        && BARE_NUMBERS.contains(origin);
  }

  public Column withName(String other) {
    return new Column(other, type, nullable, origin);
  }

  /** This column with another type, and so with no origin. */
  public Column withType(DataType other) {
    return new Column(name, other, nullable, null);
  }

  public Column withNullable(boolean mayBeNull) {
    return new Column(name, type, mayBeNull, origin);
  }

  public Column withOrigin(@Nullable Origin other) {
    return new Column(name, type, nullable, other);
  }

  /**
   * A database's own type. It may have been read from a file, so it is not to be trusted as SQL.
   *
   * @param dialect the dialect's name
   * @param typeName the type as that database spells it, such as {@code inet} or {@code integer[]}
   */
  public record Origin(String dialect, String typeName) {}
}
