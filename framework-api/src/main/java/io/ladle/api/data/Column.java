package io.ladle.api.data;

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
  /** A nullable column that came from no database. */
  public Column(String name, DataType type) {
    this(name, type, true, null);
  }

  /**
   * Whether it is a decimal, or a list of them, with {@linkplain Origin#spareScale spare scale}.
   */
  public boolean hasSpareScale() {
    return origin != null
        && origin.spareScale()
        && type.leaves().stream().allMatch(leaf -> leaf.kind() == DataType.Kind.DECIMAL);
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
   * @param spareScale whether decimals stand for its numbers, which have no declared scale. The
   *     zeros that end their fractions are then no part of the values
   */
  public record Origin(String dialect, String typeName, boolean spareScale) {
    /** The origin of a column whose values are not padded. */
    public Origin(String dialect, String typeName) {
      this(dialect, typeName, false);
    }
  }
}
