package io.ladle.sqoop;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.io.Text;

/** Cuts one record of delimited text into its fields. */
public final class RecordParser {
  /** A record's quotes are wrong. A program may catch it, as it had to with Sqoop, or leave it. */
  public static final class ParseError extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    public ParseError(String message) {
      super(message);
    }
  }

  private final DelimiterSet marks;

  public RecordParser(DelimiterSet marks) {
    this.marks = marks;
  }

  public List<String> parseRecord(Text line) {
    return parseRecord(line.toString());
  }

  /** The fields of a record, with or without its terminator, less their quotes and escapes. */
  public List<String> parseRecord(CharSequence line) {
    List<String> fields = new ArrayList<>();
    StringBuilder field = new StringBuilder();
    boolean open = false;
    boolean closed = false;
    int at = 0;
    while (at < line.length()) {
      char c = line.charAt(at++);
      boolean more = at < line.length();
      boolean mark = c != DelimiterSet.NULL_CHAR;
      if (!open && c == marks.getFieldsTerminatedBy()) {
        fields.add(field.toString());
        field.setLength(0);
        closed = false;
      } else if (!open && !more && c == marks.getLinesTerminatedBy()) {
        break;
      } else if (closed) {
        throw new ParseError("field " + (fields.size() + 1) + " goes on after its closing quote");
      } else if (mark && more && c == marks.getEscapedBy()) {
        field.append(line.charAt(at++));
      } else if (mark && c == marks.getEnclosedBy() && (open || field.isEmpty())) {
        closed = open;
        open = !open;
      } else {
        field.append(c);
      }
    }
    if (open) {
      throw new ParseError("field " + (fields.size() + 1) + " has no closing quote");
    }
    fields.add(field.toString());
    return fields;
  }
}
