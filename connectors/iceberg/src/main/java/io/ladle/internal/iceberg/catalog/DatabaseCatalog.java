package io.ladle.internal.iceberg.catalog;

import io.ladle.api.LadleException;
import io.ladle.api.dialect.Connector;
import io.ladle.api.plugin.Installed;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.JdbcClientPool;
import org.apache.iceberg.jdbc.UncheckedSQLException;
import org.apache.iceberg.util.PropertyUtil;

/** Opens Iceberg's JDBC catalog through Ladle's dialects, and so with their drivers. */
final class DatabaseCatalog {
  private static final String NAME = "name";

  private DatabaseCatalog() {}

  /**
   * The catalog, if its own tables are there.
   *
   * @param makes whether to make them otherwise
   */
  static Optional<Catalog> open(
      Map<String, String> properties, TableStorage storage, Installed installed, boolean makes)
      throws SQLException, InterruptedException {
    String url = Objects.requireNonNull(properties.get(CatalogProperties.URI));
    Connector connector =
        installed
            .dialectOf(url)
            .orElseThrow(
                () ->
                    new LadleException(
                        "no plugin takes the catalog's \"uri\"; put its JDBC driver in plugins/"
                            + installed.faultNote()))
            .connector();
    JdbcClientPool pool =
        new JdbcClientPool(1, url, properties) {
          @Override
          protected Connection newClient() {
            Properties login = new Properties();
            login.putAll(
                PropertyUtil.propertiesWithPrefix(properties, JdbcCatalog.PROPERTY_PREFIX));
            login
                .keySet()
                .removeAll(Set.of("schema-version", "strict-mode", "init-catalog-tables"));
            try {
              return connector.connect(url, login);
            } catch (SQLException e) {
              throw new UncheckedSQLException(e, "cannot connect");
            }
          }
        };
    Optional<Catalog> opened = Optional.empty();
    try {
      Optional<List<String>> names = pool.run(connection -> names(connection, connector));
      if (names.isPresent() || makes) {
        JdbcCatalog catalog = new JdbcCatalog(same -> storage, same -> pool, names.isEmpty());
        catalog.initialize(name(properties, names.orElse(List.of())), properties);
        opened = Optional.of(catalog);
      }
      return opened;
    } finally {
      if (opened.isEmpty()) {
        pool.close();
      }
    }
  }

  private static Optional<List<String>> names(Connection connection, Connector connector)
      throws SQLException {
    List<String> names = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT catalog_name FROM iceberg_tables"
                    + " UNION SELECT catalog_name FROM iceberg_namespace_properties")) {
      while (rows.next()) {
        names.add(rows.getString(1));
      }
    } catch (SQLException e) {
      // SQLite's errors have no state.
      if (e.getSQLState() == null || connector.isUnknownName(e)) {
        return Optional.empty();
      }
      throw e;
    }
    return Optional.of(names);
  }

  /** Under another name than its readers use, a table would be there for Ladle alone. */
  private static String name(Map<String, String> properties, List<String> known) {
    if (!properties.containsKey(NAME) && known.size() > 1) {
      throw new LadleException(
          "the database holds the catalogs %s; choose one with \"name\" under \"catalog\""
              .formatted(String.join(", ", new TreeSet<>(known))));
    }
    return properties.getOrDefault(NAME, known.isEmpty() ? "default" : known.get(0));
  }
}
