package io.ladle.internal.format.delimited;

import io.ladle.api.LadleException;
import io.ladle.api.connector.Risk;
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
import io.ladle.internal.format.text.ByteSearch;
import io.ladle.internal.format.text.Syntax;
import io.ladle.internal.format.text.TextOutput;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes records byte for byte as Sqoop does, and stops at one that will not read back. */
final class SqoopWriter implements FormatWriter {
  private static final String AMBIGUOUS =
      "rows are ambiguous as text: a value holds the delimiter, a line break or the quote, or is the text of NULL";
  private static final String HOLDS_MARK =
      "holds the delimiter or a line break; set \"escape\" (in a Sqoop line, --escaped-by '\\', alone or with --enclosed-by or --optionally-enclosed-by), or another \"delimiter\" with \"replaceBreaks\" (--fields-terminated-by '\\001' --hive-drop-import-delims)";
  private static final String HOLDS_QUOTE =
      "holds the quote; set \"escape\" too (in a Sqoop line, --escaped-by '\\')";
  private static final String IS_NULL_TEXT =
      "is the very text that stands for NULL; set another \"null\" (in a Sqoop line, --null-string, as in --null-string '\\\\N')";

  /**
   * These are meant to differ from every value. Any other, such as "" or 0, is meant to pass for
   * one.
   */
  private static final Set<String> NULL_MARKERS = Set.of("null", "\\N");

  private static final int OFFSET_LENGTH = "+00:00".length();

  private final Syntax syntax;
  private final boolean quoteAll;
  private final byte @Nullable [] replacement;
  private final TextOutput out;
  private final TaskContext context;
  private final Schema schema;
  private final long returns;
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
      DelimitedLayout layout,
      boolean quoteAll,
      Optional<String> replacement,
      List<String> booleanColumns,
      TextOutput out,
      TaskContext context) {
    this.schema = schema;
    this.quoteAll = quoteAll;
    this.replacement = replacement.map(text -> text.getBytes(StandardCharsets.UTF_8)).orElse(null);
    this.out = out;
    this.context = context;
    syntax = layout.syntax();
    delimiters = Syntax.word(syntax.delimiter());
    ends = syntax.endWord();
    // Hadoop and Hive end a line at a CR too.
    returns =
        syntax.terminator() == '\n' && syntax.quote() == Syntax.NONE
            ? ByteSearch.repeat('\r')
            : ends;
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
    return type.kind() == Kind.STRING || type.isJson() || type.kind() == Kind.UUID;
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
      writeField(nullText, nullText.length, column);
    } else {
      int length = print(vector, row, column);
      if (Arrays.equals(scratch, 0, length, nullText, 0, nullText.length)) {
        ambiguous = true;
        if (NULL_MARKERS.contains(new String(nullText, StandardCharsets.UTF_8))) {
          unreadable(column, IS_NULL_TEXT);
        }
      }
      writeField(scratch, length, column);
    }
  }

  private void unreadable(int column, String why) {
    if (!context.allows(Risk.AMBIGUOUS_TEXT)) {
      throw new LadleException(
          "column \"%s\": the text could not be read back, since a value %s; or to write it all the same, %s"
              .formatted(schema.column(column).name(), why, Risk.AMBIGUOUS_TEXT.consent()));
    }
    ambiguous = true;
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

  private void writeField(byte[] text, int length, int column) throws IOException {
    boolean canQuote = syntax.quote() != Syntax.NONE;
    boolean canEscape = syntax.escape() != Syntax.NONE;
    boolean parted =
        ByteSearch.find(text, 0, length, delimiters, delimiters, ends, returns) < length;
    boolean enclosed = quoteAll || (canQuote && parted);
    if (enclosed) {
      out.put((byte) syntax.quote());
    }
    int from = 0;
    if (canEscape) {
      long first = canQuote ? quotes : delimiters;
      long second = canQuote ? quotes : ends;
      int at = ByteSearch.find(text, 0, length, escapes, escapes, first, second);
      for (;
          at < length;
          at = ByteSearch.find(text, at + 1, length, escapes, escapes, first, second)) {
        out.put(text, from, at);
        out.put((byte) syntax.escape());
        from = at;
      }
    } else if (canQuote) {
      int quote = ByteSearch.find(text, 0, length, quotes, quotes, quotes, quotes);
      if (quote < length && (enclosed || quote == 0)) {
        unreadable(column, HOLDS_QUOTE);
      }
    } else if (parted) {
      unreadable(column, HOLDS_MARK);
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
