package io.ladle.sqoop;

/** The marks of delimited text. */
public final class DelimiterSet {
  /** Stands for no quote, or no escape. */
  public static final char NULL_CHAR = 0;

  public static final DelimiterSet DEFAULT_DELIMITERS =
      new DelimiterSet(',', '\n', NULL_CHAR, NULL_CHAR, false);
  public static final DelimiterSet HIVE_DELIMITERS =
      new DelimiterSet('\001', '\n', NULL_CHAR, NULL_CHAR, false);
  public static final DelimiterSet MYSQL_DELIMITERS =
      new DelimiterSet(',', '\n', '\'', '\\', false);

  private final char delimiter;
  private final char terminator;
  private final char quote;
  private final char escape;
  private final boolean quoteAll;

  public DelimiterSet(char delimiter, char terminator, char quote, char escape, boolean quoteAll) {
    this.delimiter = delimiter;
    this.terminator = terminator;
    this.quote = quote;
    this.escape = escape;
    this.quoteAll = quoteAll;
  }

  public char getFieldsTerminatedBy() {
    return delimiter;
  }

  public char getLinesTerminatedBy() {
    return terminator;
  }

  public char getEnclosedBy() {
    return quote;
  }

  public char getEscapedBy() {
    return escape;
  }

  public boolean isEncloseRequired() {
    return quoteAll;
  }

  /** A value's text as a field. */
  String encode(String text) {
    StringBuilder field = new StringBuilder();
    boolean enclose = quoteAll;
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      boolean parts = c == delimiter || c == terminator;
      enclose |= parts;
      if (escape != NULL_CHAR && (c == escape || (quote == NULL_CHAR ? parts : c == quote))) {
        field.append(escape);
      }
      field.append(c);
    }
    return enclose && quote != NULL_CHAR ? quote + field.toString() + quote : field.toString();
  }
}
