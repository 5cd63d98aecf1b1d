package io.ladle.api.folder;

import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DataType.Kind;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Option;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An entry of {@code partitionBy}: a column, or a period of its dates or times, as in {@code
 * day(placed)}. A column that names folders is left out of the files, but one whose period does so
 * is not. Instants count in UTC.
 */
public record PartitionField(Column column, Optional<Period> period) {
  private static final Pattern CALL =
      Pattern.compile("(?is)\\s*(year|month|day|hour)\\s*\\((.*)\\)\\s*");
  private static final int HOURS = 24;
  private static final int MONTHS = 12;

  /** The length of time that one folder holds. */
  public enum Period {
    YEAR,
    MONTH,
    DAY,
    HOUR
  }

  /**
   * Reads a job's entries.
   *
   * @throws IllegalArgumentException with a clause for the user
   */
  public static List<PartitionField> parse(List<String> entries, Schema rows) {
    return entries.stream().map(entry -> parse(entry, rows)).distinct().toList();
  }

  private static PartitionField parse(String entry, Schema rows) {
    Matcher call = CALL.matcher(entry);
    boolean plain = !call.matches() || ColumnNames.find(entry, rows.names()).isPresent();
    String name = plain ? entry : call.group(2).strip();
    Column column = rows.column(ColumnNames.require(name, rows.names(), "columns"));
    if (plain) {
      return new PartitionField(column, Optional.empty());
    }
    Period period = Period.valueOf(call.group(1).toUpperCase(Locale.ROOT));
    PartitionField field = new PartitionField(column, Optional.of(period));
    if (!field.suitsColumn()) {
      throw new IllegalArgumentException(
          "%s needs a %s, and \"%s\" is %s"
              .formatted(
                  field,
                  period == Period.HOUR ? "timestamp" : "date or a timestamp",
                  column.name(),
                  column.type()));
    }
    if (rows.names().stream().anyMatch(field.name()::equalsIgnoreCase)) {
      throw new IllegalArgumentException(
          "the folders of %s would be named like the column \"%s\"; partition by that, or rename it"
              .formatted(field, field.name()));
    }
    return field;
  }

  /** The field whose folders have a name, if the rows have one. */
  public static Optional<PartitionField> named(String name, Schema rows) {
    List<PartitionField> all = new ArrayList<>();
    rows.columns().forEach(column -> all.add(new PartitionField(column, Optional.empty())));
    for (Column column : rows.columns()) {
      Stream.of(Period.values())
          .map(period -> new PartitionField(column, Optional.of(period)))
          .filter(PartitionField::suitsColumn)
          .forEach(all::add);
    }
    return all.stream().filter(field -> field.name().equals(name)).findFirst();
  }

  private boolean suitsColumn() {
    Kind kind = column.type().kind();
    return kind == Kind.TIMESTAMP
        || kind == Kind.INSTANT
        || (kind == Kind.DATE && !period.equals(Optional.of(Period.HOUR)));
  }

  /** What its folders are named: as the column, or as in {@code placed_day}. */
  public String name() {
    return column.name() + period.map(length -> "_" + Option.spelling(length)).orElse("");
  }

  /** The type of the values that its folders' names hold. */
  public DataType type() {
    return period
        .map(
            length ->
                switch (length) {
                  case YEAR -> DataType.INT32;
                  case DAY -> DataType.DATE;
                  case MONTH, HOUR -> DataType.STRING;
                })
        .orElse(column.type());
  }

  /** The number of the period in which a value of the column lies. An infinity stays one. */
  public long periodOf(long value) {
    if (Math.abs(value) == DataType.INFINITY) {
      return value;
    }
    DataType type = column.type();
    long hours =
        type.hasTicks() ? Math.floorDiv(value, type.ticksPerSecond() * 3600) : value * HOURS;
    long day = Math.floorDiv(hours, HOURS);
    return switch (period.orElseThrow()) {
      case HOUR -> hours;
      case DAY -> day;
      case MONTH -> {
        LocalDate date = LocalDate.ofEpochDay(day);
        yield date.getYear() * (long) MONTHS + date.getMonthValue() - 1;
      }
      case YEAR -> LocalDate.ofEpochDay(day).getYear();
    };
  }

  /** A period's number as a folder's value: 2024, 2024-01, 2024-01-31 or 2024-01-31-09. */
  public String text(long number) {
    if (Math.abs(number) == DataType.INFINITY) {
      return number > 0 ? "infinity" : "-infinity";
    }
    return switch (period.orElseThrow()) {
      case YEAR -> Long.toString(number);
      case MONTH -> YearMonth.of(0, 1).plusMonths(number).toString();
      case DAY -> LocalDate.ofEpochDay(number).toString();
      case HOUR ->
          LocalDate.ofEpochDay(Math.floorDiv(number, HOURS))
              + String.format(Locale.ROOT, "-%02d", Math.floorMod(number, HOURS));
    };
  }

  /** As a job writes it. */
  @Override
  public String toString() {
    return period
        .map(length -> Option.spelling(length) + "(" + column.name() + ")")
        .orElse(column.name());
  }
}
