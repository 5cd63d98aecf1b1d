package io.ladle.api.data;

import java.nio.charset.StandardCharsets;

/**
 * Takes apart the lists, maps and structs that a {@link NestedWriter} built. The caller walks the
 * type. Not safe for threads.
 *
 * <pre>{@code
 * reader.open(vector, row);
 * reader.enter();                        // a list<struct<a:int32>>
 * while (reader.hasNext()) {
 *   if (!reader.takeNull()) {
 *     reader.enter();
 *     reader.field();                    // once for each field, in order
 *     reader.value(form, numbers, 0);
 *     reader.leave();
 *   }
 * }
 * }</pre>
 */
public final class NestedReader {
  private static final int HEX_ESCAPE = 6;

  private byte[] json = new byte[0];
  private int at;
  private int end;

  // The text of the last value or name: in the JSON itself, unless it had escapes.
  private byte[] text = json;
  private int textStart;
  private int textEnd;
  private byte[] unescaped = new byte[0];

  /** Starts at the value of a row that is not NULL. */
  public void open(BytesVector vector, int row) {
    open(vector.buffer(), vector.start(row), vector.start(row) + vector.length(row));
  }

  /** Starts at a text that is known to be JSON. */
  void open(byte[] document, int from, int to) {
    json = document;
    at = from;
    end = to;
  }

  /** Passes the next value if it is NULL, and says whether it was. */
  public boolean takeNull() {
    boolean absent = peek() == 'n';
    at += absent ? 4 : 0;
    return absent;
  }

  /** Whether a list comes next, for a caller that reads JSON of any shape. */
  public boolean isAtList() {
    return peek() == '[';
  }

  /** Goes into the list, map or struct that comes next. */
  public void enter() {
    peek();
    at++;
  }

  /** Whether a list or map has one more element or key. If not, this leaves it. */
  public boolean hasNext() {
    int next = peek();
    boolean closes = next == ']' || next == '}';
    at += closes || next == ',' ? 1 : 0;
    return !closes;
  }

  /** How many elements or keys the list or map that comes next has. It stays unread. */
  public int count() {
    int start = at;
    boolean map = peek() == '{';
    int count = 0;
    for (enter(); hasNext(); count++) {
      if (map) {
        name();
      }
      skip();
    }
    at = start;
    return count;
  }

  /** Moves to the value of a struct's next field. */
  public void field() {
    hasNext();
    name();
  }

  /** Leaves a struct whose fields have all been read. */
  public void leave() {
    hasNext();
  }

  /** Sets a row to a map's next key. Its value follows. */
  public void key(TextForm form, ColumnVector into, int row) {
    name();
    form.parse(text, textStart, textEnd - textStart, into, row);
  }

  public void key(Scalar into) {
    key(into.form(), into.cleared(), 0);
  }

  /** Sets a row to the next value, or to NULL. */
  public void value(TextForm form, ColumnVector into, int row) {
    if (takeNull()) {
      into.setNull(row);
      return;
    }
    if (peek() == '"' && form.type().kind() != DataType.Kind.JSON) {
      string();
    } else {
      text = json;
      textStart = at;
      skip();
      textEnd = at;
    }
    form.parse(text, textStart, textEnd - textStart, into, row);
  }

  public void value(Scalar into) {
    value(into.form(), into.cleared(), 0);
  }

  /** Reads the name of an object's member. */
  String memberName() {
    name();
    return new String(text, textStart, textEnd - textStart, StandardCharsets.UTF_8);
  }

  int offset() {
    return at;
  }

  void seek(int offset) {
    at = offset;
  }

  /** The first byte of what comes next. */
  int peek() {
    while (json[at] <= ' ') {
      at++;
    }
    return json[at];
  }

  /** Passes the next value, however deep it is. */
  void skip() {
    int depth = 0;
    do {
      switch (peek()) {
        case '"' -> passString();
        case '[', '{' -> {
          depth++;
          at++;
        }
        case ']', '}' -> {
          depth--;
          at++;
        }
        case ',', ':' -> at++;
        default -> {
          while (at < end && json[at] > ' ' && ",]}".indexOf(json[at]) < 0) {
            at++;
          }
        }
      }
    } while (depth > 0);
  }

  /** The refusal of the value that comes next. */
  ValueException refuse(String fault) {
    peek();
    int start = at;
    skip();
    return Ascii.refuse(json, start, at, fault);
  }

  private void name() {
    peek();
    string();
    enter();
  }

  /** Returns whether it had escapes. */
  private boolean passString() {
    boolean escapes = false;
    for (at++; json[at] != '"'; at++) {
      if (json[at] == '\\') {
        escapes = true;
        at++;
      }
    }
    at++;
    return escapes;
  }

  private void string() {
    textStart = at + 1;
    boolean escapes = passString();
    text = json;
    textEnd = at - 1;
    if (escapes) {
      unescape();
    }
  }

  private void unescape() {
    if (unescaped.length < textEnd - textStart) {
      unescaped = new byte[textEnd - textStart];
    }
    int size = 0;
    int next = textStart;
    while (next < textEnd) {
      if (json[next] != '\\') {
        unescaped[size++] = json[next++];
      } else if (json[next + 1] != 'u') {
        unescaped[size++] = (byte) "\"\\/\b\t\n\f\r".charAt("\"\\/btnfr".indexOf(json[next + 1]));
        next += 2;
      } else {
        int point = codePoint(next);
        byte[] encoded = Character.toString(point).getBytes(StandardCharsets.UTF_8);
        System.arraycopy(encoded, 0, unescaped, size, encoded.length);
        size += encoded.length;
        next += HEX_ESCAPE * Character.charCount(point);
      }
    }
    text = unescaped;
    textStart = 0;
    textEnd = size;
  }

  private int codePoint(int escape) {
    char first = unit(escape);
    if (!Character.isSurrogate(first)) {
      return first;
    }
    int next = escape + HEX_ESCAPE;
    boolean paired = next < textEnd && json[next] == '\\' && json[next + 1] == 'u';
    if (!paired || !Character.isSurrogatePair(first, unit(next))) {
      throw Ascii.refuse(json, textStart, textEnd, "has half of a surrogate pair");
    }
    return Character.toCodePoint(first, unit(next));
  }

  private char unit(int escape) {
    return (char) Integer.parseInt(new String(json, escape + 2, 4, StandardCharsets.US_ASCII), 16);
  }
}
