package io.ladle.testkit;

import io.ladle.api.dialect.BulkLoader;
import io.ladle.api.dialect.BulkReader;
import io.ladle.api.dialect.Catalog;
import io.ladle.api.dialect.Connector;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.Loading;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Wraps a dialect so that a test can step in at its connections' calls. */
final class FaultyDialect {
  /** Runs in the place of a connection's method with no arguments, if it returns true. */
  @FunctionalInterface
  interface Fault {
    boolean strike(Connection real) throws SQLException;
  }

  @FunctionalInterface
  private interface Handler {
    @Nullable Object handle(Method method, @Nullable Object @Nullable [] arguments)
        throws Throwable;
  }

  private FaultyDialect() {}

  /** The dialect, with a fault at each call of {@code name} on any of its connections. */
  static Dialect of(Dialect dialect, String name, Fault fault) {
    return part(Dialect.class, dialect, name, fault);
  }

  /** Wraps a part and the parts that it gives, so that only the engine sees wrapped connections. */
  private static <T> T part(Class<T> type, Object real, String name, Fault fault) {
    return proxy(
        type,
        (method, arguments) -> {
          if (arguments != null
              && arguments[0] instanceof Connection given
              && Proxy.isProxyClass(given.getClass())) {
            arguments[0] = given.unwrap(Connection.class);
          }
          Object result = call(real, method, arguments);
          if (result instanceof Connection made) {
            return faulty(made, name, fault);
          }
          if (result instanceof Optional<?> optional) {
            return optional.map(value -> wrap(value, name, fault));
          }
          return result == null ? null : wrap(result, name, fault);
        });
  }

  private static Object wrap(Object value, String name, Fault fault) {
    return Stream.of(
            Connector.class, Catalog.class, Loading.class, BulkLoader.class, BulkReader.class)
        .filter(type -> type.isInstance(value))
        .<Object>map(type -> part(type, value, name, fault))
        .findFirst()
        .orElse(value);
  }

  /** Ends a connection as a broken network does, and gives the error that a driver then throws. */
  static SQLException lose(Connection real) throws SQLException {
    real.rollback();
    real.close();
    return new SQLException("the connection was reset", "08006");
  }

  private static Connection faulty(Connection real, String name, Fault fault) {
    return proxy(
        Connection.class,
        (method, arguments) -> {
          if (method.getName().equals("unwrap")) {
            return real;
          }
          return method.getName().equals(name) && arguments == null && fault.strike(real)
              ? null
              : call(real, method, arguments);
        });
  }

  private static <T> T proxy(Class<T> type, Handler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            FaultyDialect.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> handler.handle(method, arguments)));
  }

  private static @Nullable Object call(
      Object real, Method method, @Nullable Object @Nullable [] arguments) throws Throwable {
    try {
      return method.invoke(real, arguments);
    } catch (InvocationTargetException e) {
      throw Objects.requireNonNull(e.getCause());
    }
  }
}
