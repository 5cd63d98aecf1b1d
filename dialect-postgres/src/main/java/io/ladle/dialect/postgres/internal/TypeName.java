package io.ladle.dialect.postgres.internal;

import io.ladle.api.data.DataType;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A type as {@code format_type} spells it, taken apart.
 *
 * @param base the name without its modifiers, such as {@code timestamp with time zone}
 * @param precision the first modifier, or -1 if there is none
 * @param scale the second modifier, or 0
 */
record TypeName(String base, int precision, int scale) {
  private static final Pattern MODIFIED =
      Pattern.compile("([a-z ]+)\\(([0-9]{1,9})(?:,(-?[0-9]{1,9}))?\\)(.*)");

  static TypeName parse(String spelling) {
    Matcher parts = MODIFIED.matcher(spelling);
    if (!parts.matches()) {
      return new TypeName(spelling, -1, 0);
    }
    return new TypeName(
        parts.group(1) + parts.group(4),
        Integer.parseInt(parts.group(2)),
        parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3)));
  }

  /** The spelling of an array's elements, if this is one. */
  static Optional<String> elementOf(String spelling) {
    return Optional.of(spelling)
        .filter(name -> name.endsWith("[]"))
        .map(name -> name.substring(0, name.length() - 2));
  }

  /** The one of Ladle's types that is this type's counterpart, if there is one. */
  Optional<DataType> closest() {
    int length = Math.max(precision, 0);
    int fraction = precision < 0 ? 6 : precision;
    return Optional.ofNullable(
        switch (base) {
          case "boolean" -> DataType.BOOLEAN;
          case "smallint" -> DataType.INT16;
          case "integer" -> DataType.INT32;
          case "bigint" -> DataType.INT64;
          case "real" -> DataType.FLOAT32;
          case "double precision" -> DataType.FLOAT64;
          case "numeric" -> precision < 0 ? DataType.NUMERIC : DataType.decimal(precision, scale);
          case "text", "name", "character varying", "character", "bpchar" ->
              DataType.string(length);
          case "bytea" -> DataType.BINARY;
          case "bit", "\"bit\"", "bit varying" -> DataType.bits(length);
          case "date" -> DataType.DATE;
          case "time without time zone" -> DataType.time(fraction);
          case "timestamp without time zone" -> DataType.timestamp(fraction);
          case "timestamp with time zone" -> DataType.instant(fraction);
          case "uuid" -> DataType.UUID;
          case "json", "jsonb" -> DataType.JSON;
          default -> null;
        });
  }

  /** Whether values are padded with spaces, which a cast to text would drop. */
  boolean isPadded() {
    return base.equals("character") || base.equals("bpchar");
  }
}
