package io.ladle.internal.plugin;

import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Collections;

/**
 * Takes a plugin's JDBC drivers out of {@link DriverManager}, where they put themselves and would
 * keep the plugin's classes for good. Only code of their own class loader may do that, so this
 * class is defined again in each plugin's, and uses nothing but the JDK.
 */
public final class DriverRelease implements AutoCloseable {

  @Override
  public void close() throws SQLException {
    // Listing them makes the plugin load its copy of each driver that the program has registered.
    DriverManager.getDrivers();
    for (Driver driver : Collections.list(DriverManager.getDrivers())) {
      if (getClass().getClassLoader().equals(driver.getClass().getClassLoader())) {
        DriverManager.deregisterDriver(driver);
      }
    }
  }
}
