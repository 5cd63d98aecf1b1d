package io.ladle.api.connector;

import io.ladle.api.data.Column;
import java.util.List;

/**
 * Which types a target would rather have, where a column's declaration leaves them open and only
 * its values can tell.
 *
 * @param decimals whether a number of no precision should be a decimal
 * @param lists which arrays should be lists
 * @param except the columns that are to stay as they are
 * @param former the columns of a target that the job replaces, whose types are kept if they serve
 * @param fixed the columns whose types are settled
 */
public record TypeWishes(
    boolean decimals,
    ListWish lists,
    List<String> except,
    List<Column> former,
    List<Column> fixed) {
  public static final TypeWishes NONE = of(false, ListWish.NONE);

  /** Those of a format with types of its own, such as Parquet. */
  public static final TypeWishes COLUMNAR = of(true, ListWish.ALL);

  /** Which arrays should be lists. The others stay their database's text. */
  public enum ListWish {
    NONE,
    /**
     * All but those of JSON documents. A list holds those as strings, and in a file with no types
     * they would pass for documents that are strings.
     */
    BUT_DOCUMENTS,
    ALL
  }

  public TypeWishes {
    except = List.copyOf(except);
    former = List.copyOf(former);
    fixed = List.copyOf(fixed);
  }

  public static TypeWishes of(boolean decimals, ListWish lists) {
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
