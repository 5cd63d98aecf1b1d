package io.ladle.dialect.oracle.internal;

import io.ladle.api.LadleException;
import io.ladle.api.dialect.SqlSyntax;
import java.util.HexFormat;
import java.util.Locale;
import java.util.StringJoiner;

/** Oracle's names and literals. */
final class OracleSyntax implements SqlSyntax {
  /** At five bytes for an escape, this many characters stay within a literal's 4,000 bytes. */
  private static final int UNISTR_CHARACTERS = 750;

  @Override
  public String quote(String name) {
    if (name.indexOf('"') >= 0 || name.indexOf('\0') >= 0) {
      throw new LadleException(
          "Oracle allows no double quote or NUL in a name, as in " + name + "; use another name");
    }
    return '"' + name + '"';
  }

  @Override
  public String fold(String unquoted) {
    StringBuilder folded = new StringBuilder();
    // Letter by letter, as Oracle does: String.toUpperCase would turn a sharp s into SS.
    unquoted.codePoints().map(Character::toUpperCase).forEach(folded::appendCodePoint);
    return folded.toString();
  }

  /**
   * A literal in the national character set. SQL text passes through the database's character set,
   * which may lack some of the characters, so all but printable ASCII is escaped.
   */
  String nationalLiteral(String text) {
    StringJoiner pieces = new StringJoiner(" || ");
    StringBuilder piece = new StringBuilder();
    int count = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (count++ >= UNISTR_CHARACTERS && !Character.isLowSurrogate(c)) {
        pieces.add("UNISTR('" + piece + "')");
        piece.setLength(0);
        count = 1;
      }
      if (c >= ' ' && c <= '~' && c != '\\' && c != '\'') {
        piece.append(c);
      } else {
        piece.append('\\').append(HexFormat.of().toHexDigits(c).toUpperCase(Locale.ROOT));
      }
    }
    return pieces.add("UNISTR('" + piece + "')").toString();
  }
}
