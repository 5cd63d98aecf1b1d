package io.ladle.dialect.oracle.standin;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Answers some of a JDBC interface's calls itself, and hands the rest to H2. */
@FunctionalInterface
interface Forwarder {
  @Nullable Object answer(Call call) throws SQLException;

  /** A call on a proxy. */
  record Call(Object proxy, Method method, Object[] arguments) {
    String name() {
      return method.getName();
    }

    /** Makes the same call on another object. */
    @Nullable Object on(Object target) throws SQLException {
      try {
        return method.invoke(target, arguments);
      } catch (InvocationTargetException e) {
        if (e.getCause() instanceof SQLException error) {
          throw error;
        }
        throw new IllegalStateException(e.getCause());
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  static <T> T proxy(Class<T> type, Forwarder forwarder) {
    return type.cast(
        Proxy.newProxyInstance(
            Forwarder.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              if (method.getName().equals("equals")) {
                return proxy == arguments[0];
              }
              try {
                return forwarder.answer(
                    new Call(proxy, method, arguments == null ? new Object[0] : arguments));
              } catch (SQLException e) {
                throw Ora.from(e);
              }
            }));
  }
}
