package io.ladle.testkit;

import io.ladle.api.data.DataType;
import io.ladle.api.data.TextForm;
import java.util.ArrayList;
import java.util.List;

/**
 * One of a database's types, as a table of literals and what each must arrive as. The suite adds
 * NULL.
 *
 * @param sqlType the type as {@code CREATE TABLE} takes it
 * @param type the type that it must become, as {@link DataType#parse} reads it
 * @param values its values
 * @param ordered whether ranges and pages can be cut by it; if not, both must refuse
 */
public record TypeCase(String sqlType, String type, List<Value> values, boolean ordered) {
  public TypeCase {
    values = List.copyOf(values);
  }

  /**
   * One value.
   *
   * @param literal SQL for it
   * @param text what must arrive, in its type's {@linkplain TextForm text form}
   */
  public record Value(String literal, String text) {}

  /** A case of a type that can be ordered, with no values yet. */
  public static TypeCase of(String sqlType, String type) {
    return new TypeCase(sqlType, type, List.of(), true);
  }

  /** This case, with one more value. */
  public TypeCase with(String literal, String text) {
    List<Value> more = new ArrayList<>(values);
    more.add(new Value(literal, text));
    return new TypeCase(sqlType, type, more, ordered);
  }

  /** This case, with one more value whose literal is its text. */
  public TypeCase with(String literal) {
    return with(literal, literal);
  }

  /** This case, for a type that the database cannot order. */
  public TypeCase unordered() {
    return new TypeCase(sqlType, type, values, false);
  }
}
