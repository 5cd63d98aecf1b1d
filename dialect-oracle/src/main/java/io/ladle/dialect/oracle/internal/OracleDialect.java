package io.ladle.dialect.oracle.internal;

import io.ladle.api.LadleException;
import io.ladle.api.dialect.Catalog;
import io.ladle.api.dialect.Connector;
import io.ladle.api.dialect.Definitions;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.Increments;
import io.ladle.api.dialect.Loading;
import io.ladle.api.dialect.Paging;
import io.ladle.api.dialect.SnapshotSync;
import io.ladle.api.dialect.Snapshots;
import io.ladle.api.dialect.Splitting;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.TypeMapping;
import java.sql.Driver;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.pf4j.Extension;

/** Oracle Database, through Oracle's JDBC driver. */
@Extension
public final class OracleDialect implements Dialect {
  private static final String DRIVER = "oracle.jdbc.OracleDriver";
  private static final Duration PAUSE = Duration.ofMillis(500);

  private final OracleSyntax syntax = new OracleSyntax();
  private final Connector connector;

  public OracleDialect() {
    this(OracleDialect::loadDriver);
  }

  OracleDialect(Supplier<Driver> driver) {
    connector = new OracleConnector(driver);
  }

  /** By name, since the user may have put another release ahead of the bundled one. */
  private static Driver loadDriver() {
    try {
      return Class.forName(DRIVER).asSubclass(Driver.class).getConstructor().newInstance();
    } catch (ReflectiveOperationException | LinkageError e) {
      throw new LadleException(
          "cannot load %s (%s); put an ojdbc jar for this Java release in plugins/dialect-oracle/"
              .formatted(DRIVER, e),
          e);
    }
  }

  @Override
  public String name() {
    return "oracle";
  }

  @Override
  public String description() {
    return "Oracle Database: ROWID ranges on one SCN (not yet tested on a real Oracle)";
  }

  @Override
  public List<String> urlPrefixes() {
    return List.of("jdbc:oracle:");
  }

  @Override
  public Connector connector() {
    return connector;
  }

  @Override
  public SqlSyntax syntax() {
    return syntax;
  }

  @Override
  public Catalog catalog() {
    return new OracleCatalog();
  }

  @Override
  public TypeMapping types() {
    return new OracleTypeMapping(syntax);
  }

  @Override
  public Paging paging() {
    return new RownumPaging();
  }

  @Override
  public Splitting splitting() {
    return new RowidSplitting(syntax);
  }

  @Override
  public Optional<Snapshots> snapshots() {
    return Optional.of(new FlashbackSnapshots(syntax, PAUSE));
  }

  @Override
  public Optional<SnapshotSync> snapshotSync() {
    return Optional.of(new ReadOnlyTransaction(syntax, PAUSE));
  }

  @Override
  public Increments increments() {
    return new OracleIncrements();
  }

  @Override
  public Optional<Definitions> definitions() {
    return Optional.of(new OracleDefinitions(syntax));
  }

  @Override
  public Optional<Loading> loading() {
    return Optional.of(new OracleLoading(syntax));
  }
}
