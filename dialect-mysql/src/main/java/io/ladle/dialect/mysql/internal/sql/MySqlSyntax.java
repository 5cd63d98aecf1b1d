package io.ladle.dialect.mysql.internal.sql;

import io.ladle.api.dialect.SqlSyntax;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** Names and literals that mean the same under every {@code sql_mode}. */
public final class MySqlSyntax implements SqlSyntax {
  private static final String LITERAL_OR_COMMENT =
      "(?s)'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|`[^`]*+`|(?:--\\s|#)[^\\n]*+|/\\*(?!M?!).*?\\*/";
  private static final String ORDER_WITHOUT_LIMIT =
      "(?is).*\\border\\s+by\\b(?!.*\\b(limit|offset|fetch|for|lock|rows)\\b).*";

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

  /** MariaDB ignores a subquery's order unless it has a limit. Only it reads this comment. */
  @Override
  public String inOrder(String enclosed) {
    String bare = enclosed.replaceAll(LITERAL_OR_COMMENT, " ");
    StringBuilder outermost = new StringBuilder();
    int depth = 0;
    for (int i = 0; i < bare.length(); i++) {
      depth += bare.charAt(i) == '(' ? 1 : 0;
      outermost.append(depth == 1 ? bare.charAt(i) : ' ');
      depth -= bare.charAt(i) == ')' ? 1 : 0;
    }
    return outermost.toString().matches(ORDER_WITHOUT_LIMIT)
        ? enclosed.substring(0, enclosed.length() - 1) + " /*M! LIMIT " + Long.MAX_VALUE + " */)"
        : enclosed;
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
