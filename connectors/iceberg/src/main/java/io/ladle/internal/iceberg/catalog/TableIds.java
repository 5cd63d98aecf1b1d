package io.ladle.internal.iceberg.catalog;

import io.ladle.api.data.Excerpts;
import io.ladle.api.dialect.TableName;
import io.ladle.api.table.TableReferences;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;

/** Tables' names as a job writes them: parts between dots, in double quotes if they hold one. */
public final class TableIds {
  private static final String PART = "\"(?:[^\"]|\"\")++\"|[^.\"]++";
  private static final Pattern PARTS = Pattern.compile(PART);
  private static final Pattern WHOLE = Pattern.compile("(?:%1$s)(?:\\.(?:%1$s))++".formatted(PART));

  /** Catalogs make a table's folder of its name. */
  private static final Pattern UNSAFE = Pattern.compile("(?s)\\.\\.?|.*[/\\\\\\p{Cntrl}].*");

  private TableIds() {}

  /**
   * The table that a text names.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  public static TableIdentifier parse(String text) {
    if (!WHOLE.matcher(text).matches()) {
      throw new IllegalArgumentException(
          "expected a namespace and a name, such as \"sales.orders\", but found "
              + Excerpts.quote(text));
    }
    String[] parts = parts(text);
    for (String part : parts) {
      if (UNSAFE.matcher(part).matches()) {
        throw new IllegalArgumentException(
            Excerpts.quote(part) + " cannot name a folder, as an Iceberg table's name must");
      }
    }
    return TableIdentifier.of(parts);
  }

  /** A name with {@code ${table}} and {@code ${schema}} filled in, each within its own part. */
  public static String fill(String template, TableName table) {
    return join(
        Stream.of(parts(template)).map(part -> TableReferences.fill(part, table, name -> name)));
  }

  /** What {@link #parse} reads back. */
  public static String spell(TableIdentifier table) {
    return join(Stream.concat(Stream.of(table.namespace().levels()), Stream.of(table.name())));
  }

  private static String[] parts(String text) {
    return PARTS
        .matcher(text)
        .results()
        .map(MatchResult::group)
        .map(
            part ->
                part.startsWith("\"")
                    ? part.substring(1, part.length() - 1).replace("\"\"", "\"")
                    : part.strip())
        .toArray(String[]::new);
  }

  private static String join(Stream<String> parts) {
    return parts
        .map(
            part ->
                part.contains(".") || part.contains("\"") || !part.equals(part.strip())
                    ? '"' + part.replace("\"", "\"\"") + '"'
                    : part)
        .collect(Collectors.joining("."));
  }
}
