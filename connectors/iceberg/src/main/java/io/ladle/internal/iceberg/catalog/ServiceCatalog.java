package io.ladle.internal.iceberg.catalog;

import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTSessionCatalog;

/**
 * Opens Iceberg's REST catalog. Its files are reached as the tasks reach them, whatever it says.
 */
final class ServiceCatalog {
  private ServiceCatalog() {}

  static Catalog open(Map<String, String> properties, TableStorage storage) {
    RESTCatalog catalog =
        new RESTCatalog() {
          @Override
          protected RESTSessionCatalog newSessionCatalog(
              Function<Map<String, String>, RESTClient> clients) {
            return new RESTSessionCatalog(clients, (session, vended) -> storage);
          }
        };
    catalog.initialize("rest", properties);
    return catalog;
  }
}
