package io.ladle.internal.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.TableName;
import io.ladle.api.option.Options;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Lets a sink tell whether its job's source reads its table. It goes by the URL and by the names in
 * the source's SQL, so it does not see through a view or another spelling of the host.
 */
public final class ReadTables {
  private ReadTables() {}

  /** What a source gives as its input, for a table's name, a query, or with many tables no SQL. */
  public static URI input(Options source, String sql) {
    return URI.create(database(source) + URLEncoder.encode(sql, UTF_8));
  }

  /** Whether the inputs are those of a {@code jdbc} source. */
  public static boolean areInDatabase(List<URI> inputs) {
    return inputs.stream().anyMatch(input -> "jdbc".equals(input.getScheme()));
  }

  /** Whether some input is in the sink's database. */
  public static boolean shareDatabase(List<URI> inputs, Options sink) {
    return inputs.stream().anyMatch(input -> input.toString().startsWith(database(sink)));
  }

  /** Whether some input is in the sink's database, and names a table that may be this one. */
  public static boolean include(List<URI> inputs, Options sink, SqlSyntax syntax, TableName table) {
    Pattern names = Pattern.compile("(?:(%1$s)\\s*\\.\\s*)?(%1$s)".formatted(word(syntax)));
    return inputs.stream()
        .filter(input -> input.toString().startsWith(database(sink)))
        .flatMap(input -> names.matcher(URLDecoder.decode(input.getRawQuery(), UTF_8)).results())
        .anyMatch(name -> mayBe(name, table, syntax));
  }

  private static boolean mayBe(MatchResult name, TableName table, SqlSyntax syntax) {
    String schema = table.schema();
    return spells(name.group(2), table.name(), syntax)
        && (name.group(1) == null || schema == null || spells(name.group(1), schema, syntax));
  }

  private static boolean spells(String word, String name, SqlSyntax syntax) {
    return word.equalsIgnoreCase(name)
        || syntax
            .quoteCharacters()
            .chars()
            .mapToObj(Character::toString)
            .anyMatch(q -> word.equalsIgnoreCase(q + name.replace(q, q + q) + q));
  }

  private static String word(SqlSyntax syntax) {
    return syntax
        .quoteCharacters()
        .chars()
        .mapToObj(quote -> "(?:\\%1$c[^\\%1$c]*\\%1$c)++|".formatted(quote))
        .collect(Collectors.joining("", "", "[\\p{L}\\p{N}_$#]++"));
  }

  /** A hash, since a URL may hold a password even before its parameters. */
  private static String database(Options options) {
    String address =
        options
            .get(ConnectionKeys.URL)
            .replaceFirst("(?s)[?;].*", "")
            .replace("localhost", "127.0.0.1");
    return "jdbc://" + Hashing.sha256().hashString(address, UTF_8) + "/?";
  }
}
