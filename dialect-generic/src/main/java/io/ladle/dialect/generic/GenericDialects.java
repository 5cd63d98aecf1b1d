package io.ladle.dialect.generic;

import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.DialectFactory;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.pf4j.Extension;

/** Makes a dialect for each URL that one of the JDBC drivers beside it takes. */
@Extension
public final class GenericDialects implements DialectFactory {
  static final String NAME = "generic";

  private final List<Driver> drivers = new ArrayList<>();
  private final List<String> faults = new ArrayList<>();
  private boolean searched;

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String description() {
    return "Any other database whose JDBC driver's jar is in plugins/";
  }

  @Override
  public synchronized Optional<Dialect> dialectOf(String url) {
    search();
    return drivers.stream()
        .filter(driver -> takes(driver, url))
        .findFirst()
        .map(GenericDialect::new);
  }

  @Override
  public synchronized List<String> faults() {
    search();
    return List.copyOf(faults);
  }

  /** Starting a driver takes time, which a job on a real dialect must not spend. */
  private void search() {
    if (searched) {
      return;
    }
    searched = true;
    Iterator<Driver> found =
        ServiceLoader.load(Driver.class, GenericDialects.class.getClassLoader()).iterator();
    while (true) {
      try {
        if (!found.hasNext()) {
          return;
        }
        drivers.add(found.next());
      } catch (ServiceConfigurationError | LinkageError broken) {
        Throwable root = broken;
        while (root.getCause() != null) {
          root = root.getCause();
        }
        String fault =
            "a JDBC driver did not start (%s); it may need further jars beside it, or a newer Java"
                .formatted(root);
        if (faults.contains(fault)) {
          // The search does not get past every kind of error.
          return;
        }
        faults.add(fault);
      }
    }
  }

  private static boolean takes(Driver driver, String url) {
    try {
      return driver.acceptsURL(url);
    } catch (SQLException malformed) {
      return false;
    }
  }
}
