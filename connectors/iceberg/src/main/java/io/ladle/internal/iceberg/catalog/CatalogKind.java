package io.ladle.internal.iceberg.catalog;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.CatalogProperties;

/** The catalogs, by the {@code type} among their properties. */
public enum CatalogKind {
  REST(CatalogProperties.URI),
  JDBC(CatalogProperties.URI, CatalogProperties.WAREHOUSE_LOCATION),
  HIVE(),
  HADOOP(CatalogProperties.WAREHOUSE_LOCATION);

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<String> needs;

  CatalogKind(String... needs) {
    this.needs = List.of(needs);
  }

  /** The properties that it cannot do without. */
  List<String> needs() {
    return needs;
  }

  static Optional<CatalogKind> of(Map<String, String> properties) {
    String type = properties.getOrDefault("type", "").strip();
    return Stream.of(values()).filter(kind -> kind.name().equalsIgnoreCase(type)).findFirst();
  }
}
