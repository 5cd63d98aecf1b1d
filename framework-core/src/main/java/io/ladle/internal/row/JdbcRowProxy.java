package io.ladle.internal.row;

import io.ladle.api.LadleException;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A row behind one of JDBC's wide interfaces, of which a record class needs only a few methods. */
abstract sealed class JdbcRowProxy implements InvocationHandler permits RowResultSet, RowStatement {

  private static final Object[] NONE = {};

  final Cells row;

  JdbcRowProxy(Cells row) {
    this.row = row;
  }

  final <T> T as(Class<T> type) {
    return type.cast(
        Proxy.newProxyInstance(JdbcRowProxy.class.getClassLoader(), new Class<?>[] {type}, this));
  }

  /** Answers one of the interface's own methods. */
  abstract @Nullable Object answer(Method method, Object[] arguments)
      throws SQLException, IOException;

  @Override
  public final @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws SQLException {
    Object[] given = arguments == null ? NONE : arguments;
    if (method.getDeclaringClass() == Object.class) {
      return switch (method.getName()) {
        case "equals" -> proxy == given[0];
        case "hashCode" -> System.identityHashCode(proxy);
        default -> "a row of " + row.schema().names();
      };
    }
    try {
      return answer(method, given);
    } catch (LadleException | IOException refused) {
      throw new SQLDataException(refused.getMessage(), refused);
    }
  }

  /** A column's index from its JDBC number. */
  final int index(int number) throws SQLException {
    if (number < 1 || number > row.schema().size()) {
      throw new SQLException(
          "there is no column %s; from 1, they are %s".formatted(number, row.schema().names()));
    }
    return number - 1;
  }

  /** The zone of the calendar that ends a call's arguments, if one does. */
  static Optional<ZoneId> zone(Object[] arguments) {
    return arguments[arguments.length - 1] instanceof Calendar calendar
        ? Optional.of(calendar.getTimeZone().toZoneId())
        : Optional.empty();
  }

  static SQLException unsupported(String what) {
    return new SQLFeatureNotSupportedException(
        what
            + " is not supported, as Ladle gives a record one row's values and no connection;"
            + " any value can be read and written as a string");
  }
}
