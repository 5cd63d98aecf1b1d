package io.ladle.dialect.oracle.internal;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.DataType;
import io.ladle.api.dialect.ColumnMapping;
import io.ladle.api.dialect.ColumnReader;
import io.ladle.api.dialect.ColumnReaders;
import io.ladle.api.dialect.Ordering;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.TypeMapping;
import io.ladle.api.option.Options;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Oracle's types as Ladle's. Whatever depends on a time zone file or on further jars of the driver
 * is converted by the server.
 */
final class OracleTypeMapping implements TypeMapping {
  private static final int INT32_DIGITS = 9;
  private static final int NANO_DIGITS = 9;

  /** As long as {@code +999999999-11}. */
  private static final DataType YEARS_AND_MONTHS = DataType.string(13);

  private final OracleOrderings orderings;

  OracleTypeMapping(OracleSyntax syntax) {
    orderings = new OracleOrderings(syntax);
  }

  @Override
  public Optional<ColumnMapping> map(SqlColumn column, Options options) {
    OracleType type = OracleType.of(column);
    return Optional.ofNullable(closest(type, column)).map(mapping -> ordered(mapping, type));
  }

  @Override
  public boolean measuresNumbers() {
    return true;
  }

  @Override
  public Optional<ColumnMapping> asText(SqlColumn column, Options options) {
    OracleType type = OracleType.of(column);
    return Optional.ofNullable(text(type, column)).map(mapping -> ordered(mapping, type));
  }

  private ColumnMapping ordered(ColumnMapping mapping, OracleType type) {
    Optional<Ordering> ordering = orderings.of(type);
    return ordering.isPresent() ? mapping.ordered(ordering.get()) : mapping;
  }

  private static @Nullable ColumnMapping closest(OracleType type, SqlColumn column) {
    // A computed time may be reported with no scale; nine digits then lose nothing.
    int scale = column.scale() < 0 || column.scale() > NANO_DIGITS ? NANO_DIGITS : column.scale();
    return switch (type) {
      case FIXED_NUMBER -> fixedNumber(column.precision(), column.scale());
      case NUMBER, FLOAT ->
          ColumnMapping.of(DataType.NUMERIC, ColumnReaders.decimals(DataType.NUMERIC));
      case BINARY_FLOAT -> ColumnMapping.of(DataType.FLOAT32, ColumnReaders.floats());
      case BINARY_DOUBLE -> ColumnMapping.of(DataType.FLOAT64, ColumnReaders.doubles());
      case BOOLEAN -> ColumnMapping.of(DataType.BOOLEAN, ColumnReaders.booleans());
      case RAW -> ColumnMapping.of(DataType.binary(length(column)), ColumnReaders.bytes());
      case LONG_RAW -> ColumnMapping.of(DataType.BINARY, ColumnReaders.binaryStreams());
      case BLOB -> ColumnMapping.of(DataType.BINARY, OracleReaders.blobs());
      case DATE -> timestamps(DataType.timestamp(0));
      case TIMESTAMP -> timestamps(DataType.timestamp(scale));
      case TIMESTAMP_TZ, TIMESTAMP_LOCAL_TZ ->
          timestamps(DataType.instant(scale)).selecting(OracleOrderings::inUtc);
      case INTERVAL_DS -> {
        DataType duration = DataType.duration(scale);
        yield ColumnMapping.of(duration, OracleReaders.intervals(duration))
            .selecting(OracleOrderings::intervalText);
      }
      case INTERVAL_YM ->
          ColumnMapping.of(YEARS_AND_MONTHS, ColumnReaders.strings())
              .selecting(name -> "TO_CHAR(" + name + ")");
      case JSON -> serializedJson(DataType.JSON);
      default -> text(type, column);
    };
  }

  private static ColumnMapping fixedNumber(int precision, int scale) {
    if (scale == 0 && precision <= DataType.MAX_LONG_DIGITS) {
      DataType integer = precision <= INT32_DIGITS ? DataType.INT32 : DataType.INT64;
      return ColumnMapping.of(integer, ColumnReaders.longs());
    }
    DataType decimal = DataType.decimal(precision, scale);
    if (!decimal.isLong()) {
      return ColumnMapping.of(decimal, ColumnReaders.decimals(decimal));
    }
    // The server's multiplication is exact, and spares a BigDecimal for each value.
    String factor = scale > 0 ? " * 1" + "0".repeat(scale) : "";
    return ColumnMapping.of(decimal, ColumnReaders.longs()).selecting(name -> name + factor);
  }

  private static ColumnMapping timestamps(DataType type) {
    return ColumnMapping.of(type, OracleReaders.timestamps(type));
  }

  private static @Nullable ColumnMapping text(OracleType type, SqlColumn column) {
    return switch (type) {
      case TEXT, NATIONAL_TEXT ->
          ColumnMapping.of(DataType.string(length(column)), ColumnReaders.strings());
      case LONG -> ColumnMapping.of(DataType.STRING, ColumnReaders.characterStreams());
      case CLOB, NCLOB -> ColumnMapping.of(DataType.STRING, OracleReaders.clobs());
      case ROWID -> ColumnMapping.of(DataType.STRING, ColumnReaders.strings());
      // Oracle's own text for a number may have an exponent, and drops the zero of 0.5.
      case FIXED_NUMBER, NUMBER, FLOAT ->
          ColumnMapping.of(DataType.STRING, ColumnReaders.decimals(DataType.NUMERIC));
      case BINARY_FLOAT -> written(OracleOrderings::floatText);
      case BINARY_DOUBLE -> written(OracleOrderings::doubleText);
      case BOOLEAN -> written(OracleOrderings::booleanText);
      case RAW -> hex(ColumnReaders.bytes());
      case LONG_RAW -> hex(ColumnReaders.binaryStreams());
      case BLOB -> hex(OracleReaders.blobs());
      case DATE -> converted(TimeFormat.DATE::toText);
      case TIMESTAMP -> converted(TimeFormat.TIMESTAMP::toText);
      case TIMESTAMP_TZ -> converted(TimeFormat.ZONED::toText);
      case TIMESTAMP_LOCAL_TZ ->
          converted(name -> TimeFormat.ZONED.toText(name + " AT TIME ZONE '+00:00'"));
      case INTERVAL_YM, INTERVAL_DS -> converted(OracleOrderings::intervalText);
      case JSON -> serializedJson(DataType.STRING);
      case XMLTYPE ->
          ColumnMapping.of(DataType.STRING, OracleReaders.clobs())
              .selecting(name -> "XMLSERIALIZE(CONTENT " + name + " AS CLOB)");
      case VECTOR ->
          ColumnMapping.of(DataType.STRING, OracleReaders.clobs())
              .selecting(name -> "VECTOR_SERIALIZE(" + name + " RETURNING CLOB)");
      case OTHER -> null;
    };
  }

  private static ColumnMapping serializedJson(DataType type) {
    return ColumnMapping.of(type, OracleReaders.clobs())
        .selecting(name -> "JSON_SERIALIZE(" + name + " RETURNING CLOB)");
  }

  private static ColumnMapping converted(UnaryOperator<String> toText) {
    return ColumnMapping.of(DataType.STRING, ColumnReaders.strings()).selecting(toText);
  }

  private static ColumnMapping written(Ordering.LiteralReader text) {
    return ColumnMapping.of(
        DataType.STRING,
        (result, column, into, row) -> {
          String value = text.read(result, column);
          if (value == null) {
            into.setNull(row);
          } else {
            ((BytesVector) into).set(row, value);
          }
        });
  }

  private static ColumnMapping hex(ColumnReader bytes) {
    HexFormat hex = HexFormat.of().withUpperCase();
    return ColumnMapping.of(
        DataType.STRING,
        (result, column, into, row) -> {
          bytes.read(result, column, into, row);
          BytesVector values = (BytesVector) into;
          if (!values.isNull(row)) {
            values.set(row, hex.formatHex(values.getBytes(row)));
          }
        });
  }

  private static int length(SqlColumn column) {
    return Math.max(0, column.precision());
  }
}
