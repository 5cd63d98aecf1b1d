package io.ladle.dialect.oracle.internal;

import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The types of a table that a load creates. */
final class OracleColumnTypes {
  private static final int FIRST_RELEASE_WITH_BOOLEAN = 23;

  /** A VARCHAR2 holds 4,000 bytes, and a character takes up to four. */
  static final int SURE_CHARACTERS = 1000;

  private static final int MAX_RAW_BYTES = 2000;

  /** Oracle's types that travel as text. An origin may come from a file, so this is strict. */
  private static final Pattern OWN_TEXT =
      Pattern.compile(
          "NCLOB|XMLTYPE|VECTOR|DATE|N(VARCHAR2|CHAR)\\(\\d{1,5}\\)"
              + "|TIMESTAMP\\(\\d\\)( WITH( LOCAL)? TIME ZONE)?"
              + "|INTERVAL YEAR\\(\\d\\) TO MONTH|INTERVAL DAY\\(\\d\\) TO SECOND\\(\\d\\)");

  private static final Pattern OWN_STRING = Pattern.compile("(VARCHAR2|CHAR)\\((\\d{1,4})\\)");

  private OracleColumnTypes() {}

  static String of(Column column, boolean inKey, int release) {
    DataType type = column.type();
    return switch (type.kind()) {
      case BOOLEAN -> release >= FIRST_RELEASE_WITH_BOOLEAN ? "BOOLEAN" : "NUMBER(1)";
      case INT8 -> "NUMBER(3)";
      case INT16 -> "NUMBER(5)";
      case INT32 -> "NUMBER(10)";
      case INT64 -> "NUMBER(19)";
      case FLOAT32 -> "BINARY_FLOAT";
      case FLOAT64 -> "BINARY_DOUBLE";
      case DECIMAL ->
          column.hasSpareScale()
              ? "NUMBER"
              : "NUMBER(" + type.precision() + "," + type.scale() + ")";
      case NUMERIC -> "NUMBER";
      case STRING, BITS -> text(column, inKey);
      // Oracle's JSON type rewrites a document, so only its own go back into one.
      case JSON, LIST, MAP, STRUCT -> ownType(column).equals("JSON") ? "JSON" : text(column, inKey);
      case BINARY -> binary(type.precision(), inKey);
      case UUID -> "RAW(16)";
      case DATE -> "DATE";
      case TIMESTAMP -> type.scale() == 0 ? "DATE" : "TIMESTAMP(" + type.scale() + ")";
      // A TIMESTAMP WITH TIME ZONE cannot be in a primary key (ORA-02329).
      case INSTANT ->
          "TIMESTAMP(" + type.scale() + ") WITH " + (inKey ? "LOCAL " : "") + "TIME ZONE";
      case TIME -> "INTERVAL DAY(1) TO SECOND(" + type.scale() + ")";
      case DURATION -> "INTERVAL DAY(9) TO SECOND(" + type.scale() + ")";
    };
  }

  /** Oracle stores an empty text or RAW as NULL, so only its own columns are sure to hold none. */
  static boolean keepsNotNull(Column column) {
    return switch (column.type().kind()) {
      case STRING, BITS, BINARY -> !ownType(column).isEmpty();
      default -> true;
    };
  }

  private static String text(Column column, boolean inKey) {
    String own = ownType(column);
    if (OWN_TEXT.matcher(own).matches()) {
      return own;
    }
    int length = column.type().precision();
    Matcher string = OWN_STRING.matcher(own);
    boolean fitted = string.matches() && string.group(2).equals(Integer.toString(length));
    if (length > 0 && (length <= SURE_CHARACTERS || (fitted && length <= 4 * SURE_CHARACTERS))) {
      return "VARCHAR2(" + length + " CHAR)";
    }
    // An index entry holds about 6,400 bytes, so three such columns can make a key.
    return inKey ? "VARCHAR2(2000 BYTE)" : "CLOB";
  }

  private static String binary(int length, boolean inKey) {
    if (length > 0 && length <= MAX_RAW_BYTES) {
      return "RAW(" + length + ")";
    }
    return inKey ? "RAW(" + MAX_RAW_BYTES + ")" : "BLOB";
  }

  /** The column's type in the Oracle that it came from, or an empty string. */
  static String ownType(Column column) {
    Column.Origin origin = column.origin();
    return origin != null && origin.dialect().equals("oracle") ? origin.typeName() : "";
  }
}
