package io.ladle.internal.format.delimited;

import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DataType.Kind;
import io.ladle.api.data.Excerpts;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import io.ladle.api.format.ReadKeys;
import io.ladle.api.option.Options;
import io.ladle.internal.format.text.BadRecord;
import io.ladle.internal.format.text.FieldParser;
import io.ladle.internal.format.text.Fields;
import io.ladle.internal.format.text.FileSpellings;
import io.ladle.internal.format.text.Records;
import io.ladle.internal.format.text.TextReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the fields of delimited records into rows. */
final class RowDecoder implements TextReader.Decoder {
  /** The target of a field that the job leaves out. */
  static final int IGNORED = -1;

  /** The target of a field that the header does not name, and that must be empty. */
  static final int UNNAMED = -2;

  /** A lone field that holds one of these is a whole row, which another delimiter parts. */
  private static final Pattern OTHER_DELIMITER = Pattern.compile("[\\x01\\t|;,]");

  private final Schema schema;
  private final int[] targets;
  private final DelimitedLayout layout;
  private final TaskContext context;
  private final FieldParser[] parsers;
  private final byte[][] nullTexts;
  private final boolean[] canBeEmpty;
  private final boolean[] spacedBytes;
  private final boolean[] mayBeWords;
  private final boolean ragged;
  private final boolean guarded;
  private final boolean doubtsHiveNull;
  private final SqoopTextFormat.ExtraFields extraFields;
  private final Escapes escapes;
  private final boolean[] rawBytes;
  private final int named;
  private final @Nullable ExtraRows extras;
  private final boolean allNullable;
  private byte[] scratch = new byte[0];
  private int firstWidth;
  private boolean firstIsWider;

  RowDecoder(
      Schema schema,
      int[] targets,
      DelimitedLayout layout,
      Options options,
      FileSpellings spellings,
      @Nullable ExtraRows extras,
      TaskContext context) {
    this.extras = extras;
    this.schema = schema;
    this.targets = targets;
    this.layout = layout;
    this.context = context;
    parsers = new FieldParser[schema.size()];
    nullTexts = new byte[schema.size()][];
    canBeEmpty = new boolean[schema.size()];
    spacedBytes = new boolean[schema.size()];
    mayBeWords = new boolean[schema.size()];
    ragged = options.get(SqoopTextFormat.RAGGED);
    guarded = options.get(Formulas.KEY);
    extraFields = options.get(SqoopTextFormat.EXTRA_FIELDS);
    escapes = Escapes.of(options);
    doubtsHiveNull =
        layout.sqoop() && options.get(ReadKeys.FOREIGN) && !options.has(SqoopTextFormat.NULL);
    rawBytes = new boolean[schema.size()];
    for (int i = 0; i < parsers.length; i++) {
      DataType type = schema.column(i).type();
      parsers[i] = spellings.parser(i, true);
      String nullText = SqoopWriter.isString(type) ? layout.nullString() : layout.nullOther();
      nullTexts[i] = nullText.getBytes(StandardCharsets.UTF_8);
      spacedBytes[i] = layout.sqoop() && type.kind() == Kind.BINARY;
      mayBeWords[i] = layout.sqoop() && type.kind() == Kind.INT8;
      rawBytes[i] = escapes == Escapes.MYSQL && type.kind() == Kind.BINARY;
      canBeEmpty[i] =
          type.kind() == Kind.STRING || type.kind() == Kind.BITS || spacedBytes[i] || rawBytes[i];
    }
    named = named(targets);
    allNullable = schema.columns().stream().allMatch(Column::nullable);
  }

  /** The number of fields that a record must have. */
  static int named(int[] targets) {
    int count = targets.length;
    while (targets[count - 1] == UNNAMED) {
      count--;
    }
    return count;
  }

  @Override
  public boolean decode(Records records, Batch batch) throws IOException {
    Fields fields = records.fields();
    if (escapes == Escapes.POSTGRES
        && records.end() - records.start() == 2
        && records.content().equals("\\.")) {
      return false;
    }
    if (extraFields == SqoopTextFormat.ExtraFields.EVEN && !records.isBlank()) {
      checkEven(records);
    }
    if (fields.count() != targets.length
        || fields.start(0) == fields.end(0)
        || records.strayField() >= 0) {
      if (isNoRow(records)) {
        return false;
      }
      checkShape(records);
      for (int field = fields.count(); field < targets.length; field++) {
        if (targets[field] >= 0) {
          batch.vector(targets[field]).setNull(batch.size());
        }
      }
    }
    if (extras != null && extras.skips(records)) {
      return false;
    }
    for (int field = 0; field < Math.min(targets.length, fields.count()); field++) {
      int column = targets[field];
      if (column >= 0) {
        try {
          if (escapes == Escapes.NONE) {
            decodeField(records, field, column, batch.vector(column), batch.size());
          } else {
            decodeDumped(records, field, column, batch.vector(column), batch.size());
          }
        } catch (ValueException e) {
          throw new BadRecord(schema.column(column), e);
        }
      } else if (column == UNNAMED && !records.text(field).isBlank()) {
        throw new BadRecord(
            null,
            "field %d holds %s, but the header gives it no name; name it, choose the \"columns\" to"
                    .formatted(field + 1, Excerpts.quote(records.text(field)))
                + " read, or set \"skipLines\" if a title stands above the header");
      }
    }
    return true;
  }

  private void decodeField(Records records, int field, int column, ColumnVector vector, int row)
      throws IOException {
    Fields fields = records.fields();
    byte[] text = records.buffer();
    int from = fields.start(field);
    int to = fields.end(field);
    if (doubtsHiveNull
        && to - from == 2
        && text[from] == '\\'
        && text[from + 1] == 'N'
        && nullTexts[column].length != 2) {
      throw new ValueException(
          "\\N is how Hive writes NULL; set \"null\" to it (--input-null-string '\\\\N' --input-null-non-string '\\\\N'), or to \"null\" if it is a string here");
    }
    if (fields.isEscaped(field)) {
      from = 0;
      to = records.unescape(field);
      text = records.unescaped();
    }
    byte[] nullText = nullTexts[column];
    boolean isNull =
        to - from == nullText.length
            && (layout.sqoop() || !fields.isQuoted(field))
            && Arrays.equals(text, from, to, nullText, 0, nullText.length);
    if (isNull || (!canBeEmpty[column] && isSpaces(text, from, to))) {

      vector.setNull(row);
    } else if (mayBeWords[column] && to - from > 3 && Character.isLetter(text[from])) {
      TextForm.of(DataType.BOOLEAN).parse(text, from, to - from, vector, row);
    } else if (spacedBytes[column]) {
      parseSpacedBytes(text, from, to, column, vector, row);
    } else {
      int start = guarded && Formulas.isGuarded(text, from, to) ? from + 1 : from;
      parsers[column].parse(text, start, to, records.isAscii(), vector, row);
    }
  }

  /** A dump's NULL is known before its escapes are undone, so the same text escaped is a string. */
  private void decodeDumped(Records records, int field, int column, ColumnVector vector, int row)
      throws IOException {
    Fields fields = records.fields();
    int from = fields.start(field);
    int to = fields.end(field);
    byte[] nullText = nullTexts[column];
    if ((!fields.isQuoted(field)
            && Arrays.equals(records.buffer(), from, to, nullText, 0, nullText.length))
        || (from == to && !canBeEmpty[column])) {
      vector.setNull(row);
      return;
    }
    if (scratch.length < to - from) {
      scratch = new byte[to - from];
    }
    int length = escapes.unescape(records.buffer(), from, to, scratch);
    int most = schema.column(column).type().precision();
    if (!rawBytes[column]) {
      parsers[column].parse(
          scratch, 0, length, records.isAscii() && !fields.isEscaped(field), vector, row);
    } else if (most == 0 || length <= most) {
      ((BytesVector) vector).set(row, scratch, 0, length);
    } else {
      throw new ValueException(
          "a value of " + length + " bytes does not fit " + schema.column(column).type());
    }
  }

  private static boolean isSpaces(byte[] text, int from, int to) {
    int at = from;
    while (at < to && text[at] == ' ') {
      at++;
    }
    return at == to;
  }

  private void parseSpacedBytes(
      byte[] text, int from, int to, int column, ColumnVector vector, int row) {
    if (scratch.length < to - from + 2) {
      scratch = new byte[to - from + 2];
    }
    scratch[0] = '\\';
    scratch[1] = 'x';
    int length = 2;
    for (int at = from; at < to; at++) {
      if ((at - from) % 3 != 2) {
        scratch[length++] = text[at];
      } else if (text[at] != ' ') {
        String value = new String(text, from, to - from, StandardCharsets.UTF_8);
        throw new ValueException(Excerpts.quote(value) + " is not bytes such as 0a ff 00");
      }
    }
    parsers[column].parseStandard(scratch, 0, length, vector, row);
  }

  /**
   * Whether a record is a blank line, the end of a block of Markdown, or a spreadsheet's empty row.
   * One column has neither.
   */
  private boolean isNoRow(Records records) {
    if (targets.length == 1) {
      return false;
    }
    if (records.isBlank()
        || (layout.header() && records.fields().count() == 1 && records.content().equals("```"))) {
      return true;
    }
    if (layout.emptyRows() == DelimitedLayout.EmptyRows.KEEP || !isEmpty(records)) {
      return false;
    }
    if (layout.emptyRows() == DelimitedLayout.EmptyRows.SKIP) {
      return true;
    }
    if (allNullable && records.isLast()) {
      throw new BadRecord(
          null,
          "the file ends with nothing but delimiters, which may be a spreadsheet's empty rows or rows of NULLs; set \"emptyRows\" to \"skip\" or \"keep\"");
    }
    context.warn(
        allNullable
            ? "lines of nothing but delimiters were read as rows; set \"emptyRows\" to \"skip\" to"
                + " leave them out"
            : "lines of nothing but delimiters were skipped, since a column does not allow NULL",
        1);
    return !allNullable;
  }

  static boolean isEmpty(Records records) {
    Fields fields = records.fields();
    if (fields.count() > Fields.MOST) {
      return false;
    }
    for (int i = 0; i < fields.count(); i++) {
      if (fields.start(i) != fields.end(i) || fields.isQuoted(i)) {
        return false;
      }
    }
    return true;
  }

  /** The number of fields, less the extra ones at the end that are empty. */
  private int filledWidth(Records records) {
    Fields fields = records.fields();
    int count = fields.count();
    while (count > targets.length
        && count <= Fields.MOST
        && fields.start(count - 1) == fields.end(count - 1)) {
      count--;
    }
    return count;
  }

  /** Values that are left out on purpose are in every record, or in none. */
  private void checkEven(Records records) {
    int count = records.fields().count();
    if (firstWidth == 0) {
      firstWidth = count;
      firstIsWider = filledWidth(records) > targets.length;
    }
    if (count != firstWidth && (firstIsWider || filledWidth(records) > targets.length)) {
      throw shifted(records, firstWidth);
    }
  }

  private static BadRecord shifted(Records records, int width) {
    return new BadRecord(
        null,
        "%s has %d fields, not %d, so a value may hold the delimiter; name the file's \"quote\" or \"escape\" (--input-optionally-enclosed-by, --input-escaped-by), or to leave the last fields out, set \"extraFields\" to \"ignore\" (in a Sqoop line, name the columns to fill with --columns)"
            .formatted(Excerpts.quote(records.content()), records.fields().count(), width));
  }

  private void checkShape(Records records) {
    int stray = records.strayField();
    if (stray >= 0) {
      boolean known = stray < targets.length && targets[stray] >= 0;
      throw new BadRecord(
          known ? schema.column(targets[stray]).name() : null,
          "field %d goes on after its closing quote, in %s; %s, or set \"quote\" to \"\" for none"
                  .formatted(
                      stray + 1,
                      Excerpts.quote(records.content()),
                      layout.sqoop() ? "set \"escape\"" : "double each quote inside quotes")
              + records.escapeAdvice());
    }
    int count = records.fields().count();
    if (ragged
        && count < targets.length
        && !(count == 1 && OTHER_DELIMITER.matcher(records.content()).find())) {
      context.warn("rows had too few fields, and NULL took the place of the others", 1);
    } else if (layout.sqoop()
        && count > targets.length
        && count <= Fields.MOST
        && (ragged || extraFields != SqoopTextFormat.ExtraFields.REFUSE)) {
      if (!extraFields.leavesValuesOut() && filledWidth(records) > targets.length) {
        throw shifted(records, targets.length);
      }
    } else if (count < named || count > targets.length) {
      String advice =
          layout.header()
              ? "quote values that hold the delimiter, or set \"skipLines\" if a title or notes"
                  + " stand above the header, or \"delimiter\""
              : layout.sqoop() && count < named
                  ? SqoopTextFormat.TOO_FEW_FIELDS
                  : "see to \"delimiter\", \"quote\" and \"columns\"";
      throw new BadRecord(
          null,
          "%s has %d field%s, not %d; %s"
              .formatted(
                  Excerpts.quote(records.content()),
                  count,
                  count == 1 ? "" : "s",
                  named,
                  advice + records.escapeAdvice()));
    }
  }
}
