package io.ladle.internal.format.text;

/**
 * How text falls into records and fields. Each mark is an ASCII character, or {@link #NONE}.
 *
 * @param delimiter what parts fields
 * @param quote what encloses a field, if it is the field's first character
 * @param escape what makes the next character plain; with none, a doubled quote is a plain one
 * @param terminator what ends a record; with none, LF, CR and CRLF all do
 * @param padded whether spaces before a field are dropped
 * @param escapesOutside whether the escape also works outside quotes, and before any character
 */
public record Syntax(
    int delimiter, int quote, int escape, int terminator, boolean padded, boolean escapesOutside) {
  /** No character. It equals no byte, whether signed or not. */
  public static final int NONE = 256;

  /** Whole lines. */
  public static final Syntax LINES = new Syntax(NONE, NONE, NONE, NONE, false);

  /** Where a reader is, between two bytes. */
  enum State {
    RECORD_START,
    AFTER_CR,
    FIELD_START,
    PLAIN,
    PLAIN_ESCAPE,
    QUOTED,
    QUOTED_ESCAPE,
    AFTER_QUOTE
  }

  public Syntax(int delimiter, int quote, int escape, int terminator, boolean padded) {
    this(delimiter, quote, escape, terminator, padded, true);
  }

  public Syntax withDelimiter(int other) {
    return new Syntax(other, quote, escape, terminator, padded, escapesOutside);
  }

  public Syntax withPadding() {
    return new Syntax(delimiter, quote, escape, terminator, true, escapesOutside);
  }

  boolean endsRecord(int value) {
    return terminator == NONE ? value == '\n' || value == '\r' : value == terminator;
  }

  /** The grammar, one byte at a time. {@link RecordScanner} follows the same, faster. */
  State next(State state, int value) {
    if (state == State.PLAIN_ESCAPE || state == State.QUOTED_ESCAPE) {
      return state == State.PLAIN_ESCAPE ? State.PLAIN : State.QUOTED;
    }
    if (state == State.QUOTED) {
      return value == quote ? State.AFTER_QUOTE : value == escape ? State.QUOTED_ESCAPE : state;
    }
    if (endsRecord(value)) {
      return value == '\r' && terminator == NONE ? State.AFTER_CR : State.RECORD_START;
    }
    if (value == delimiter) {
      return State.FIELD_START;
    }
    if (value == escape && escapesOutside) {
      return State.PLAIN_ESCAPE;
    }
    if (state == State.PLAIN || state == State.AFTER_QUOTE) {
      boolean doubled = state == State.AFTER_QUOTE && value == quote && escape == NONE;
      return doubled ? State.QUOTED : State.PLAIN;
    }
    if (value == quote) {
      return State.QUOTED;
    }
    return padded && value == ' ' ? State.FIELD_START : State.PLAIN;
  }

  /** A mark as a repeated word. In place of none stands a byte that UTF-8 never has. */
  public static long word(int mark) {
    return ByteSearch.repeat(mark == NONE ? 0xff : mark);
  }

  /** A word of one byte that ends a record; {@link #otherEndWord} has the other, or the same. */
  public long endWord() {
    return ByteSearch.repeat(terminator == NONE ? '\n' : terminator);
  }

  public long otherEndWord() {
    return ByteSearch.repeat(terminator == NONE ? '\r' : terminator);
  }
}
