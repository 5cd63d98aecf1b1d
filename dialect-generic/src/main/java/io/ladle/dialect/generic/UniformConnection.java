package io.ladle.dialect.generic;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Settles what JDBC leaves to each driver. Closing rolls back, where some drivers would commit and
 * others refuse. With no transactions, there is nothing to begin, commit or roll back.
 */
final class UniformConnection {
  private UniformConnection() {}

  static Connection around(Connection connection) throws SQLException {
    boolean transactional = connection.getMetaData().supportsTransactions();
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          try {
            if (transactional) {
              if (method.getName().equals("close")) {
                rollBack(connection);
              }
              return method.invoke(connection, arguments);
            }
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
            UniformConnection.class.getClassLoader(), new Class<?>[] {Connection.class}, handler);
  }

  private static void rollBack(Connection connection) {
    try {
      if (!connection.getAutoCommit()) {
        connection.rollback();
      }
    } catch (SQLException closedOrLost) {
      // Its transaction has ended with it.
    }
  }
}
