package io.ladle.internal.format.avro;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.avro.Schema;

/** Gives columns the names that Avro allows: ASCII letters, digits and underscores. */
public final class FieldNames {
  /** The property of a field that holds its column's name, where that differs. */
  static final String COLUMN_NAME = "columnName";

  private static final Pattern LEGAL = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  private FieldNames() {}

  /** Legal names stay. Others become distinct from all the rest, even in letter case. */
  public static List<String> of(List<String> columns) {
    Set<String> taken = new HashSet<>();
    columns.stream().filter(LEGAL.asMatchPredicate()).forEach(name -> taken.add(folded(name)));
    List<String> names = new ArrayList<>();
    for (String column : columns) {
      names.add(LEGAL.matcher(column).matches() ? column : replacement(column, taken));
    }
    return names;
  }

  private static String replacement(String column, Set<String> taken) {
    String base = column.replaceAll("[^A-Za-z0-9_]", "_");
    base = LEGAL.matcher(base).matches() ? base : "_" + base;
    String name = base;
    for (int number = 2; !taken.add(folded(name)); number++) {
      name = base + "_" + number;
    }
    return name;
  }

  private static String folded(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** The name of the column, or of the struct's field, that a field stands for. */
  static String column(Schema.Field field) {
    return Objects.requireNonNullElse(field.getProp(COLUMN_NAME), field.name());
  }
}
