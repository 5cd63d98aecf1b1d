package io.ladle.internal.format.text;

/**
 * Finds the fields of one record in a buffer. The caller puts a record's end at the buffer's limit,
 * with room for a word after it, so that no loop here has to watch for the limit.
 */
final class RecordScanner {
  final Fields fields = new Fields();

  /** Whether the record is known to be ASCII. */
  boolean ascii;

  /** The first field that has text after its closing quote, or -1. */
  int strayField;

  /** The field whose quote was still open at the limit, or -1. */
  int openField = -1;

  /** Whether the record may span several lines. */
  boolean multiline;

  private final Syntax syntax;
  private final long delimiters;
  private final long quotes;
  private final long escapes;
  private final long ends;
  private final long otherEnds;

  RecordScanner(Syntax syntax) {
    this.syntax = syntax;
    ends = syntax.endWord();
    otherEnds = syntax.otherEndWord();
    delimiters = syntax.delimiter() == Syntax.NONE ? ends : Syntax.word(syntax.delimiter());
    quotes = syntax.quote() == Syntax.NONE ? ends : Syntax.word(syntax.quote());
    escapes = syntax.escape() == Syntax.NONE ? quotes : Syntax.word(syntax.escape());
  }

  /** Scans the record that starts at an offset, and returns the offset of the byte that ends it. */
  int scan(byte[] buffer, int start, int limit) {
    fields.clear();
    strayField = -1;
    openField = -1;
    multiline = false;
    ascii = false;
    if (syntax.padded()) {
      return scanFields(buffer, start, start, limit);
    }
    int field = start;
    long seen = 0;
    for (int at = start; ; at += Long.BYTES) {
      long word = ByteSearch.get(buffer, at);
      long stops =
          ByteSearch.firstMatch(word, ends)
              | ByteSearch.firstMatch(word, otherEnds)
              | ByteSearch.firstMatch(word, quotes)
              | ByteSearch.firstMatch(word, escapes);
      long before = (stops - 1) & ~stops;
      seen |= word & before;
      for (long marks = ByteSearch.matches(word, delimiters) & before;
          marks != 0;
          marks &= marks - 1) {
        int end = at + ByteSearch.index(marks);
        fields.add(field, end, 0);
        field = end + 1;
      }
      if (stops != 0) {
        int end = at + ByteSearch.index(stops);
        if (!syntax.endsRecord(buffer[end])) {
          return scanFields(buffer, start, field, limit);
        }
        fields.add(field, end, 0);
        ascii = (seen & ByteSearch.TOPS) == 0;
        return end;
      }
    }
  }

  /** The rest of a record, field by field, where there are quotes or escapes. */
  private int scanFields(byte[] buffer, int start, int from, int limit) {
    multiline = true;
    int at = from;
    while (true) {
      while (syntax.padded() && buffer[at] == ' ' && syntax.delimiter() != ' ') {
        at++;
      }
      at = buffer[at] == syntax.quote() ? quoted(buffer, at + 1, limit) : plain(buffer, at, limit);
      if (buffer[at] != syntax.delimiter()) {
        ascii = isAscii(buffer, start, at);
        return at;
      }
      at++;
    }
  }

  private int plain(byte[] buffer, int start, int limit) {
    long marks = syntax.escape() == Syntax.NONE || !syntax.escapesOutside() ? ends : escapes;
    int flag = 0;
    int at = ByteSearch.find(buffer, start, limit, delimiters, ends, otherEnds, marks);
    while (buffer[at] == syntax.escape()) {
      flag = Fields.ESCAPED;
      at = ByteSearch.find(buffer, at + 2, limit, delimiters, ends, otherEnds, marks);
    }
    fields.add(start, at, flag);
    return at;
  }

  private int quoted(byte[] buffer, int start, int limit) {
    int flag = Fields.QUOTED;
    int at = ByteSearch.find(buffer, start, limit, quotes, quotes, escapes, escapes);
    while (buffer[at] == syntax.escape()
        || (at < limit && syntax.escape() == Syntax.NONE && buffer[at + 1] == syntax.quote())) {
      flag |= Fields.ESCAPED;
      at = ByteSearch.find(buffer, at + 2, limit, quotes, quotes, escapes, escapes);
    }
    if (at == limit) {
      openField = fields.count();
    } else if (buffer[at + 1] != syntax.delimiter() && !syntax.endsRecord(buffer[at + 1])) {
      strayField = strayField < 0 ? fields.count() : strayField;
      return plain(buffer, at + 1, limit);
    }
    fields.add(start, at, flag);
    return Math.min(at + 1, limit);
  }

  static boolean isAscii(byte[] buffer, int from, int to) {
    long seen = 0;
    for (int at = from; at < to; at += Long.BYTES) {
      seen |= ByteSearch.get(buffer, at);
    }
    return (seen & ByteSearch.TOPS) == 0;
  }
}
