package io.ladle.dialect.mysql.internal.sql;

import io.ladle.api.dialect.SqlSyntax;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** Names and literals that mean the same under every {@code sql_mode}. */
public final class MySqlSyntax implements SqlSyntax {
  @Override
  public String quote(String name) {
    return '`' + name.replace("`", "``") + '`';
  }

  /** Hexadecimal unless the text is plain, since a backslash's meaning depends on the mode. */
  @Override
  public String literal(String text) {
    return isPlain(text)
        ? SqlSyntax.super.literal(text)
        : "_utf8mb4 X'" + HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8)) + "'";
  }

  /** Whether a text is printable ASCII with no backslash. */
  public static boolean isPlain(String text) {
    return text.chars().allMatch(c -> c >= ' ' && c <= '~' && c != '\\');
  }

  /** In a WHERE, IS NULL also finds the zero dates of a NOT NULL column. */
  @Override
  public String isNull(String value) {
    return value + " <=> NULL";
  }

  /** Whether letter case counts is the server's setting, so it is left for the server to judge. */
  @Override
  public String fold(String unquoted) {
    return unquoted;
  }

  @Override
  public String quoteCharacters() {
    return "`\"";
  }
}
