package io.ladle.api.connector;

import io.ladle.api.data.Column;
import java.util.List;

/**
 * Which types a target would rather have, where a column's declaration leaves them open and only
 * its values can tell.
 *
 * @param decimals whether a number of no precision should be a decimal
 * @param lists whether an array should be a list
 * @param except the columns that are to stay as they are
 * @param former the columns of a target that the job replaces, whose types are kept if they serve
 * @param fixed the columns whose types are settled
 */
public record TypeWishes(
    boolean decimals, boolean lists, List<String> except, List<Column> former, List<Column> fixed) {
  public static final TypeWishes NONE = of(false, false);

  /** Those of a format with types of its own, such as Parquet. */
  public static final TypeWishes COLUMNAR = of(true, true);

  public TypeWishes {
    except = List.copyOf(except);
    former = List.copyOf(former);
    fixed = List.copyOf(fixed);
  }

  public static TypeWishes of(boolean decimals, boolean lists) {
    return new TypeWishes(decimals, lists, List.of(), List.of(), List.of());
  }

  public TypeWishes withExcept(List<String> columns) {
    return new TypeWishes(decimals, lists, columns, former, fixed);
  }

  public TypeWishes withFormer(List<Column> columns) {
    return new TypeWishes(decimals, lists, except, columns, fixed);
  }

  public TypeWishes withFixed(List<Column> columns) {
    return new TypeWishes(decimals, lists, except, former, columns);
  }
}
