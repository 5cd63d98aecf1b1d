package io.ladle.internal.format.text;

import io.ladle.api.LadleException;
import io.ladle.api.format.LineException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of a text, one at a time and in bounded memory.
 *
 * <p>From a file's start, a record's position is its line. From anywhere else lines cannot be
 * known, so it is the record's offset, and {@link Lines} counts them if a row turns out bad.
 */
public final class Records implements Closeable {
  private static final int SIZE = 128 << 10;
  private static final int SLACK = 16;
  private static final int HEAP_SHARE = 8;
  private static final byte[] BOM = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};

  /** Opens a file's records, just before the first of data. */
  @FunctionalInterface
  public interface Opener {
    Records open() throws IOException;
  }

  private final TextFile file;
  private final InputStream in;
  private final boolean countsLines;
  private final long maxValueSize;
  private final int maxRecord;
  private Syntax syntax;
  private RecordScanner scanner;
  private byte[] buffer;
  private byte[] unescaped = new byte[0];
  private long base;
  private int limit;
  private boolean exhausted;
  private int start;
  private int end;
  private int next;
  private long line;
  private long nextLine = 1;
  private long rangeEnd = Long.MAX_VALUE;
  private @Nullable QuoteDoubt doubt;
  private @Nullable JsonFraming json;

  /** Starts at an offset at which a record starts. At 0, it passes over a byte-order mark. */
  public Records(TextFile file, long offset, Syntax syntax, long maxValueSize) throws IOException {
    this.file = file;
    this.syntax = syntax;
    this.maxValueSize = maxValueSize;
    long heapShare = Math.min(Runtime.getRuntime().maxMemory() / HEAP_SHARE, 1 << 30);
    maxRecord = (int) Math.min(maxRecord(maxValueSize), heapShare);
    scanner = new RecordScanner(syntax);
    buffer = new byte[(int) Math.min(SIZE - 1, file.length() - offset) + 1 + SLACK];
    base = offset;
    countsLines = offset == 0;
    in = file.open(offset);
  }

  /** The longest record that any reader takes, whatever its heap. */
  static long maxRecord(long maxValueSize) {
    return Math.max(maxValueSize, SIZE);
  }

  /** Reads the records that follow by other rules. */
  public void use(Syntax other) {
    syntax = other;
    scanner = new RecordScanner(other);
  }

  /** Reads JSON's values as the records, wherever its lines end. */
  public void useJsonValues() {
    json = new JsonFraming();
  }

  /** Has the quotes taken for data, if they turn out to be. */
  void doubtQuotes(@Nullable QuoteDoubt quotes) {
    doubt = quotes;
  }

  void stopAt(long offset) {
    rangeEnd = offset;
  }

  /** Moves to the next record, if one starts before the end of the reader's range. */
  public boolean nextInRange() throws IOException {
    return nextOffset() < rangeEnd && next() && offset() < rangeEnd;
  }

  /** Moves to the next record, if there is one. */
  public boolean next() throws IOException {
    if (json != null) {
      return nextValue(json);
    }
    line = nextLine;
    while (true) {
      start = next;
      if (start < limit) {
        buffer[limit] = (byte) syntax.endWord();
        end = scanner.scan(buffer, start, limit);
        if (scanner.multiline && doubt != null && quotesAreData(doubt)) {
          continue;
        }
        // One more byte must be known, in case it is the LF of a CRLF.
        if (end + 1 < limit || exhausted) {
          break;
        }
      } else if (exhausted) {
        return false;
      }
      fill();
    }
    if (scanner.openField >= 0) {
      throw fault("%s opens a quote that is never closed".formatted(openField()), true);
    }
    boolean crlf = syntax.terminator() == Syntax.NONE && buffer[end] == '\r';
    next = Math.min(limit, crlf && buffer[end + 1] == '\n' ? end + 2 : end + 1);
    nextLine += scanner.multiline ? 1 + Lines.count(buffer, start, end, syntax) : 1;
    return true;
  }

  private boolean quotesAreData(QuoteDoubt quotes) throws IOException {
    boolean whole = end < limit || exhausted;
    boolean odd =
        scanner.strayField >= 0
            || Lines.count(buffer, start, end, syntax) > 0
            || (whole && (scanner.openField >= 0 || fields().count() != quotes.width()));
    boolean bare = quotes.isBare(odd);
    if (bare) {
      use(quotes.bare());
    }
    doubt = bare || quotes.isOver() ? null : quotes;
    return bare;
  }

  private boolean nextValue(JsonFraming framing) throws IOException {
    while (true) {
      for (; next < limit && framing.skips(buffer[next]); next++) {
        nextLine += buffer[next] == '\n' ? 1 : 0;
      }
      line = nextLine;
      start = next;
      end = JsonFraming.end(buffer, start, limit);
      if (end >= 0) {
        break;
      }
      if (!exhausted) {
        fill();
      } else if (start < limit || framing.inArray) {
        throw fault("the file ends inside its JSON, so it is cut short; get it again", false);
      } else {
        return false;
      }
    }
    next = end;
    nextLine += Lines.count(buffer, start, end - 1, syntax);
    fields().clear();
    fields().add(start, end, 0);
    scanner.ascii = RecordScanner.isAscii(buffer, start, end);
    return true;
  }

  /** Whether the JSON value is one of an array. */
  public boolean isInArray() {
    return json != null && json.inArray;
  }

  /** The number of lines that the record spans. */
  public int lineCount() {
    return 1 + Lines.count(buffer, start, end - 1, syntax);
  }

  /** False if another record with text in it is known to follow. */
  public boolean mayBeLast() {
    int at = next;
    while (at < limit && (buffer[at] == syntax.delimiter() || (buffer[at] & 0xff) <= ' ')) {
      at++;
    }
    return at == limit;
  }

  /** Whether it is known that only blanks and delimiters follow. */
  public boolean isLast() {
    return exhausted && mayBeLast();
  }

  private void fill() throws IOException {
    int kept = limit - start;
    int capacity = buffer.length - SLACK;
    if (kept == capacity) {
      if (capacity > maxRecord) {
        throw tooLong();
      }
      capacity = 2L * capacity >= maxRecord ? maxRecord + 2 : 2 * capacity;
    } else if (capacity > SIZE && kept < SIZE / 2) {
      capacity = SIZE;
      unescaped = new byte[0];
    }
    byte[] target = capacity + SLACK == buffer.length ? buffer : new byte[capacity + SLACK];
    System.arraycopy(buffer, start, target, 0, kept);
    buffer = target;
    base += start;
    next = 0;
    boolean first = base == 0 && limit == 0;
    try {
      for (limit = kept; limit < capacity && !exhausted; ) {
        int count = in.read(buffer, limit, Math.min(SIZE, capacity - limit));
        exhausted = count < 0;
        limit += Math.max(count, 0);
      }
    } catch (CharacterCodingException e) {
      throw file.misencoded(line + Lines.count(buffer, 0, limit, syntax), e);
    }
    if (first && limit >= BOM.length && Arrays.equals(buffer, 0, BOM.length, BOM, 0, BOM.length)) {
      next = BOM.length;
    }
  }

  private LadleException tooLong() throws IOException {
    String size = "the limit of " + maxRecord + " bytes for a record";
    String remedy =
        maxRecord < maxRecord(maxValueSize)
            ? "the limit is an eighth of the heap, so give the JVM more"
            : "raise the source's \"maxValueSize\", and the heap with it";
    return scanner.openField >= 0
        ? fault(
            "%s opens a quote that is not closed within %s (if the value is that long, %s)"
                .formatted(openField(), size, remedy),
            true)
        : fault("the record is longer than " + size + "; " + remedy, false);
  }

  private String openField() {
    return "field " + (scanner.openField + 1);
  }

  private LadleException fault(String what, boolean ofQuote) throws IOException {
    String remedy = "; close it, or set \"quote\" to \"\" for none" + escapeAdvice();
    return new LineException(where() + ": " + what + (ofQuote ? remedy : ""));
  }

  /** A clause for the fault of a record that has a backslash before a quote, or else nothing. */
  public String escapeAdvice() {
    for (int at = start;
        at + 1 < end && syntax.escape() == Syntax.NONE && syntax.terminator() == Syntax.NONE;
        at++) {
      if (buffer[at] == '\\' && buffer[at + 1] == syntax.quote()) {
        return "; if \\\" is a quote inside quotes, as Spark writes it, set \"escapes\" to \"spark\"";
      }
    }
    return "";
  }

  /** The record's line, in words. It may read the file up to there. */
  public String where() throws IOException {
    return countsLines ? "line " + line : new Lines(file, syntax).locate(position());
  }

  /** Where the record starts in the {@link #buffer}. */
  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  /** The array that holds the record until the next one is read. */
  public byte[] buffer() {
    return buffer;
  }

  public Fields fields() {
    return scanner.fields;
  }

  /** Whether the record is known to be ASCII. */
  public boolean isAscii() {
    return scanner.ascii;
  }

  /** The first field that goes on after its closing quote, or -1. */
  public int strayField() {
    return scanner.strayField;
  }

  /** Whether the record is an empty line, or spaces alone. */
  public boolean isBlank() {
    for (int at = start; at < end; at++) {
      if ((buffer[at] != ' ' && buffer[at] != '\t') || buffer[at] == syntax.delimiter()) {
        return false;
      }
    }
    return true;
  }

  /** The offset in the text at which the next record starts. */
  public long nextOffset() {
    return base + next;
  }

  /** The offset in the text at which the record starts. */
  public long offset() {
    return base + start;
  }

  public long position() {
    return countsLines ? line : offset();
  }

  /** The record as it was written. */
  public String content() {
    return new String(buffer, start, end - start, StandardCharsets.UTF_8);
  }

  /** Copies a field to {@link #unescaped} without its escapes, and returns its length. */
  public int unescape(int field) {
    int to = fields().end(field);
    int length = 0;
    if (unescaped.length < to - fields().start(field)) {
      unescaped = new byte[to - fields().start(field)];
    }
    long marks = Syntax.word(syntax.escape() == Syntax.NONE ? syntax.quote() : syntax.escape());
    int at = fields().start(field);
    while (at < to) {
      // A mark that ends the field stands for itself.
      int mark = ByteSearch.find(buffer, at, to - 1, marks, marks, marks, marks);
      System.arraycopy(buffer, at, unescaped, length, mark - at);
      length += mark - at;
      at = Math.min(mark + 1, to - 1);
      if (!syntax.escapesOutside()
          && at > mark
          && buffer[at] != syntax.quote()
          && buffer[at] != syntax.escape()) {
        unescaped[length++] = buffer[mark];
      }
      unescaped[length++] = buffer[at++];
    }
    return length;
  }

  public byte[] unescaped() {
    return unescaped;
  }

  /** A field's text, for where speed does not count. */
  public String text(int field) {
    if (fields().isEscaped(field)) {
      int length = unescape(field);
      return new String(unescaped, 0, length, StandardCharsets.UTF_8);
    }
    int from = fields().start(field);
    return new String(buffer, from, fields().end(field) - from, StandardCharsets.UTF_8);
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
