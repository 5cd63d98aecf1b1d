package io.ladle.dialect.h2;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.ValueException;
import io.ladle.api.dialect.ColumnMapping;
import io.ladle.api.dialect.ColumnReader;
import io.ladle.api.dialect.ColumnReaders;
import io.ladle.api.dialect.Ordering;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.TypeMapping;
import io.ladle.api.option.Options;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Optional;
import java.util.function.Function;
import org.h2.engine.Constants;

/** H2's types. */
final class H2Types implements TypeMapping {
  private final SqlSyntax syntax;

  H2Types(SqlSyntax syntax) {
    this.syntax = syntax;
  }

  @Override
  public Optional<ColumnMapping> map(SqlColumn column, Options options) {
    String name = column.typeName();
    if (column.jdbcType() == Types.ARRAY) {
      return Optional.of(
          ColumnMapping.of(DataType.JSON, ColumnReaders.bytes())
              .selecting(array -> "CAST(" + array + " AS JSON)"));
    }
    int length = column.precision() < Constants.MAX_STRING_LENGTH ? column.precision() : 0;
    int scale = column.scale();
    return Optional.ofNullable(
        switch (name) {
          case "BOOLEAN" -> cast(DataType.BOOLEAN, ColumnReaders.booleans(), name);
          case "TINYINT" -> number(DataType.INT8, ColumnReaders.longs());
          case "SMALLINT" -> number(DataType.INT16, ColumnReaders.longs());
          case "INTEGER" -> number(DataType.INT32, ColumnReaders.longs());
          case "BIGINT" -> number(DataType.INT64, ColumnReaders.longs());
          case "REAL" -> cast(DataType.FLOAT32, ColumnReaders.floats(), name);
          case "DOUBLE PRECISION" -> cast(DataType.FLOAT64, ColumnReaders.doubles(), name);
          case "NUMERIC", "DECIMAL" -> decimal(column);
          case "DECFLOAT" -> cast(DataType.NUMERIC, H2Types::readDecfloat, name);
          case "CHARACTER" -> text(length, "CHARACTER(" + column.precision() + ")");
          case "CHARACTER VARYING", "VARCHAR_IGNORECASE" -> text(length, name);
          case "CHARACTER LARGE OBJECT" ->
              ColumnMapping.of(DataType.STRING, ColumnReaders.characterStreams());
          case "BINARY", "BINARY VARYING" ->
              ColumnMapping.of(DataType.binary(length), ColumnReaders.bytes())
                  .ordered(
                      Ordering.ofText(hex -> "X" + syntax.literal(hex))
                          .selecting(bytes -> "RAWTOHEX(" + bytes + ")"));
          case "BINARY LARGE OBJECT", "JAVA_OBJECT" ->
              ColumnMapping.of(DataType.BINARY, ColumnReaders.binaryStreams());
          case "UUID" -> cast(DataType.UUID, ColumnReaders.bytes(), name);
          case "JSON" -> ColumnMapping.of(DataType.JSON, ColumnReaders.bytes());
          case "DATE" -> cast(DataType.DATE, ColumnReaders.dates(), name);
          case "TIME" -> time(DataType.time(scale), ColumnReaders::times, "TIME(9)");
          case "TIMESTAMP" ->
              time(DataType.timestamp(scale), ColumnReaders::timestamps, "TIMESTAMP(9)");
          case "TIMESTAMP WITH TIME ZONE" ->
              time(DataType.instant(scale), ColumnReaders::instants, "TIMESTAMP(9) WITH TIME ZONE");
          default -> asText(column, options).orElse(null);
        });
  }

  @Override
  public Optional<ColumnMapping> asText(SqlColumn column, Options options) {
    return switch (column.jdbcType()) {
      case Types.ARRAY, Types.VARBINARY, Types.BLOB, Types.JAVA_OBJECT -> Optional.empty();
      default ->
          column.typeName().startsWith("ROW(") || column.typeName().equals("BINARY")
              ? Optional.empty()
              : Optional.of(
                  ColumnMapping.of(DataType.STRING, ColumnReaders.strings())
                      .selecting(H2Types::toText)
                      .ordered(
                          Ordering.ofText(syntax::literal)
                              .keyedBy(H2Types::toText)
                              .selecting(H2Types::toText)
                              .bytewiseBy(H2Types::toBytes)));
    };
  }

  private static String toText(String column) {
    return "CAST(" + column + " AS CHARACTER VARYING)";
  }

  private static String toBytes(String column) {
    return "STRINGTOUTF8(" + column + ")";
  }

  private static ColumnMapping number(DataType type, ColumnReader reader) {
    return ColumnMapping.of(type, reader).ordered(Ordering.ofNumbers());
  }

  private static ColumnMapping decimal(SqlColumn column) {
    DataType type =
        column.precision() < Constants.MAX_NUMERIC_PRECISION
            ? DataType.decimal(column.precision(), column.scale())
            : DataType.NUMERIC;
    return number(type, ColumnReaders.decimals(type));
  }

  private ColumnMapping text(int length, String sqlType) {
    return ColumnMapping.of(DataType.string(length), ColumnReaders.strings())
        .ordered(castTo(sqlType).bytewiseBy(H2Types::toBytes));
  }

  private ColumnMapping time(
      DataType type, Function<DataType, ColumnReader> reader, String sqlType) {
    return cast(type, reader.apply(type), sqlType);
  }

  private ColumnMapping cast(DataType type, ColumnReader reader, String sqlType) {
    return ColumnMapping.of(type, reader).ordered(castTo(sqlType));
  }

  private Ordering castTo(String sqlType) {
    return Ordering.ofText(text -> "CAST(" + syntax.literal(text) + " AS " + sqlType + ")");
  }

  /** H2 prints a DECFLOAT with an exponent, which a numeric does not have. */
  private static void readDecfloat(ResultSet result, int column, ColumnVector into, int row)
      throws SQLException {
    BytesVector values = (BytesVector) into;
    String text = result.getString(column);
    if (text == null) {
      values.setNull(row);
    } else if (!text.contains("E")) {
      values.set(row, text);
    } else {
      BigDecimal value = new BigDecimal(text);
      if (Math.abs((long) value.scale()) > values.maxValueSize()) {
        throw ValueException.tooLarge(values.maxValueSize());
      }
      values.set(row, value.toPlainString());
    }
  }
}
