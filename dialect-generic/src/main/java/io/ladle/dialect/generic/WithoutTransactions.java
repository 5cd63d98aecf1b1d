package io.ladle.dialect.generic;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;

/** A connection that has no transactions, and so has nothing to begin, commit or roll back. */
final class WithoutTransactions {
  private WithoutTransactions() {}

  static Connection around(Connection connection) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          try {
            return switch (method.getName()) {
              case "setAutoCommit", "commit", "rollback" -> null;
              case "getTransactionIsolation" -> Connection.TRANSACTION_NONE;
              default -> method.invoke(connection, arguments);
            };
          } catch (InvocationTargetException thrown) {
            throw thrown.getTargetException();
          }
        };
    return (Connection)
        Proxy.newProxyInstance(
            WithoutTransactions.class.getClassLoader(), new Class<?>[] {Connection.class}, handler);
  }
}
