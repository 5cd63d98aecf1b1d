package io.ladle.internal.format.delimited;

import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import io.ladle.api.format.FormatWriter;
import io.ladle.internal.format.text.ByteSearch;
import io.ladle.internal.format.text.Syntax;
import io.ladle.internal.format.text.TextOutput;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes RFC 4180 records that end in LF. A field is quoted only where it could be misread. */
final class CsvWriter implements FormatWriter {
  /** Besides letters and digits, what the text of a number, time or binary may hold. */
  private static final String IN_TYPED_TEXT = "+-.: ()\\";

  /** The names that no reader could take for more than a name. */
  private static final Pattern PLAIN_NAME = Pattern.compile("[^\\s,;|=\\x{feff}]+( [^\\s,;|=]+)*");

  private static final byte[] NO_BYTES = {};
  private static final byte BOM_START = (byte) 0xef;

  private enum Way {
    /** The text is known to need no quotes. */
    PRINT,
    /** The vector's bytes are the text. */
    BYTES,
    /** As {@link #BYTES}, but a spreadsheet must not take it for a formula. */
    GUARD,
    /** The text is printed aside and looked at. */
    CHECK
  }

  private final Schema schema;
  private final TextOutput out;
  private final TextForm[] forms;
  private final Way[] ways;
  private final ColumnVector[] vectors;

  /** Those vectors of the present batch that take the quickest way. */
  private final @Nullable LongVector[] printable;

  private final byte delimiter;
  private final int quote;
  private final long delimiters;
  private final long quotes;
  private final byte[] nullText;
  private byte[] scratch = NO_BYTES;

  CsvWriter(
      Schema schema, Syntax syntax, String nullText, boolean header, boolean guards, TextOutput out)
      throws IOException {
    this.schema = schema;
    this.out = out;
    this.nullText = nullText.getBytes(StandardCharsets.UTF_8);
    delimiter = (byte) syntax.delimiter();
    quote = syntax.quote();
    delimiters = Syntax.word(delimiter);
    quotes = quote == Syntax.NONE ? delimiters : Syntax.word(quote);
    boolean safe = nullText.isEmpty() && !inTypedText(delimiter) && !inTypedText(quote);
    forms = new TextForm[schema.size()];
    ways = new Way[schema.size()];
    vectors = new ColumnVector[schema.size()];
    printable = new LongVector[schema.size()];
    for (int i = 0; i < forms.length; i++) {
      DataType type = schema.column(i).type();
      forms[i] = TextForm.of(type);
      ways[i] =
          switch (type.kind()) {
            case STRING -> guards ? Way.GUARD : Way.BYTES;
            case JSON, LIST, MAP, STRUCT, BITS, NUMERIC -> Way.BYTES;
            default -> safe ? Way.PRINT : Way.CHECK;
          };
    }
    if (header) {
      writeHeader(guards);
    }
  }

  private static boolean inTypedText(int mark) {
    return mark != Syntax.NONE
        && (Character.isLetterOrDigit(mark) || IN_TYPED_TEXT.indexOf(mark) >= 0);
  }

  private void writeHeader(boolean guards) throws IOException {
    for (int i = 0; i < forms.length; i++) {
      String name = guards ? Formulas.guard(schema.column(i).name()) : schema.column(i).name();
      byte[] text = name.getBytes(StandardCharsets.UTF_8);
      if (hasMark(text, 0, text.length)
          || (quote != Syntax.NONE && !PLAIN_NAME.matcher(name).matches())) {
        writeQuoted(text, 0, text.length, i);
      } else {
        out.put(text);
      }
      out.put(i == forms.length - 1 ? (byte) '\n' : delimiter);
    }
  }

  @Override
  public void write(Batch batch) throws IOException {
    for (int i = 0; i < forms.length; i++) {
      vectors[i] = batch.vector(i);
      printable[i] = ways[i] == Way.PRINT && vectors[i] instanceof LongVector it ? it : null;
    }
    BytesVector lines = batch.encoded();
    for (int row = 0; row < batch.size(); row++) {
      if (lines == null || lines.isNull(row)) {
        writeRow(row);
      } else {
        out.put(lines.buffer(), lines.start(row), lines.start(row) + lines.length(row));
      }
    }
  }

  private void writeRow(int row) throws IOException {
    int last = forms.length - 1;
    for (int i = 0; i <= last; i++) {
      byte after = i == last ? (byte) '\n' : delimiter;
      LongVector values = printable[i];
      if (values != null && !values.isNull(row)) {
        out.print(forms[i], values, row, after);
      } else {
        writeField(vectors[i], row, i);
        out.put(after);
      }
    }
  }

  private void writeField(ColumnVector vector, int row, int column) throws IOException {
    if (ways[column] == Way.BYTES && vector instanceof BytesVector values && !values.isNull(row)) {
      writeText(values.buffer(), values.start(row), values.start(row) + values.length(row), column);
    } else if (vector.isNull(row)) {
      out.put(nullText);
    } else if (ways[column] == Way.PRINT) {
      out.print(forms[column], vector, row);
    } else if (ways[column] == Way.GUARD) {
      writeGuarded((BytesVector) vector, row, column);
    } else {
      writeChecked(vector, row, column);
    }
  }

  private void writeGuarded(BytesVector values, int row, int column) throws IOException {
    int from = values.start(row);
    int length = values.length(row);
    if (!Formulas.needsGuard(values.buffer(), from, from + length)) {
      writeText(values.buffer(), from, from + length, column);
      return;
    }
    if (scratch.length <= length) {
      scratch = new byte[length + 1];
    }
    scratch[0] = Formulas.GUARD;
    System.arraycopy(values.buffer(), from, scratch, 1, length);
    writeText(scratch, 0, length + 1, column);
  }

  private void writeChecked(ColumnVector vector, int row, int column) throws IOException {
    int room = forms[column].maxLength(vector, row);
    if (scratch.length < room) {
      scratch = new byte[room];
    }
    writeText(scratch, 0, forms[column].print(vector, row, scratch, 0), column);
  }

  private void writeText(byte[] text, int from, int to, int column) throws IOException {
    int length = to - from;
    if (hasMark(text, from, to)
        || (length == nullText.length && Arrays.equals(text, from, to, nullText, 0, length))
        || (column == 0 && quote != Syntax.NONE && isRiskyStart(text, from, length))) {
      writeQuoted(text, from, to, column);
    } else {
      out.put(text, from, to);
    }
  }

  /** Whether a line could seem to start with a byte-order mark, or be psql's end of data. */
  private static boolean isRiskyStart(byte[] text, int from, int length) {
    return length >= 2
        && ((text[from] == BOM_START && text[from + 1] == (byte) 0xbb)
            || (length == 2 && text[from] == '\\' && text[from + 1] == '.'));
  }

  private boolean hasMark(byte[] text, int from, int to) {
    return ByteSearch.find(
            text, from, to, delimiters, quotes, ByteSearch.repeat('\n'), ByteSearch.repeat('\r'))
        < to;
  }

  private void writeQuoted(byte[] text, int from, int to, int column) throws IOException {
    if (quote == Syntax.NONE) {
      throw new ValueException(
              "a value holds the delimiter or a line break, or looks like NULL, and \"quote\" is"
                  + " empty; set \"quote\", or another \"delimiter\" or \"null\"")
          .inColumn(schema.column(column).name());
    }
    out.put((byte) quote);
    for (int next = from; next <= to; ) {
      int end = ByteSearch.find(text, next, to, quotes, quotes, quotes, quotes);
      out.put(text, next, end);
      out.put((byte) quote);
      if (end < to) {
        out.put((byte) quote);
      }
      next = end + 1;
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
