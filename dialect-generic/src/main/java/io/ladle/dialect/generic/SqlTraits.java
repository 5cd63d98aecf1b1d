package io.ladle.dialect.generic;

import io.ladle.api.InvalidJobException;
import io.ladle.api.dialect.Paging;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What the first connection shows of a database's SQL.
 *
 * @param quote what encloses a name, or an empty text if nothing can
 * @param fold what becomes of a name that has no quotes
 * @param oneRow what follows a {@code SELECT} of constants, if any known form does
 * @param pages how it writes a window of rows
 * @param escapes whether a backslash may escape in a literal
 * @param printsInstants whether a cast to text gives an instant with its offset, as ISO 8601 does
 * @param untypedText whether text must be bound with no type, for the database to read it as a
 *     value of another, such as a date
 */
record SqlTraits(
    String quote,
    UnaryOperator<String> fold,
    Optional<String> oneRow,
    Paging pages,
    boolean escapes,
    boolean printsInstants,
    boolean untypedText) {
  /** Before a connection, names are only checked for their form. */
  static final SqlTraits UNKNOWN =
      new SqlTraits(
          "\"",
          UnaryOperator.identity(),
          Optional.empty(),
          SqlTraits::withoutPaging,
          true,
          false,
          false);

  private static final List<String> ONE_ROW =
      List.of(" FROM (VALUES (1)) t (n)", "", " FROM RDB$DATABASE", " FROM DUAL");

  /** Asks a connection in auto-commit mode, to which a failed query does no harm. */
  static SqlTraits of(Connection connection) throws SQLException {
    DatabaseMetaData about = connection.getMetaData();
    UnaryOperator<String> fold = UnaryOperator.identity();
    if (about.storesUpperCaseIdentifiers()) {
      fold = name -> name.toUpperCase(Locale.ROOT);
    } else if (about.storesLowerCaseIdentifiers()) {
      fold = name -> name.toLowerCase(Locale.ROOT);
    }
    Optional<String> oneRow =
        ONE_ROW.stream().filter(from -> runs(connection, "SELECT 1 AS n" + from)).findFirst();
    String any = "SELECT 1 AS n" + oneRow.orElse("");
    Paging pages =
        Stream.<Paging>of(SqlTraits::offsetFetch, Paging.limitOffset())
            .filter(way -> runs(connection, way.page(any, List.of("n"), 0, OptionalLong.of(1))))
            .findFirst()
            .orElse(SqlTraits::withoutPaging);
    String quote = Objects.requireNonNullElse(about.getIdentifierQuoteString(), "").strip();
    boolean escapes = !text(connection, "'\\\\'", oneRow).equals("\\\\");
    String instant = "CAST('2001-02-03 04:05:06.123456+01:30' AS TIMESTAMP WITH TIME ZONE)";
    boolean printsInstants =
        TimeColumn.parseInstant(text(connection, TimeColumn.printed(instant), oneRow))
            .equals(Optional.of(LocalDateTime.parse("2001-02-03T02:35:06.123456")));
    boolean untypedText =
        !takesDate(connection, any, Types.VARCHAR) && takesDate(connection, any, Types.OTHER);
    return new SqlTraits(quote, fold, oneRow, pages, escapes, printsInstants, untypedText);
  }

  /** Whether a text that is bound with one of JDBC's codes can stand for a date. */
  private static boolean takesDate(Connection connection, String oneRow, int code) {
    try (PreparedStatement statement =
        connection.prepareStatement(oneRow + " WHERE CAST('2001-02-03' AS DATE) = ?")) {
      statement.setObject(1, "2001-02-03", code);
      statement.executeQuery().close();
      return true;
    } catch (SQLException refused) {
      return false;
    }
  }

  /** Binds the text of a value, for the database to read as its column's type. */
  void bindText(PreparedStatement statement, int at, String text) throws SQLException {
    if (untypedText) {
      statement.setObject(at, text, Types.OTHER);
    } else {
      statement.setString(at, text);
    }
  }

  /** An expression's value, or an empty text if the database does not tell. */
  private static String text(Connection connection, String expression, Optional<String> oneRow) {
    try (Statement statement = connection.createStatement();
        ResultSet row =
            statement.executeQuery("SELECT " + expression + " AS n" + oneRow.orElse(""))) {
      return row.next() ? Objects.requireNonNullElse(row.getString(1), "") : "";
    } catch (SQLException refused) {
      return "";
    }
  }

  /**
   * A text as a literal. Where it is not known whether backslashes escape, doubling them is safe.
   */
  String literal(String text) {
    return "'" + (escapes ? text.replace("\\", "\\\\") : text).replace("'", "''") + "'";
  }

  static boolean runs(Connection connection, String query) {
    try (Statement statement = connection.createStatement()) {
      statement.executeQuery(query).close();
      return true;
    } catch (SQLException refused) {
      return false;
    }
  }

  private static String offsetFetch(
      String query, List<String> columns, long offset, OptionalLong limit) {
    if (limit.equals(OptionalLong.of(0))) {
      return "SELECT * FROM (" + query + ") ladle_none WHERE 1 = 0";
    }
    String fetch = limit.isEmpty() ? "" : " FETCH NEXT " + limit.getAsLong() + " ROWS ONLY";
    return query + " OFFSET " + offset + " ROWS" + fetch;
  }

  /** Whoever wants only the first rows stops reading after them. */
  private static String withoutPaging(
      String query, List<String> columns, long offset, OptionalLong limit) {
    if (offset > 0) {
      throw new InvalidJobException(
          "$.source.split.strategy",
          "this database takes neither OFFSET ... FETCH nor LIMIT; use \"range\" or \"auto\"");
    }
    return query;
  }
}
