package io.ladle.dialect.generic;

import io.ladle.api.data.DataType;
import io.ladle.api.dialect.ColumnMapping;
import io.ladle.api.dialect.ColumnReaders;
import io.ladle.api.dialect.Ordering;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.TypeMapping;
import io.ladle.api.option.Options;
import java.util.Locale;
import java.util.Optional;

/** Which of Ladle's types each {@link ColumnStorage} becomes. */
record GenericTypes(SqlTraits traits) implements TypeMapping {
  static final int MICROS = 6;
  private static final int NANOS = 9;

  /** The type that holds a column's values, if there is one. */
  static Optional<DataType> typeOf(SqlColumn column) {
    int precision = column.precision();
    int digits = fractionDigits(column);
    return Optional.ofNullable(
        switch (ColumnStorage.of(column)) {
          case BOOLEAN -> DataType.BOOLEAN;
          case INT8 -> DataType.INT8;
          case INT16 -> DataType.INT16;
          case INT32 -> DataType.INT32;
          case INT64 -> DataType.INT64;
          case HUGE_INTEGER -> precision == 0 ? DataType.NUMERIC : DataType.decimal(precision, 0);
          case FLOAT32 -> DataType.FLOAT32;
          case FLOAT64, LOOSE_FLOAT -> DataType.FLOAT64;
          case DECIMAL, LOOSE_DECIMAL -> DataType.decimal(precision, column.scale());
          case FLOATING_DECIMAL -> DataType.NUMERIC;
          case TEXT, NATIONAL_TEXT, LARGE_TEXT -> DataType.string(precision);
          case CHECKED_TEXT, PRINTED, LOOSE_ANY -> DataType.STRING;
          case BYTES, PADDED_BYTES, LARGE_BYTES -> DataType.binary(precision);
          case DATE, LOOSE_DATE -> DataType.DATE;
          case TIME, LOOSE_TIME -> DataType.time(digits);
          case TIMESTAMP, LOOSE_TIMESTAMP -> DataType.timestamp(digits);
          case INSTANT -> DataType.instant(digits);
          case UUID -> DataType.UUID;
          case UNKNOWN -> null;
        });
  }

  /** Many drivers say 0 for every time. A value with more digits than these is refused. */
  private static int fractionDigits(SqlColumn column) {
    if (column.scale() > 0) {
      return Math.min(NANOS, column.scale());
    }
    return column.typeName().toUpperCase(Locale.ROOT).endsWith("_NS") ? NANOS : MICROS;
  }

  @Override
  public Optional<ColumnMapping> map(SqlColumn column, Options options) {
    return typeOf(column).map(type -> mapping(ColumnStorage.of(column), type));
  }

  private ColumnMapping mapping(ColumnStorage storage, DataType type) {
    return switch (storage) {
      case BOOLEAN -> ColumnMapping.of(type, CheckedReaders.booleans());
      case INT8, INT16, INT32, INT64, HUGE_INTEGER, DECIMAL, LOOSE_DECIMAL ->
          ColumnMapping.of(type, CheckedReaders.numbers(type))
              .ordered(Ordering.of(CheckedReaders::numberLiteral));
      case FLOATING_DECIMAL -> ColumnMapping.of(type, CheckedReaders.numbers(type));
      case FLOAT32, FLOAT64, LOOSE_FLOAT -> ColumnMapping.of(type, CheckedReaders.floats(type));
      case TEXT -> ColumnMapping.of(type, CheckedReaders.texts()).ordered(byText(""));
      case NATIONAL_TEXT -> ColumnMapping.of(type, CheckedReaders.texts()).ordered(byText("N"));
      case LOOSE_ANY -> ColumnMapping.of(type, CheckedReaders.texts());
      case LARGE_TEXT -> ColumnMapping.of(type, ColumnReaders.characterStreams());
      case CHECKED_TEXT, PRINTED, UNKNOWN -> ColumnMapping.of(type, ColumnReaders.strings());
      case BYTES, PADDED_BYTES, LARGE_BYTES -> ColumnMapping.of(type, CheckedReaders.bytes());
      case UUID -> ColumnMapping.of(type, CheckedReaders.uuids());
      case LOOSE_DATE, LOOSE_TIME, LOOSE_TIMESTAMP ->
          ColumnMapping.of(type, CheckedReaders.parsed(type));
      case DATE, TIME, TIMESTAMP, INSTANT -> {
        TimeColumn times = times(type);
        yield ColumnMapping.of(type, times::read)
            .selecting(times::select)
            .ordered(Ordering.of(times::literal).selecting(times::select));
      }
    };
  }

  private Ordering byText(String prefix) {
    return Ordering.ofText(text -> prefix + traits.literal(text));
  }

  /** A driver may take an instant through the JVM's zone, and lose the hour that is repeated. */
  private TimeColumn times(DataType type) {
    return new TimeColumn(type, type.kind() == DataType.Kind.INSTANT && traits.printsInstants());
  }

  @Override
  public Optional<ColumnMapping> asText(SqlColumn column, Options options) {
    return switch (ColumnStorage.of(column)) {
      case UNKNOWN, BYTES, PADDED_BYTES, LARGE_BYTES -> Optional.empty();
      case DATE, TIME, TIMESTAMP, INSTANT ->
          typeOf(column)
              .map(this::times)
              .map(
                  times ->
                      ColumnMapping.of(DataType.STRING, times::readText).selecting(times::select));
      case UUID, CHECKED_TEXT, PRINTED, LARGE_TEXT ->
          Optional.of(ColumnMapping.of(DataType.STRING, ColumnReaders.strings()));
      default -> Optional.of(ColumnMapping.of(DataType.STRING, CheckedReaders.texts()));
    };
  }
}
