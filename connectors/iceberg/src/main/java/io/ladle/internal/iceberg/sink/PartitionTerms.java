package io.ladle.internal.iceberg.sink;

import io.ladle.api.data.ColumnNames;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Types.NestedField;

/** The entries of {@code partitionBy}, as Iceberg's transforms. */
final class PartitionTerms {
  private static final Pattern CALL =
      Pattern.compile(
          "(?is)\\s*(?:(year|month|day|hour)s?\\s*\\(|(bucket|truncate)\\s*\\(\\s*([0-9]{1,9})\\s*,)"
              + "(.+)\\)\\s*");

  private PartitionTerms() {}

  /**
   * The partitions that some terms state.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  static PartitionSpec spec(List<String> terms, Schema schema) {
    List<String> names = schema.columns().stream().map(NestedField::name).toList();
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    for (String term : terms) {
      Matcher call = CALL.matcher(term);
      boolean plain = names.contains(term) || !call.matches();
      String column =
          names.get(ColumnNames.require(plain ? term : call.group(4).strip(), names, "columns"));
      String transform =
          plain ? "" : Objects.requireNonNullElseGet(call.group(1), () -> call.group(2));
      switch (transform.toLowerCase(Locale.ROOT)) {
        case "year" -> spec.year(column);
        case "month" -> spec.month(column);
        case "day" -> spec.day(column);
        case "hour" -> spec.hour(column);
        case "bucket" -> spec.bucket(column, Integer.parseInt(call.group(3)));
        case "truncate" -> spec.truncate(column, Integer.parseInt(call.group(3)));
        default -> spec.identity(column);
      }
    }
    try {
      return spec.build();
    } catch (ValidationException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** The terms that state a table's partitions. */
  static List<String> of(PartitionSpec spec) {
    return spec.fields().stream()
        .filter(field -> !field.transform().isVoid())
        .map(
            field -> {
              String column = spec.schema().findColumnName(field.sourceId());
              String transform = field.transform().toString();
              if (field.transform().isIdentity()) {
                return column;
              }
              return transform.endsWith("]")
                  ? transform.replace("[", "(").replace("]", ", ") + column + ")"
                  : transform + "(" + column + ")";
            })
        .toList();
  }
}
