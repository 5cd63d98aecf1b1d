package io.ladle.api.dialect;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How a column serves in splits. Each operator turns the column's quoted name into an expression.
 * The database does all comparing; the engine only carries literals from one query into the next.
 *
 * @param key what ranges compare and sort by: the column itself, unless the database's {@code <}
 *     and {@code ORDER BY} would disagree on it
 * @param select what to select in order to learn a cut point
 * @param literal reads that as SQL which compares with the key exactly as the row's own value does
 * @param bytewise what to sort by so that only identical values tie, whatever the collation
 */
public record Ordering(
    UnaryOperator<String> key,
    UnaryOperator<String> select,
    LiteralReader literal,
    UnaryOperator<String> bytewise) {

  /** The ordering of a column that is compared, selected and sorted as it is. */
  public static Ordering of(LiteralReader literal) {
    UnaryOperator<String> itself = UnaryOperator.identity();
    return new Ordering(itself, itself, literal, itself);
  }

  /** The ordering of exact, finite numbers, whose literals are their digits. */
  public static Ordering ofNumbers() {
    return of(
        (result, column) -> {
          BigDecimal value = result.getBigDecimal(column);
          return value == null ? null : value.toPlainString();
        });
  }

  /**
   * The ordering of a column whose text, as the driver gives it, tells its value exactly.
   *
   * @param toSql turns that text into a safely quoted literal, as {@link SqlSyntax#literal} does
   */
  public static Ordering ofText(UnaryOperator<String> toSql) {
    return of(
        (result, column) -> {
          String text = result.getString(column);
          return text == null ? null : toSql.apply(text);
        });
  }

  /** This ordering, with another {@link #key}. */
  public Ordering keyedBy(UnaryOperator<String> expression) {
    return new Ordering(expression, select, literal, bytewise);
  }

  /** This ordering, with another {@link #select}. */
  public Ordering selecting(UnaryOperator<String> expression) {
    return new Ordering(key, expression, literal, bytewise);
  }

  /** This ordering, with another {@link #bytewise}. */
  public Ordering bytewiseBy(UnaryOperator<String> expression) {
    return new Ordering(key, select, literal, expression);
  }

  /** Reads a cell as SQL. */
  @FunctionalInterface
  public interface LiteralReader {
    /** A safely quoted literal for the cell, or null if it is NULL. */
    @Nullable String read(ResultSet result, int column) throws SQLException;
  }
}
