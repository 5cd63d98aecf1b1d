package io.ladle.internal.format.delimited;

import io.ladle.api.format.LineException;
import io.ladle.internal.format.text.ByteSearch;
import io.ladle.internal.format.text.Records;
import io.ladle.internal.format.text.Syntax;
import java.io.IOException;

/**
 * Stops at a file with tabs that reads one way as a database's dump, and another way as plain text.
 * A dump doubles every backslash of its data, so one that starts no escape, anywhere in the file,
 * proves it plain.
 */
final class DumpCheck {
  private static final long BACKSLASHES = ByteSearch.repeat('\\');

  /** What the dumps put after a backslash. MySQL's leaves a tab or a line break as it is. */
  private static final String ESCAPED = "\\bfnrtv0\t";

  private enum Evidence {
    NONE,
    ESCAPES,
    PLAIN
  }

  private final Records.Opener opener;
  private final boolean nullIsKnown;
  private boolean plain;

  DumpCheck(Records.Opener opener, String nullText) {
    this.opener = opener;
    nullIsKnown = nullText.equals("\\N");
  }

  /** Checks the records in the first bytes of the file. */
  void checkStart(long bytes) throws IOException {
    try (Records lines = opener.open()) {
      lines.use(Syntax.LINES);
      while (!plain && lines.nextOffset() < bytes && lines.next()) {
        check(lines);
      }
    }
  }

  /** Checks the present record. The first one in doubt has the file searched for proof. */
  void check(Records record) throws IOException {
    Evidence found = plain ? Evidence.PLAIN : evidence(record);
    if (found == Evidence.ESCAPES && !hasProof()) {
      throw new LineException(
          record.where()
              + " has backslashes as in a database's dump, where \\N is NULL and \\t a tab; set \"escapes\" to \"postgres\" for the text of COPY, to \"mysql\" for that of INTO OUTFILE or mysqldump --tab, or to \"none\" if they are plain data");
    }
    plain = found != Evidence.NONE;
  }

  private boolean hasProof() throws IOException {
    try (Records lines = opener.open()) {
      lines.use(Syntax.LINES);
      while (lines.next()) {
        if (evidence(lines) == Evidence.PLAIN) {
          return true;
        }
      }
      return false;
    }
  }

  private Evidence evidence(Records record) {
    byte[] text = record.buffer();
    int start = record.start();
    int end = record.end();
    Evidence found = Evidence.NONE;
    for (int at = next(text, start, end); at < end; at = next(text, at + 2, end)) {
      boolean wholeField =
          at + 1 < end
              && (at == start || text[at - 1] == '\t')
              && (at + 2 == end || text[at + 2] == '\t');
      if (wholeField && text[at + 1] == 'N') {
        found = nullIsKnown ? found : Evidence.ESCAPES;
      } else if (at + 1 == end
          || ESCAPED.indexOf(text[at + 1]) >= 0
          || text[at + 1] == '\n'
          || text[at + 1] == '\r'
          || (end - start == 2 && text[at + 1] == '.')) {
        found = Evidence.ESCAPES;
      } else {
        return Evidence.PLAIN;
      }
    }
    return found;
  }

  private static int next(byte[] text, int from, int to) {
    return ByteSearch.find(text, from, to, BACKSLASHES, BACKSLASHES, BACKSLASHES, BACKSLASHES);
  }
}
