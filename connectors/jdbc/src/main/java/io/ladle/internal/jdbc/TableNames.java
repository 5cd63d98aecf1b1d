package io.ladle.internal.jdbc;

import io.ladle.api.InvalidJobException;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.api.option.Problems;
import io.ladle.api.option.Suggestions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** Tables' names as a user writes them: in the database's own SQL. */
public final class TableNames {
  private static final Pattern PLAIN = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");
  private static final Pattern UNQUOTED = Pattern.compile("[^\\s\"'`;(),]+");

  private static final Pattern OWN =
      Pattern.compile("(?i)ladle_(runs|positions|[a-z0-9]{16}(_x)?)");

  private final Dialect dialect;
  private final SqlSyntax syntax;

  public TableNames(Dialect dialect) {
    this.dialect = dialect;
    syntax = dialect.syntax();
  }

  /**
   * Reads a name such as {@code orders}, {@code sales.orders} or {@code "Odd Name"}.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  public TableName parse(String written) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    char open = 0;
    for (int i = 0; i < written.length(); i++) {
      char next = written.charAt(i);
      if (open != 0) {
        open = next == open ? 0 : open;
      } else if (isQuote(next)) {
        open = next;
      } else if (next == '.') {
        parts.add(written.substring(start, i));
        start = i + 1;
      }
    }
    parts.add(written.substring(start));
    List<String> names = parts.stream().flatMap(part -> identifier(part).stream()).toList();
    if (names.size() != parts.size() || names.size() > 2) {
      throw new IllegalArgumentException(
          "expected a table's name as SQL writes it: orders, sales.orders, or "
              + syntax.quote("Odd Name")
              + " with its quotes if it holds spaces or signs");
    }
    return new TableName(names.size() == 2 ? names.get(0) : null, names.get(names.size() - 1));
  }

  /** Whether "all tables" means it: it is no view, and none of those that Ladle's loads make. */
  public static boolean isOrdinary(Table table) {
    return !table.isView()
        && !table.kind().endsWith("view")
        && !OWN.matcher(table.name().name()).matches();
  }

  /** Reports a name that {@link #parse} would refuse. */
  public void check(String key, String written, Problems problems) {
    try {
      parse(written);
    } catch (IllegalArgumentException e) {
      problems.add(key, String.valueOf(e.getMessage()));
    }
  }

  /** The name that SQL means by one word, quoted or not, if it is one. */
  public Optional<String> identifier(String written) {
    String word = written.strip();
    if (word.length() > 2 && isQuote(word.charAt(0)) && word.endsWith(word.substring(0, 1))) {
      String quote = word.substring(0, 1);
      String inner = word.substring(1, word.length() - 1);
      return inner.replace(quote + quote, "").contains(quote)
          ? Optional.empty()
          : Optional.of(inner.replace(quote + quote, quote));
    }
    return UNQUOTED.matcher(word).matches() ? Optional.of(syntax.fold(word)) : Optional.empty();
  }

  private boolean isQuote(char character) {
    return syntax.quoteCharacters().indexOf(character) >= 0;
  }

  /** A name as a job would write it, with quotes only where it needs them. */
  public String write(TableName table) {
    String schema = table.schema();
    return (schema == null ? "" : write(schema) + ".") + write(table.name());
  }

  private String write(String name) {
    return PLAIN.matcher(name).matches() && syntax.fold(name).equals(name)
        ? name
        : syntax.quote(name);
  }

  /**
   * The table that a job's source names.
   *
   * @throws InvalidJobException that offers a like name, if there is no such table
   */
  public Table require(Connection connection, String written) throws SQLException {
    TableName name = parse(written);
    Optional<Table> table = dialect.catalog().find(connection, name);
    if (table.isEmpty()) {
      throw new InvalidJobException("$.source.table", missing(connection, name));
    }
    return table.get();
  }

  /** The message for a table that is not there, with the likeliest one that is. */
  public String missing(Connection connection, TableName name) throws SQLException {
    List<TableName> known = dialect.catalog().list(connection).stream().map(Table::name).toList();
    Optional<TableName> meant =
        Suggestions.closest(name.name(), known.stream().map(TableName::name).toList())
            .flatMap(
                closest ->
                    known.stream()
                        .filter(table -> table.name().equals(closest))
                        .min(
                            Comparator.comparing(
                                table -> !Objects.equals(table.schema(), name.schema()))));
    return "there is no table "
        + write(name)
        + " that this account can see; "
        + meant
            .map(table -> "did you mean " + write(table) + "?")
            .orElse("ladle tables JOB.json lists those that it can");
  }
}
