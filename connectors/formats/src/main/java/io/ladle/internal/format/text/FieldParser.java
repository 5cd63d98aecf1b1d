package io.ladle.internal.format.text;

import com.google.common.base.Utf8;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DataType.Kind;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import io.ladle.api.option.Options;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses one column's fields. The standard spelling is tried first, so that a clean file pays for
 * no other. It guesses nothing: a refusal names the key that would make the value readable.
 */
public final class FieldParser {
  /** What to do about bytes that are not UTF-8. */
  public static final String SET_ENCODING =
      "set \"encoding\" to the file's, such as \"windows-1252\" or \"UTF-16\"";

  private static final Pattern GROUPED = Pattern.compile("[-+]?[0-9]+([.,'_\\h][0-9]+)+");
  private static final Pattern OTHER_DATE =
      Pattern.compile("(?s)(?![0-9]{4}-[0-9]{2}-).*[0-9]{2}.*");
  private static final Pattern NULL_WORD = Pattern.compile("(?i)null|\\\\N|#?n/?a|nan|none|nil|-");

  private final DataType type;
  private final TextForm form;
  private final boolean hasNullKey;
  private final int plainLength;
  private final FileSpellings file;
  private final int column;
  private final TextKeys.@Nullable Epoch epoch;

  /** Whether 1.234 may be a whole number. */
  private final boolean doubtsPoint;

  /** It is there once the job or a value has shown that the spelling is not the standard one. */
  private @Nullable Respeller respeller;

  FieldParser(DataType type, Options options, boolean hasNullKey, FileSpellings file, int column) {
    this.type = type;
    this.hasNullKey = hasNullKey;
    this.file = file;
    this.column = column;
    form = TextForm.of(type);
    plainLength =
        type.kind() != Kind.STRING
            ? -1
            : type.precision() == 0 ? Integer.MAX_VALUE : type.precision();
    epoch = isDate(type) ? options.find(TextKeys.EPOCH).orElse(null) : null;
    int marks = type.isNumber() ? TextKeys.marks(options) : Readings.DECIMAL_POINT;
    doubtsPoint = marks == Readings.BOTH && file.hasSemicolons();
    if (marks == Readings.DECIMAL_COMMA
        || epoch != null
        || (isDate(type) && options.has(TextKeys.DATE_FORMAT))) {
      respeller = new Respeller(type, file, column, epoch);
    }
  }

  /** Whether a text is one of the usual words for no value. */
  public static boolean isNullWord(String text) {
    return NULL_WORD.matcher(text).matches();
  }

  static boolean isDate(DataType type) {
    return type.kind() == Kind.DATE || type.kind() == Kind.TIMESTAMP || type.kind() == Kind.INSTANT;
  }

  /**
   * Sets a row to a field's value.
   *
   * @param ascii whether the bytes are known to be ASCII
   */
  public void parse(byte[] text, int from, int to, boolean ascii, ColumnVector vector, int row)
      throws IOException {
    if (to - from <= plainLength && ascii) {
      ((BytesVector) vector).set(row, text, from, to - from);
    } else if (respeller != null || (doubtsPoint && mayBeGrouped(text, from, to))) {
      if (!respell(text, from, to, vector, row)) {
        parseStandard(text, from, to, vector, row);
      }
    } else {
      try {
        form.parse(text, from, to - from, vector, row);
      } catch (ValueException e) {
        boolean hasOthers = type.isNumber() || isDate(type) || type.hasTicks();
        if (!hasOthers || !e.isMalformed() || !respell(text, from, to, vector, row)) {
          throw advised(text, from, to, e);
        }
      }
    }
  }

  private static boolean mayBeGrouped(byte[] text, int from, int to) {
    int end = Blanks.trim(text, from, to);
    return end - from > 4 && text[end - 4] == '.';
  }

  private boolean respell(byte[] text, int from, int to, ColumnVector vector, int row)
      throws IOException {
    if (respeller == null) {
      respeller = new Respeller(type, file, column, epoch);
    }
    return respeller.parse(text, from, to, vector, row);
  }

  /** Sets a row to a value whose spelling the format fixes, such as a JSON number. */
  public void parseStandard(byte[] text, int from, int to, ColumnVector vector, int row) {
    if (epoch != null && respeller != null && respeller.parseEpoch(text, from, to, vector, row)) {
      return;
    }
    try {
      form.parse(text, from, to - from, vector, row);
    } catch (ValueException e) {
      throw advised(text, from, to, e);
    }
  }

  private ValueException advised(byte[] text, int from, int to, ValueException fault) {
    return new ValueException(fault.getMessage() + advice(text, from, to, fault));
  }

  private String advice(byte[] bytes, int from, int to, ValueException fault) {
    if (!Utf8.isWellFormed(bytes, from, to - from)) {
      return "; " + SET_ENCODING;
    }
    if (plainLength >= 0 || to - from > 64) {
      return "";
    }
    String text = decode(bytes, from, to);
    boolean malformed = fault.isMalformed();
    boolean isNumber = type.isNumber();
    boolean isDate = isDate(type);
    if (hasNullKey && isNullWord(text)) {
      return "; if it stands for no value, set \"null\" to it";
    }
    if (isNumber && malformed && GROUPED.matcher(text).matches()) {
      return "; for a decimal comma or grouped digits, set \"decimalSeparator\" or"
          + " \"thousandsSeparator\"";
    }
    if (isNumber && malformed) {
      return "; a number has no unit or other text, so correct it, or load the column as text";
    }
    if (isDate && text.matches("[0-9]{5}([.,][0-9]+)?")) {
      return "; if it is a spreadsheet's serial number, format the cells as dates and save again";
    }
    if (isDate && text.matches("-?[0-9]{9,19}(\\.[0-9]+)?")) {
      return "; if it is a time since 1970, set \"epoch\" to its unit: seconds, milliseconds, microseconds or nanoseconds";
    }
    return isDate && malformed && OTHER_DATE.matcher(text).matches()
        ? "; set \"dateFormat\" to its spelling, such as \"d/M/yyyy\", \"M/d/yyyy\" or"
            + " \"d MMM yyyy\""
        : "";
  }

  static String decode(byte[] text, int from, int to) {
    return new String(text, from, to - from, StandardCharsets.UTF_8).strip();
  }
}
