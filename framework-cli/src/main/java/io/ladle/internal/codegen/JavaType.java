package io.ladle.internal.codegen;

import io.ladle.api.data.DataType;
import java.math.BigDecimal;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Optional;
import java.util.UUID;

/** The Java types of fields, each with the code that moves its values. */
enum JavaType {
  BOOLEAN(
      Boolean.class,
      "BOOLEAN",
      "orNull(rows.getBoolean($L), rows)",
      "in.readBoolean()",
      "out.writeBoolean(@);",
      "parseBoolean(text)"),
  INTEGER(
      Integer.class,
      "INTEGER",
      "orNull(rows.getInt($L), rows)",
      "in.readInt()",
      "out.writeInt(@);",
      "Integer.valueOf(text)"),
  LONG(
      Long.class,
      "BIGINT",
      "orNull(rows.getLong($L), rows)",
      "in.readLong()",
      "out.writeLong(@);",
      "Long.valueOf(text)"),
  FLOAT(
      Float.class,
      "REAL",
      "orNull(rows.getFloat($L), rows)",
      "in.readFloat()",
      "out.writeFloat(@);",
      "Float.valueOf(text)"),
  DOUBLE(
      Double.class,
      "DOUBLE",
      "orNull(rows.getDouble($L), rows)",
      "in.readDouble()",
      "out.writeDouble(@);",
      "Double.valueOf(text)"),
  DECIMAL(
      BigDecimal.class,
      "NUMERIC",
      "rows.getBigDecimal($L)",
      "new BigDecimal(Text.readString(in))",
      "Text.writeString(out, @.toString());",
      "new BigDecimal(text)"),
  STRING(
      String.class,
      "VARCHAR",
      "rows.getString($L)",
      "Text.readString(in)",
      "Text.writeString(out, @);",
      "text"),
  BYTES(
      byte[].class,
      "VARBINARY",
      "rows.getBytes($L)",
      "readBytes(in)",
      "WritableUtils.writeVInt(out, @.length);\nout.write(@);",
      "parseBytes(text)"),
  DATE(
      LocalDate.class,
      "DATE",
      "rows.getObject($L, LocalDate.class)",
      "LocalDate.ofEpochDay(in.readLong())",
      "out.writeLong(@.toEpochDay());",
      "parseDate(text)"),
  TIME(
      LocalTime.class,
      "TIME",
      "rows.getObject($L, LocalTime.class)",
      "LocalTime.ofNanoOfDay(in.readLong())",
      "out.writeLong(@.toNanoOfDay());",
      "LocalTime.parse(text)"),
  DURATION(
      Duration.class,
      "TIME",
      "parseDuration(rows.getString($L))",
      "Duration.ofSeconds(in.readLong(), in.readInt())",
      "out.writeLong(@.getSeconds());\nout.writeInt(@.getNano());",
      "parseDuration(text)"),
  TIMESTAMP(
      LocalDateTime.class,
      "TIMESTAMP",
      "rows.getObject($L, LocalDateTime.class)",
      "LocalDateTime.ofEpochSecond(in.readLong(), in.readInt(), ZoneOffset.UTC)",
      "out.writeLong(@.toEpochSecond(ZoneOffset.UTC));\nout.writeInt(@.getNano());",
      "parseTimestamp(text)"),
  INSTANT(
      Instant.class,
      "TIMESTAMP_WITH_TIMEZONE",
      "toInstant(rows.getObject($L, OffsetDateTime.class))",
      "Instant.ofEpochSecond(in.readLong(), in.readInt())",
      "out.writeLong(@.getEpochSecond());\nout.writeInt(@.getNano());",
      "parseInstant(text)"),
  ID(
      UUID.class,
      "OTHER",
      "parseUuid(rows.getString($L))",
      "new UUID(in.readLong(), in.readLong())",
      "out.writeLong(@.getMostSignificantBits());\nout.writeLong(@.getLeastSignificantBits());",
      "UUID.fromString(text)");

  final Class<?> boxed;

  /** The constant of {@link Types} for its NULL. */
  final String sqlType;

  /** Reads column number $L of {@code rows}. */
  final String fromResult;

  /** Reads a value from {@code in}. */
  final String fromInput;

  /** Writes the value @ to {@code out}. */
  final String toOutput;

  /** Parses {@code text}. */
  final String fromText;

  JavaType(
      Class<?> boxed,
      String sqlType,
      String fromResult,
      String fromInput,
      String toOutput,
      String fromText) {
    this.boxed = boxed;
    this.sqlType = sqlType;
    this.fromResult = fromResult;
    this.fromInput = fromInput;
    this.toOutput = toOutput;
    this.fromText = fromText;
  }

  static JavaType of(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> BOOLEAN;
      case INT8, INT16, INT32 -> INTEGER;
      case INT64 -> LONG;
      case FLOAT32 -> FLOAT;
      case FLOAT64 -> DOUBLE;
      case DECIMAL, NUMERIC -> DECIMAL;
      case STRING, JSON, LIST, MAP, STRUCT, BITS -> STRING;
      case BINARY -> BYTES;
      case DATE -> DATE;
      case TIME -> TIME;
      case DURATION -> DURATION;
      case TIMESTAMP -> TIMESTAMP;
      case INSTANT -> INSTANT;
      case UUID -> ID;
    };
  }

  /** Prints {@code value}, where its {@code toString} would not do. */
  Optional<String> toText() {
    return Optional.ofNullable(
        switch (this) {
          case DECIMAL -> "((BigDecimal) value).toPlainString()";
          case BYTES -> "formatBytes((byte[]) value)";
          case DATE -> "formatDate((LocalDate) value)";
          case TIME -> "DateTimeFormatter.ISO_LOCAL_TIME.format((LocalTime) value)";
          case DURATION -> "formatDuration((Duration) value)";
          case TIMESTAMP -> "formatTimestamp((LocalDateTime) value)";
          case INSTANT -> "formatInstant((Instant) value)";
          default -> null;
        });
  }

  /** The value @ as drivers take it. */
  String toParameter() {
    return switch (this) {
      case DURATION -> "formatDuration(@)";
      case INSTANT -> "toOffset(@)";
      default -> "@";
    };
  }
}
