package io.ladle.dialect.postgres.internal;

import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.dialect.SqlColumn;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Optional;
import java.util.regex.Pattern;

/** The types of the columns of a table that a job creates. */
final class PostgresColumnTypes {
  private static final int MAX_VARCHAR = 10_485_760;
  private static final int MAX_VARBIT = 83_886_080;
  private static final int MAX_NUMERIC_DIGITS = 1000;
  private static final int MAX_FRACTION = 6;

  /** All that a type's spelling may have beyond its name in the catalogue. */
  private static final Pattern MODIFIERS =
      Pattern.compile(
          "((?<=^interval)( (year|month|day|hour|minute|second|to)){1,3})?"
              + "(\\(-?\\w+(,-?\\w+)*\\))?(?=( with(out)? time zone)?(\\[\\])?$)");

  private static final String KNOWN =
      """
      SELECT current_setting('server_version_num')::int, scale(0::money::numeric) FROM pg_type
      WHERE typtype <> 'p' AND ? IN (format_type(oid, NULL), format_type(oid, -1)) LIMIT 1""";

  private static final int FIRST_WITH_ANY_SCALE = 150_000;

  private PostgresColumnTypes() {}

  /** The type that the column had in PostgreSQL, if it still fits; or else the closest. */
  static String choose(Connection connection, Column column, boolean inKey) throws SQLException {
    Column.Origin origin = column.origin();
    if (origin != null
        && origin.dialect().equals(PostgresDialect.NAME)
        && fits(connection, origin.typeName(), column.type())) {
      return origin.typeName();
    }
    DataType type = column.type();
    return closest(column.hasSpareScale() ? type.mapLeaves(leaf -> DataType.NUMERIC) : type, inKey);
  }

  /** Whether this database has a type of that spelling, and it is read as the given one. */
  private static boolean fits(Connection connection, String spelling, DataType type)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(KNOWN)) {
      statement.setString(1, MODIFIERS.matcher(spelling).replaceFirst(""));
      try (ResultSet known = statement.executeQuery()) {
        if (!known.next()) {
          return false;
        }
        TypeName name = TypeName.parse(spelling);
        boolean oddScale = name.scale() < 0 || name.scale() > Math.max(name.precision(), 0);
        if (oddScale && known.getInt(1) < FIRST_WITH_ANY_SCALE) {
          return false;
        }
        SqlColumn column = new SqlColumn("", spelling, Types.OTHER, 0, known.getInt(2), true);
        Optional<String> element = TypeName.elementOf(spelling);
        return (element.isPresent() && type.isNested())
            ? innermost(type)
                .filter(it -> isReadAs(PostgresTypes.element(element.get()), it))
                .isPresent()
            : isReadAs(PostgresTypes.closest(column).orElse(DataType.STRING), type);
      }
    } catch (IllegalArgumentException impossibleModifiers) {
      return false;
    }
  }

  /** A survey of its values may have made a decimal of a number. */
  private static boolean isReadAs(DataType closest, DataType type) {
    return closest.equals(type)
        || (closest.equals(DataType.NUMERIC) && type.kind() == DataType.Kind.DECIMAL);
  }

  /** The type of the values in a list of any depth, unless they are maps or structs. */
  static Optional<DataType> innermost(DataType type) {
    return type.kind() == DataType.Kind.LIST
        ? innermost(type.members().get(0).type())
        : Optional.of(type).filter(leaf -> !leaf.isNested());
  }

  private static String closest(DataType type, boolean inKey) {
    // Lists of lists may be ragged, which no array is.
    if (type.kind() == DataType.Kind.LIST && !type.members().get(0).type().isNested()) {
      return closest(type.members().get(0).type(), inKey) + "[]";
    }
    int size = type.precision();
    // Nanoseconds that are not whole microseconds are refused as they arrive.
    String fraction = type.scale() < MAX_FRACTION ? "(" + type.scale() + ")" : "";
    return switch (type.kind()) {
      case BOOLEAN -> "boolean";
      case INT8, INT16 -> "smallint";
      case INT32 -> "integer";
      case INT64 -> "bigint";
      case FLOAT32 -> "real";
      case FLOAT64 -> "double precision";
      case DECIMAL, NUMERIC ->
          size == 0 || size > MAX_NUMERIC_DIGITS
              ? "numeric"
              : "numeric(" + size + "," + type.scale() + ")";
      case STRING -> size == 0 || size > MAX_VARCHAR ? "text" : "character varying(" + size + ")";
      case BINARY -> "bytea";
      case BITS -> size == 0 || size > MAX_VARBIT ? "bit varying" : "bit varying(" + size + ")";
      case DATE -> "date";
      case TIME -> "time" + fraction + " without time zone";
      case DURATION -> "interval";
      case TIMESTAMP -> "timestamp" + fraction + " without time zone";
      case INSTANT -> "timestamp" + fraction + " with time zone";
      case UUID -> "uuid";
      // Only json keeps a document's text, and only jsonb can be indexed.
      case JSON, LIST, MAP, STRUCT -> inKey ? "jsonb" : "json";
    };
  }
}
