package io.ladle.internal.jdbc.increment;

import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import io.ladle.api.dialect.Increments;
import io.ladle.internal.jdbc.split.Selection;
import io.ladle.internal.jdbc.split.SqlField;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values of one column of numbers or times. A time is its seconds since 1970. */
record NumberAxis(String column, DataType type, Increments sql) implements Axis {
  static final Pattern SPAN = Pattern.compile("(?i)([0-9]{1,30}(?:\\.[0-9]{1,30})?)\\s*([smhd]?)");

  private static final BigDecimal DAY = BigDecimal.valueOf(86_400);
  private static final int NANO_DIGITS = 9;
  static final BigDecimal YEAR_ONE =
      BigDecimal.valueOf(LocalDateTime.of(1, 1, 1, 0, 0).toEpochSecond(ZoneOffset.UTC));

  static NumberAxis of(SqlField field, Selection rows) {
    return new NumberAxis(field.quoted(), field.mapping().type(), rows.dialect().increments());
  }

  /** Whether all of a column's values are finite, exact numbers, which the database can order. */
  static boolean isNumber(SqlField field) {
    return field.isOrdered()
        && switch (field.mapping().type().kind()) {
          case INT8, INT16, INT32, INT64, DECIMAL -> true;
          default -> false;
        };
  }

  static boolean fits(DataType type) {
    return switch (type.kind()) {
      case INT8, INT16, INT32, INT64, DECIMAL, NUMERIC, DATE, TIMESTAMP, INSTANT -> true;
      default -> false;
    };
  }

  @Override
  public boolean isTime() {
    return isDate()
        || type.kind() == DataType.Kind.TIMESTAMP
        || type.kind() == DataType.Kind.INSTANT;
  }

  @Override
  public boolean isInteger() {
    return switch (type.kind()) {
      case INT8, INT16, INT32, INT64 -> true;
      default -> false;
    };
  }

  boolean isDate() {
    return type.kind() == DataType.Kind.DATE;
  }

  /** For a time: the distance from one value to the next. */
  BigDecimal step() {
    return isDate() ? DAY : BigDecimal.ONE.movePointLeft(type.scale());
  }

  @Override
  public BigDecimal atOrBelow(BigDecimal number) {
    return isTime()
        ? number.max(YEAR_ONE).divide(step(), 0, RoundingMode.FLOOR).multiply(step())
        : number;
  }

  @Override
  public BigDecimal between(BigDecimal low, BigDecimal high, int step, int steps) {
    BigDecimal way = high.subtract(low).multiply(BigDecimal.valueOf(step));
    return atOrBelow(low.add(way.divide(BigDecimal.valueOf(steps), 0, RoundingMode.FLOOR)));
  }

  static BigDecimal seconds(Duration time) {
    return BigDecimal.valueOf(time.toMillis(), 3);
  }

  static BigDecimal seconds(Instant time) {
    return BigDecimal.valueOf(time.toEpochMilli(), 3);
  }

  /** An overlap, or nothing if it has a unit where it should have none, or the reverse. */
  Optional<BigDecimal> span(String text) {
    Matcher parts = SPAN.matcher(text.strip());
    if (!parts.matches() || parts.group(2).isEmpty() == isTime()) {
      return Optional.empty();
    }
    long unit =
        switch (parts.group(2).toLowerCase(Locale.ROOT)) {
          case "m" -> 60;
          case "h" -> 3600;
          case "d" -> 86_400;
          default -> 1;
        };
    return Optional.of(new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(unit)));
  }

  @Override
  public BigDecimal parse(String text) {
    DataType form = isTime() ? type : DataType.NUMERIC;
    ColumnVector cell =
        new Batch(new Schema(List.of(new Column(column, form)), List.of())).vector(0);
    TextForm.of(form).parse(text, cell, 0);
    String printed = TextForm.of(form).print(cell, 0);
    if (printed.endsWith("nfinity") || printed.equals("NaN") || printed.endsWith("(BC)")) {
      throw new ValueException(printed + " cannot be a position");
    }
    if (cell instanceof LongVector ticks) {
      BigDecimal count = BigDecimal.valueOf(ticks.get(0));
      return isDate()
          ? count.multiply(DAY)
          : count.divide(BigDecimal.valueOf(type.ticksPerSecond()));
    }
    return new BigDecimal(printed);
  }

  /** The value of a cell that is not NULL. */
  BigDecimal read(ColumnVector cells, int row) {
    return parse(TextForm.of(type).print(cells, row));
  }

  @Override
  public String print(BigDecimal value) {
    if (!isTime()) {
      return value.toPlainString();
    }
    LocalDateTime time = time(value);
    String day = time.toLocalDate().toString();
    return isDate()
        ? day
        : day
            + " "
            + DateTimeFormatter.ISO_LOCAL_TIME.format(time)
            + (type.kind() == DataType.Kind.INSTANT ? "+00:00" : "");
  }

  @Override
  public Optional<NumberAxis> first() {
    return Optional.of(this);
  }

  @Override
  public BigDecimal firstOf(BigDecimal value) {
    return value;
  }

  @Override
  public String above(BigDecimal value, boolean inclusive) {
    return column + (inclusive ? " >= " : " > ") + literal(value);
  }

  @Override
  public String below(BigDecimal value, boolean inclusive) {
    return column + (inclusive ? " <= " : " < ") + literal(value);
  }

  @Override
  public String isNotNull() {
    return column + " IS NOT NULL";
  }

  String literal(BigDecimal value) {
    return isTime() ? sql.literal(type, time(value)) : value.toPlainString();
  }

  private static LocalDateTime time(BigDecimal value) {
    BigDecimal whole = value.setScale(0, RoundingMode.FLOOR);
    return LocalDateTime.ofEpochSecond(
        whole.longValueExact(),
        value.subtract(whole).movePointRight(NANO_DIGITS).intValueExact(),
        ZoneOffset.UTC);
  }
}
