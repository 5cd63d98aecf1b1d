package io.ladle.internal.codegen;

import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.lang.model.SourceVersion;

/**
 * One column as a field of the class.
 *
 * @param index the column's number, from 0
 * @param column the column
 * @param field the field's name
 * @param stem what follows "get", "set" and "with" in its accessors' names
 */
public record Property(int index, Column column, String field, String stem) {
  private static final int LONGEST_NAME = 64;
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{Nd}]+");

  /** Stems that would clash with the class's other methods, or hide a package. */
  private static final Set<String> TAKEN =
      Set.of("Class", "Field", "Fields", "FieldMap", "Java", "Org");

  /** A property for each column, with names that compile and that differ. */
  public static List<Property> of(Schema schema) {
    List<Property> properties = new ArrayList<>();
    Set<String> used = new HashSet<>();
    for (Column column : schema.columns()) {
      String words = camelCase(column.name());
      String base =
          words.isEmpty() || !Character.isLetter(words.codePointAt(0)) ? "Column" + words : words;
      base += TAKEN.contains(base) ? "_" : "";
      String stem = base;
      for (int n = 2; used.contains(stem) || used.contains("." + field(stem)); n++) {
        stem = base + "_" + n;
      }
      used.addAll(List.of(stem, "." + field(stem)));
      properties.add(new Property(properties.size(), column, field(stem), stem));
    }
    return properties;
  }

  /** The words of a name run together: order_id, ORDER_ID and "order id" all give OrderId. */
  static String camelCase(String name) {
    return WORD.matcher(name)
        .results()
        .map(MatchResult::group)
        .map(
            word ->
                word.equals(word.toUpperCase(Locale.ROOT)) ? word.toLowerCase(Locale.ROOT) : word)
        .flatMapToInt(word -> withFirst(word, Character::toUpperCase).codePoints())
        .filter(Character::isJavaIdentifierPart)
        .limit(LONGEST_NAME)
        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
        .toString();
  }

  private static String field(String stem) {
    String field = withFirst(stem, Character::toLowerCase);
    return SourceVersion.isKeyword(field) ? field + "_" : field;
  }

  private static String withFirst(String word, IntUnaryOperator change) {
    return Character.toString(change.applyAsInt(word.codePointAt(0)))
        + word.substring(word.offsetByCodePoints(0, 1));
  }

  JavaType type() {
    return JavaType.of(column.type());
  }

  /** A template with this field in place of each @. */
  String in(String template) {
    return template.replace("@", "this." + field);
  }
}
