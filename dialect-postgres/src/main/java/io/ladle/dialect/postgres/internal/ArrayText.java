package io.ladle.dialect.postgres.internal;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.NestedReader;
import io.ladle.api.data.Scalar;
import io.ladle.api.data.ValueException;
import io.ladle.api.dialect.Load;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Spells a list, or any array of JSON, as the server spells an array. Other text stays as it is.
 */
final class ArrayText implements UnaryOperator<String> {
  /** The server's own text starts with a bracket only where it states the bounds. */
  private static final Pattern LIST = Pattern.compile("\\s*\\[(?![-+0-9\\s]*(:|]\\s*[=\\[]))");

  private static final int MOST_DIMENSIONS = 6;

  private final char delimiter;
  private final Scalar document = new Scalar(DataType.JSON);
  private final Scalar element;
  private final NestedReader in = new NestedReader();

  /** Whether the input is untyped text, in which a string may stand for the document in it. */
  private final boolean doubts;

  // Whether the present list has had nothing but such strings so far, and whether it has had any.
  private boolean mayBeQuoted;
  private boolean allQuoted;

  private ArrayText(String elementType, DataType bound) {
    delimiter =
        elementType.equals("box") ? ';' : elementType.matches("geo(metry|graphy).*") ? ':' : ',';
    // A list of strings holds documents as their text, and a document holds them as they are.
    boolean documents =
        elementType.matches("jsonb?")
            && !(bound.isNested() && bound.leaves().get(0).kind() == DataType.Kind.STRING);
    doubts = documents && bound.kind() == DataType.Kind.STRING;
    DataType own = PostgresTypes.element(elementType);
    // The server would round a float, and drop a date's time or a timestamp's zone.
    boolean unchecked =
        !bound.isNested() && (own.isDouble() || own.hasTicks() || own.kind() == DataType.Kind.DATE);
    element = new Scalar(documents ? DataType.JSON : unchecked ? own : DataType.STRING);
  }

  /** The spelling for a column of any type, whose values arrive as another. */
  static UnaryOperator<String> of(String typeName, DataType bound) {
    return TypeName.elementOf(typeName)
        .<UnaryOperator<String>>map(element -> new ArrayText(element, bound))
        .orElse(UnaryOperator.identity());
  }

  static UnaryOperator<String> of(Load.Field field) {
    return of(field.column().column().typeName(), field.binding().type());
  }

  @Override
  public synchronized String apply(String text) {
    if (!LIST.matcher(text).lookingAt()) {
      return text;
    }
    document.form().parse(text, document.cleared(), 0);
    in.open((BytesVector) document.vector(), 0);
    StringBuilder out = new StringBuilder();
    mayBeQuoted = doubts;
    allQuoted = false;
    list(out, 1);
    if (allQuoted) {
      throw new ValueException(
          "each element is a string that holds JSON; in the source's \"types\", make the column"
              + " \"list<string>\" to load the documents in them, or \"json\" to load them as strings");
    }
    return out.toString();
  }

  /** Whether the last element is a string whose content is a document. */
  private boolean isQuotedDocument(String json) {
    if (!json.startsWith("\"")) {
      return false;
    }
    NestedReader string = new NestedReader();
    string.open((BytesVector) element.vector(), 0);
    Scalar content = new Scalar(DataType.STRING);
    try {
      string.value(content);
      element.form().parse(content.form().print(content.vector(), 0), element.cleared(), 0);
      return true;
    } catch (ValueException plain) {
      return false;
    }
  }

  private void list(StringBuilder out, int depth) {
    if (depth > MOST_DIMENSIONS) {
      throw new ValueException("a list is deeper than the 6 dimensions of an array");
    }
    int start = out.append('{').length();
    for (in.enter(); in.hasNext(); ) {
      if (out.length() > start) {
        out.append(delimiter);
      }
      if (in.takeNull()) {
        out.append("NULL");
      } else if (in.isAtList()) {
        list(out, depth + 1);
      } else {
        in.value(element);
        String value = element.form().print(element.vector(), 0);
        if (mayBeQuoted) {
          allQuoted = isQuotedDocument(value);
          mayBeQuoted = allQuoted;
        }
        out.append('"').append(value.replace("\\", "\\\\").replace("\"", "\\\"")).append('"');
      }
    }
    if (depth > 1 && out.length() == start) {
      throw new ValueException("an array cannot hold an empty list; load it into a json column");
    }
    out.append('}');
  }
}
