package io.ladle.dist.harness;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;

/**
 * The stand-in of dialect-oracle's tests, as jars that take the place of Oracle's driver in the
 * packaged plugin. Its database is a file, which one process can have open at a time.
 */
public final class OracleStandIn {
  private static final Path CLASSES =
      Path.of("../dialect-oracle/target/test-classes").toAbsolutePath();
  private static final String DRIVER = "io.ladle.dialect.oracle.standin.StandInDriver";

  private final Path folder;
  private final Path driver;
  private final Path h2;

  /** Puts the jars and an empty database in a folder. */
  public OracleStandIn(Path folder) throws Exception {
    this.folder = folder;
    driver =
        new JarMaker(folder)
            .compiled(CLASSES, "io/ladle/dialect/oracle/standin")
            .source(
                "OracleDriver",
                "package oracle.jdbc; public class OracleDriver extends " + DRIVER + " {}")
            .write(plugins().resolve("stand-in.jar"));
    Path shipped =
        Path.of(
            Class.forName("org.h2.Driver")
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
    h2 =
        Files.copy(
            shipped, Files.createDirectory(plugins().resolve("dialect-oracle")).resolve("h2.jar"));
  }

  /** The value for {@code --plugins}. */
  public Path plugins() {
    return folder.resolve("plugins");
  }

  /** A jdbc source or sink on the database, with more keys as JSON. */
  public String jdbc(String keys) {
    return """
        {"type": "jdbc", "url": "%s", "user": "app", "password": "marker-password", %s}"""
        .formatted(url(), keys);
  }

  private String url() {
    return "jdbc:oracle:stand-in:" + folder.resolve("database");
  }

  /** Runs statements of Oracle's SQL. */
  public void execute(String... statements)
      throws IOException, ReflectiveOperationException, SQLException {
    URL[] jars = {driver.toUri().toURL(), h2.toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader());
        Connection connection =
            loader
                .loadClass(DRIVER)
                .asSubclass(Driver.class)
                .getConstructor()
                .newInstance()
                .connect(url(), new Properties());
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }
}
