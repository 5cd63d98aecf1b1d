package io.ladle.internal.jdbc.mirror;

import com.google.common.collect.Iterables;
import io.ladle.api.data.Batch;
import io.ladle.api.data.DataType;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import io.ladle.api.dialect.Dialect;
import io.ladle.internal.jdbc.split.SqlField;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A table's key, whose values pass as lists of their {@linkplain TextForm texts}. */
final class PrimaryKey {
  /** Oracle's limit for one column. Servers plan a list of several as that many conditions. */
  private static final int LONGEST_LIST = 1000;

  private static final int LONGEST_LIST_OF_ROWS = 250;

  private final Dialect dialect;
  private final List<SqlField> fields;
  private final List<TextForm> forms;
  private final Batch cells;

  PrimaryKey(Dialect dialect, List<SqlField> fields) {
    this.dialect = dialect;
    this.fields = fields;
    forms = fields.stream().map(field -> TextForm.of(field.mapping().type())).toList();
    cells = new Batch(SqlField.schema(fields));
  }

  /** Whether a value of a column has a literal that finds it again. */
  static boolean fits(SqlField field) {
    return field.isOrdered()
        && switch (field.mapping().type().kind()) {
          case INT8, INT16, INT32, INT64, DECIMAL, NUMERIC, BOOLEAN -> true;
          case STRING, UUID, BINARY, DATE, TIMESTAMP, INSTANT -> true;
          default -> false;
        };
  }

  List<SqlField> fields() {
    return fields;
  }

  /** The key of a row whose first columns are the key's. */
  List<String> of(Batch batch, int row) {
    String[] texts = new String[forms.size()];
    for (int i = 0; i < texts.length; i++) {
      if (batch.vector(i).isNull(row)) {
        throw new ValueException("a key is NULL");
      }
      texts[i] = forms.get(i).print(batch.vector(i), row);
    }
    return List.of(texts);
  }

  /**
   * A key as {@link #of} spells it.
   *
   * @throws ValueException if it is none of this table's
   */
  List<String> respell(List<String> key) {
    parse(key);
    return of(cells, 0);
  }

  private void parse(List<String> key) {
    cells.clear();
    for (int i = 0; i < forms.size(); i++) {
      forms.get(i).parse(key.get(i), cells.vector(i), 0);
    }
  }

  /**
   * Conditions that between them hold of the rows with some keys.
   *
   * @throws ValueException if a key has no literal
   */
  List<String> conditions(Collection<List<String>> keys) {
    String columns = tuple(fields.stream().map(SqlField::key).toList());
    List<String> conditions = new ArrayList<>();
    for (List<List<String>> some :
        Iterables.partition(keys, fields.size() == 1 ? LONGEST_LIST : LONGEST_LIST_OF_ROWS)) {
      conditions.add(
          some.stream()
              .map(this::literal)
              .collect(Collectors.joining(", ", columns + " IN (", ")")));
    }
    return conditions;
  }

  private static String tuple(List<String> parts) {
    return parts.size() == 1 ? parts.get(0) : "(" + String.join(", ", parts) + ")";
  }

  private String literal(List<String> key) {
    parse(key);
    return tuple(IntStream.range(0, key.size()).mapToObj(i -> literal(i, key.get(i))).toList());
  }

  private String literal(int column, String text) {
    DataType type = forms.get(column).type();
    return switch (type.kind()) {
      case STRING, UUID -> dialect.syntax().literal(text);
      case BINARY -> dialect.increments().literal(cells.bytes(column).getBytes(0));
      case DATE, TIMESTAMP, INSTANT ->
          dialect.increments().literal(type, time(type, cells.longs(column).get(0)));
      case BOOLEAN -> text;
      default -> {
        if (!Character.isDigit(text.charAt(text.length() - 1))) {
          throw new ValueException("a key is not finite");
        }
        yield text;
      }
    };
  }

  private static LocalDateTime time(DataType type, long ticks) {
    try {
      long perSecond = type.kind() == DataType.Kind.DATE ? 1 : type.ticksPerSecond();
      LocalDateTime time =
          type.kind() == DataType.Kind.DATE
              ? LocalDate.ofEpochDay(ticks).atStartOfDay()
              : LocalDateTime.ofEpochSecond(
                  Math.floorDiv(ticks, perSecond),
                  (int) (Math.floorMod(ticks, perSecond) * (1_000_000_000 / perSecond)),
                  ZoneOffset.UTC);
      if (time.getYear() >= 1 && time.getYear() <= 9999 && Math.abs(ticks) != DataType.INFINITY) {
        return time;
      }
    } catch (DateTimeException beyond) {
      // As for any other year that has no literal.
    }
    throw new ValueException("a key lies outside the years 1 to 9999");
  }
}
