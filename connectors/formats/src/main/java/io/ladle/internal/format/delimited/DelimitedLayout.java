package io.ladle.internal.format.delimited;

import io.ladle.api.option.Option;
import io.ladle.internal.format.text.Syntax;

/**
 * How a delimited file is laid out, as far as a job says.
 *
 * @param syntax its marks, where a delimiter of none is yet to be found
 * @param skipLines the lines above the header, or above the data if there is none
 * @param header whether a record names the columns
 * @param nullString the text of NULL in a column of strings
 * @param nullOther the text of NULL in other columns
 * @param sqoop whether values follow Sqoop's rules: quotes do not protect from being NULL, and
 *     bytes are parted by spaces
 * @param emptyRows what a record of nothing but delimiters is
 */
record DelimitedLayout(
    Syntax syntax,
    int skipLines,
    boolean header,
    String nullString,
    String nullOther,
    boolean sqoop,
    EmptyRows emptyRows) {
  static final Option<Integer> SKIP_LINES =
      Option.integer(
              "skipLines",
              "The number of lines to skip at the start of each file. If it is set, even to 0,"
                  + " Ladle skips no others, such as a title above a header.",
              0,
              1_000_000)
          .orElse(0);

  /** What becomes of a record of nothing but delimiters. */
  enum EmptyRows {
    /** It is skipped if a column does not allow NULL. Otherwise it is kept, or at the end bad. */
    AUTO,
    /** It is a row of NULLs. */
    KEEP,
    /** It is no row. */
    SKIP
  }
}
