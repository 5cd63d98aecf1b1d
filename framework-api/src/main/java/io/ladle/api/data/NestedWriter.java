package io.ladle.api.data;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Builds lists, maps and structs, one at a time, as they lie in a {@link BytesVector}: as JSON with
 * one spelling for each value, so that equal values have equal bytes.
 *
 * <ul>
 *   <li>A list is an array. A map is an object whose names are its keys' text. A struct is an
 *       object with all of its type's fields, in their order.
 *   <li>Booleans, finite numbers and {@code json} documents are bare. Any other value is a string
 *       of its {@link TextForm}. NULL is {@code null}.
 * </ul>
 *
 * <p>The caller walks the type; the writer adds commas, colons and quotes. Not safe for threads.
 */
public final class NestedWriter {
  private static final int FIRST_SIZE = 256;
  private static final String ESCAPED = "\"\\\b\t\n\f\r";
  private static final String ESCAPES = "\"\\btnfr";

  private final long limit;
  private byte[] bytes = new byte[FIRST_SIZE];
  private byte[] text = new byte[0];
  private int size;
  private boolean follows;

  /** A writer that throws a {@link ValueException} once a value has more than this many bytes. */
  public NestedWriter(long limit) {
    this.limit = limit;
  }

  public void startList() {
    start('[');
  }

  public void endList() {
    end(']');
  }

  /** Starts a map or a struct. */
  public void startObject() {
    start('{');
  }

  public void endObject() {
    end('}');
  }

  /** Names the struct's field whose value comes next. */
  public void field(String name) {
    byte[] encoded = name.getBytes(StandardCharsets.UTF_8);
    separate();
    quote(encoded, encoded.length);
    colon();
  }

  /** Writes the key of the map's value that comes next. It must not be NULL. */
  public void key(TextForm form, ColumnVector vector, int row) {
    if (vector.isNull(row)) {
      throw new ValueException("a map has a NULL key");
    }
    int length = print(form, vector, row);
    separate();
    quote(text, length);
    colon();
  }

  public void key(Scalar key) {
    key(key.form(), key.vector(), 0);
  }

  /** Writes a row's value, or its NULL. */
  public void value(TextForm form, ColumnVector vector, int row) {
    if (vector.isNull(row)) {
      writeNull();
      return;
    }
    int length = print(form, vector, row);
    boolean bare =
        switch (form.type().kind()) {
          case BOOLEAN, JSON, LIST, MAP, STRUCT -> true;
          case INT8, INT16, INT32, INT64, FLOAT32, FLOAT64, DECIMAL, NUMERIC ->
              Ascii.isDigit(text[length - 1]);
          default -> false;
        };
    separate();
    if (bare) {
      add(text, 0, length);
    } else {
      quote(text, length);
    }
  }

  public void value(Scalar value) {
    value(value.form(), value.vector(), 0);
  }

  public void writeNull() {
    separate();
    room(4);
    size = Ascii.put("null", bytes, size);
  }

  /** Moves the finished value into a row, and makes ready for the next. */
  public void finish(BytesVector into, int row) {
    try {
      into.set(row, bytes, 0, size);
    } finally {
      clear();
    }
  }

  /** Forgets an unfinished value. */
  public void clear() {
    size = 0;
    follows = false;
    if (bytes.length > Batch.MAX_BYTES) {
      bytes = new byte[FIRST_SIZE];
      text = new byte[0];
    }
  }

  private int print(TextForm form, ColumnVector vector, int row) {
    int most = form.maxLength(vector, row);
    if (text.length < most) {
      text = new byte[most];
    }
    return form.print(vector, row, text, 0);
  }

  private void start(char bracket) {
    separate();
    add(bracket);
    follows = false;
  }

  private void end(char bracket) {
    add(bracket);
    follows = true;
  }

  private void colon() {
    add(':');
    follows = false;
  }

  private void separate() {
    if (follows) {
      add(',');
    }
    follows = true;
  }

  private void quote(byte[] value, int length) {
    add('"');
    int plain = 0;
    for (int i = 0; i < length; i++) {
      int next = value[i];
      if (next == '"' || next == '\\' || (next >= 0 && next < ' ')) {
        add(value, plain, i - plain);
        plain = i + 1;
        int known = ESCAPED.indexOf(next);
        String escape = known < 0 ? "\\u%04X".formatted(next) : "\\" + ESCAPES.charAt(known);
        room(escape.length());
        size = Ascii.put(escape, bytes, size);
      }
    }
    add(value, plain, length - plain);
    add('"');
  }

  private void add(char character) {
    room(1);
    bytes[size++] = (byte) character;
  }

  private void add(byte[] from, int start, int length) {
    room(length);
    System.arraycopy(from, start, bytes, size, length);
    size += length;
  }

  private void room(int more) {
    long needed = (long) size + more;
    if (needed > bytes.length) {
      if (needed > limit) {
        throw ValueException.tooLarge(limit);
      }
      bytes = Arrays.copyOf(bytes, Math.toIntExact(Math.max(needed, size + (long) size / 2)));
    }
  }
}
