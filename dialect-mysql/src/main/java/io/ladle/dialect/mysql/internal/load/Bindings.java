package io.ladle.dialect.mysql.internal.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DataType.Kind;
import io.ladle.api.dialect.ColumnBinder;
import io.ladle.api.dialect.ColumnBinding;
import io.ladle.api.dialect.ColumnBindings;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.TargetColumn;
import io.ladle.dialect.mysql.internal.read.MySqlTypes;
import io.ladle.dialect.mysql.internal.sql.MySqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Types;
import java.util.Optional;

/** The type in which each column takes its values, and how a statement's parameter gets them. */
final class Bindings {
  private Bindings() {}

  static Optional<ColumnBinding> of(TargetColumn column, Optional<Column> input) {
    return MySqlType.named(column.column().typeName())
        .map(
            own -> {
              DataType type = type(own, column, input);
              return ColumnBinding.of(type, Types.NULL, binder(own, new CellText(column, type)));
            });
  }

  /** The type that a column had, if it came from MySQL or MariaDB. */
  static Optional<MySqlType> origin(Column column) {
    return Optional.ofNullable(column.origin())
        .filter(origin -> origin.dialect().equals("mysql"))
        .flatMap(origin -> MySqlType.named(origin.typeName()));
  }

  private static DataType type(MySqlType own, TargetColumn target, Optional<Column> input) {
    SqlColumn column = target.column();
    Kind given = input.map(from -> from.type().kind()).orElse(Kind.STRING);
    DataType closest = MySqlTypes.dataType(own, column);
    return switch (own) {
      // BOOLEAN is this type, so text for it may be a number or a word.
      case TINYINT ->
          given == Kind.STRING && target.declaration().startsWith("tinyint(1)")
              ? DataType.STRING
              : closest;
      // The server would round to a declared scale in silence.
      case FLOAT, DOUBLE ->
          column.precision() > 0 ? DataType.decimal(column.precision(), column.scale()) : closest;
      case BIT -> given == Kind.BITS ? DataType.bits(column.precision()) : closest;
      case TIME -> given == Kind.TIME ? DataType.time(column.scale()) : closest;
      case DATE, DATETIME, TIMESTAMP -> {
        // The server's own text keeps zero dates.
        if (given == Kind.STRING && input.flatMap(Bindings::origin).equals(Optional.of(own))) {
          yield DataType.STRING;
        }
        // The session's zone is UTC.
        yield own == MySqlType.DATETIME && given == Kind.INSTANT
            ? DataType.instant(column.scale())
            : closest;
      }
      // The catalogue's length is that of the longest member as the catalogue shows it.
      case ENUM, SET -> DataType.STRING;
      default -> closest;
    };
  }

  /** Numbers are bound as numbers: the server would compare a key with text as two doubles. */
  private static ColumnBinder binder(MySqlType own, CellText text) {
    Kind kind = text.type().kind();
    if (own == MySqlType.BIT) {
      return (to, at, from, row) ->
          to.setBigDecimal(at, new BigDecimal(new BigInteger(1, text.bytes(from, row))));
    }
    return switch (kind) {
      case INT8, INT16, INT32, INT64 ->
          (to, at, from, row) -> to.setLong(at, text.whole(from, row));
      case DECIMAL, NUMERIC -> ColumnBindings.standard(text.type()).binder();
      case BINARY -> (to, at, from, row) -> to.setBytes(at, text.bytes(from, row));
      default -> (to, at, from, row) -> to.setString(at, new String(text.bytes(from, row), UTF_8));
    };
  }
}
