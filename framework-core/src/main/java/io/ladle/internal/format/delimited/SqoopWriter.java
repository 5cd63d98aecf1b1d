package io.ladle.internal.format.delimited;

import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DataType.Kind;
import io.ladle.api.data.DoubleVector;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.api.format.FormatWriter;
import io.ladle.internal.format.text.Syntax;
import io.ladle.internal.format.text.TextOutput;
import io.ladle.internal.format.text.Words;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes records byte for byte as Sqoop does, and counts those that will not read back. */
final class SqoopWriter implements FormatWriter {
  private static final String AMBIGUOUS =
      "rows are ambiguous as text: a value holds the delimiter, the terminator or the quote, or is"
          + " the text of NULL; set \"escape\" and \"null\", or use the format csv";
  private static final int OFFSET_LENGTH = "+00:00".length();

  private final Syntax syntax;
  private final boolean quoteAll;
  private final byte @Nullable [] replacement;
  private final TextOutput out;
  private final TaskContext context;
  private final DataType[] types;
  private final TextForm[] forms;
  private final boolean[] booleans;
  private final byte[][] nullTexts;
  private final long delimiters;
  private final long ends;
  private final long quotes;
  private final long escapes;
  private final StringBuilder digits = new StringBuilder();
  private byte[] scratch = new byte[0];
  private boolean ambiguous;

  SqoopWriter(
      Schema schema,
      Layout layout,
      boolean quoteAll,
      Optional<String> replacement,
      List<String> booleanColumns,
      TextOutput out,
      TaskContext context) {
    this.quoteAll = quoteAll;
    this.replacement = replacement.map(text -> text.getBytes(StandardCharsets.UTF_8)).orElse(null);
    this.out = out;
    this.context = context;
    syntax = layout.syntax();
    delimiters = Syntax.word(syntax.delimiter());
    ends = syntax.endWord();
    quotes = syntax.quote() == Syntax.NONE ? ends : Syntax.word(syntax.quote());
    escapes = syntax.escape() == Syntax.NONE ? ends : Syntax.word(syntax.escape());
    types = schema.columns().stream().map(Column::type).toArray(DataType[]::new);
    forms = Arrays.stream(types).map(TextForm::of).toArray(TextForm[]::new);
    booleans = new boolean[types.length];
    for (int i = 0; i < types.length; i++) {
      booleans[i] =
          types[i].kind() == Kind.INT8 && booleanColumns.contains(schema.column(i).name());
    }
    nullTexts =
        Arrays.stream(types)
            .map(type -> isString(type) ? layout.nullString() : layout.nullOther())
            .map(text -> text.getBytes(StandardCharsets.UTF_8))
            .toArray(byte[][]::new);
  }

  /** Whether Sqoop would hold the values in a Java string. */
  static boolean isString(DataType type) {
    return type.kind() == Kind.STRING || type.kind() == Kind.JSON || type.kind() == Kind.UUID;
  }

  @Override
  public void write(Batch batch) throws IOException {
    long count = 0;
    for (int row = 0; row < batch.size(); row++) {
      ambiguous = false;
      for (int i = 0; i < types.length; i++) {
        writeValue(batch.vector(i), row, i);
        out.put((byte) (i == types.length - 1 ? syntax.terminator() : syntax.delimiter()));
      }
      count += ambiguous ? 1 : 0;
    }
    if (count > 0) {
      context.warn(AMBIGUOUS, count);
    }
  }

  private void writeValue(ColumnVector vector, int row, int column) throws IOException {
    byte[] nullText = nullTexts[column];
    if (vector.isNull(row)) {
      writeField(nullText, nullText.length);
    } else {
      int length = print(vector, row, column);
      ambiguous |= Arrays.equals(scratch, 0, length, nullText, 0, nullText.length);
      writeField(scratch, length);
    }
  }

  /** Prints a value to the scratch array as Java's types do, and returns its length. */
  private int print(ColumnVector vector, int row, int column) {
    Kind kind = types[column].kind();
    int room = forms[column].maxLength(vector, row);
    reserve(kind == Kind.BINARY ? room + room / 2L : room);
    if (vector instanceof DoubleVector values) {
      return printFloat(values.get(row), kind == Kind.FLOAT32);
    }
    if (replacement != null && isString(types[column]) && kind != Kind.UUID) {
      return replaceBreaks((BytesVector) vector, row, replacement);
    }
    if (kind == Kind.BINARY) {
      return printSpaced((BytesVector) vector, row);
    }
    if (booleans[column] && ((LongVector) vector).get(row) >>> 1 == 0) {
      return TextForm.of(DataType.BOOLEAN).print(vector, row, scratch, 0);
    }
    int length = forms[column].print(vector, row, scratch, 0);
    if ((kind == Kind.TIMESTAMP || kind == Kind.INSTANT)
        && Math.abs(((LongVector) vector).get(row)) != DataType.INFINITY) {
      length -= kind == Kind.INSTANT ? OFFSET_LENGTH : 0;
      if (((LongVector) vector).get(row) % types[column].ticksPerSecond() == 0) {
        scratch[length++] = '.';
        scratch[length++] = '0';
      }
    }
    return length;
  }

  private int printFloat(double value, boolean single) {
    digits.setLength(0);
    if (single) {
      digits.append((float) value);
    } else {
      digits.append(value);
    }
    for (int i = 0; i < digits.length(); i++) {
      scratch[i] = (byte) digits.charAt(i);
    }
    return digits.length();
  }

  private int printSpaced(BytesVector values, int row) {
    int length = 0;
    for (int at = values.start(row); at < values.start(row) + values.length(row); at++) {
      scratch[length++] = (byte) Character.forDigit(values.buffer()[at] >> 4 & 15, 16);
      scratch[length++] = (byte) Character.forDigit(values.buffer()[at] & 15, 16);
      scratch[length++] = ' ';
    }
    return Math.max(0, length - 1);
  }

  private int replaceBreaks(BytesVector values, int row, byte[] with) {
    reserve((long) values.length(row) * with.length);
    int length = 0;
    for (int at = values.start(row); at < values.start(row) + values.length(row); at++) {
      byte value = values.buffer()[at];
      if (value == '\n' || value == '\r' || value == 1) {
        System.arraycopy(with, 0, scratch, length, with.length);
        length += with.length;
      } else {
        scratch[length++] = value;
      }
    }
    return length;
  }

  private void reserve(long room) {
    if (scratch.length < room) {
      scratch = new byte[Math.toIntExact(room)];
    }
  }

  private void writeField(byte[] text, int length) throws IOException {
    boolean canQuote = syntax.quote() != Syntax.NONE;
    boolean canEscape = syntax.escape() != Syntax.NONE;
    boolean parted = Words.find(text, 0, length, delimiters, delimiters, ends, ends) < length;
    boolean enclosed = quoteAll || (canQuote && parted);
    if (enclosed) {
      out.put((byte) syntax.quote());
    }
    int from = 0;
    if (canEscape) {
      long first = canQuote ? quotes : delimiters;
      long second = canQuote ? quotes : ends;
      int at = Words.find(text, 0, length, escapes, escapes, first, second);
      for (; at < length; at = Words.find(text, at + 1, length, escapes, escapes, first, second)) {
        out.put(text, from, at);
        out.put((byte) syntax.escape());
        from = at;
      }
    } else if (canQuote) {
      int quote = Words.find(text, 0, length, quotes, quotes, quotes, quotes);
      ambiguous |= quote < length && (enclosed || quote == 0);
    } else {
      ambiguous |= parted;
    }
    out.put(text, from, length);
    if (enclosed) {
      out.put((byte) syntax.quote());
    }
  }

  @Override
  public long spill() throws IOException {
    return out.spill();
  }

  @Override
  public void finish() throws IOException {
    out.finish();
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
