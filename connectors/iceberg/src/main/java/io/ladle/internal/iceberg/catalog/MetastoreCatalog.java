package io.ladle.internal.iceberg.catalog;

import com.google.common.collect.Maps;
import io.ladle.api.InvalidJobException;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.hive.HiveCatalog;
import org.apache.thrift.TException;

/** Opens Iceberg's Hive catalog, and gets its tokens. Only its jobs load Hive's classes. */
final class MetastoreCatalog {
  /** A metastore makes a lock at once or cannot make one, and Iceberg would ask for 3 minutes. */
  private static final String LOCK_CREATION_MILLIS = "10000";

  /** Iceberg would put a new database in Hive's default folder, on the client's file system. */
  private static final class InMetastoresWarehouse extends HiveCatalog {
    @Override
    public void createNamespace(Namespace database, Map<String, String> properties) {
      String warehouse = loadNamespaceMetadata(Namespace.of("default")).get("location");
      Map<String, String> placed = new HashMap<>(properties);
      placed.put("location", new Path(warehouse, database + ".db").toString());
      super.createNamespace(database, placed);
    }
  }

  private MetastoreCatalog() {}

  static Catalog open(Map<String, String> properties, Configuration hadoop) {
    HiveConf hive = configuration(properties, hadoop);
    HiveConf.ConfVars warehouse = HiveConf.ConfVars.METASTOREWAREHOUSE;
    boolean told =
        properties.containsKey(CatalogProperties.WAREHOUSE_LOCATION)
            || !hive.getVar(warehouse).equals(warehouse.getDefaultValue());
    HiveCatalog catalog = told ? new HiveCatalog() : new InMetastoresWarehouse();
    catalog.setConf(hive);
    catalog.initialize("hive", properties);
    return catalog;
  }

  /** What the client's hive-site.xml says of reaching the metastore, which a cluster's may not. */
  static Map<String, String> site(Configuration hadoop) {
    HiveConf hive = new HiveConf(hadoop, MetastoreCatalog.class);
    return Stream.of(
            HiveConf.ConfVars.METASTOREURIS,
            HiveConf.ConfVars.METASTORE_USE_THRIFT_SASL,
            HiveConf.ConfVars.METASTORE_KERBEROS_PRINCIPAL)
        .collect(Collectors.toMap(key -> key.varname, key -> hive.get(key.varname, "")));
  }

  /** The name of the metastore's token, if it wants Kerberos. */
  static Optional<String> tokenService(Map<String, String> properties, Configuration hadoop) {
    HiveConf hive = configuration(properties, hadoop);
    return hive.getBoolVar(HiveConf.ConfVars.METASTORE_USE_THRIFT_SASL)
        ? Optional.of(hive.getVar(HiveConf.ConfVars.METASTORE_TOKEN_SIGNATURE))
        : Optional.empty();
  }

  static String issueToken(Map<String, String> properties, Configuration hadoop)
      throws IOException {
    String user = UserGroupInformation.getCurrentUser().getUserName();
    try {
      HiveMetaStoreClient client = new HiveMetaStoreClient(configuration(properties, hadoop));
      try {
        return client.getDelegationToken(user, user);
      } finally {
        client.close();
      }
    } catch (TException e) {
      throw new IOException("the metastore gave no token: " + e.getMessage(), e);
    }
  }

  private static HiveConf configuration(Map<String, String> properties, Configuration hadoop) {
    HiveConf hive = new HiveConf(hadoop, MetastoreCatalog.class);
    hive.setClassLoader(MetastoreCatalog.class.getClassLoader());
    hive.setIfUnset("iceberg.hive.lock-creation-timeout-ms", LOCK_CREATION_MILLIS);
    Maps.filterKeys(properties, key -> key.startsWith("hive.") || key.startsWith("iceberg."))
        .forEach(hive::set);
    String uri =
        properties.getOrDefault(
            CatalogProperties.URI, hive.getVar(HiveConf.ConfVars.METASTOREURIS));
    if (uri.isBlank()) {
      throw new InvalidJobException(
          "$", "a hive catalog needs its \"uri\", such as thrift://HOST:9083, or a hive-site.xml");
    }
    hive.setVar(HiveConf.ConfVars.METASTOREURIS, uri);
    hive.setVar(HiveConf.ConfVars.METASTORE_TOKEN_SIGNATURE, uri);
    return hive;
  }
}
