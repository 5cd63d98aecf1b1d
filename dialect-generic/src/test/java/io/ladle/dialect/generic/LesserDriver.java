package io.ladle.dialect.generic;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;

/** Another driver's database, behind a prefix that takes one of its abilities away. */
public final class LesserDriver implements Driver {
  static final String WITHOUT_TRANSACTIONS = "jdbc:bare:";
  static final String LOSING_REPLIES = "jdbc:lossy:";

  @Override
  public Connection connect(String url, Properties login) throws SQLException {
    Connection real = DriverManager.getConnection(url.replaceFirst("jdbc:\\w+:", ""), login);
    return url.startsWith(LOSING_REPLIES) ? losingReplies(real) : withoutTransactions(real);
  }

  private static Connection losingReplies(Connection real) {
    return proxy(
        Connection.class,
        (proxy, method, arguments) -> {
          Object result = call(real, method, arguments);
          if (method.getName().equals("commit")) {
            throw new SQLException("the connection was lost", "08006");
          }
          return result;
        });
  }

  private static Connection withoutTransactions(Connection real) throws SQLException {
    DatabaseMetaData about = real.getMetaData();
    DatabaseMetaData lesser =
        proxy(
            DatabaseMetaData.class,
            (proxy, method, arguments) ->
                method.getName().matches("supports(Transaction.*|Savepoints)")
                    ? false
                    : call(about, method, arguments));
    return proxy(
        Connection.class,
        (proxy, method, arguments) ->
            switch (method.getName()) {
              case "getMetaData" -> lesser;
              case "setAutoCommit", "commit", "rollback", "setSavepoint" ->
                  throw new SQLFeatureNotSupportedException(method.getName());
              default -> call(real, method, arguments);
            });
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            LesserDriver.class.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private static Object call(Object target, Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException thrown) {
      throw thrown.getTargetException();
    }
  }

  @Override
  public boolean acceptsURL(String url) {
    return url.startsWith(WITHOUT_TRANSACTIONS) || url.startsWith(LOSING_REPLIES);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, Properties login) {
    return new DriverPropertyInfo[0];
  }

  @Override
  public int getMajorVersion() {
    return 1;
  }

  @Override
  public int getMinorVersion() {
    return 0;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException();
  }
}
