package io.ladle.dialect.mysql.internal;

import io.ladle.api.dialect.BulkReader;
import io.ladle.api.dialect.Catalog;
import io.ladle.api.dialect.ChangeLog;
import io.ladle.api.dialect.Connector;
import io.ladle.api.dialect.Definitions;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.Increments;
import io.ladle.api.dialect.Loading;
import io.ladle.api.dialect.Paging;
import io.ladle.api.dialect.SnapshotSync;
import io.ladle.api.dialect.Splitting;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.TypeMapping;
import io.ladle.api.option.Option;
import io.ladle.dialect.mysql.internal.binlog.Binlog;
import io.ladle.dialect.mysql.internal.driver.Client;
import io.ladle.dialect.mysql.internal.load.MySqlDefinitions;
import io.ladle.dialect.mysql.internal.load.MySqlLoading;
import io.ladle.dialect.mysql.internal.read.MySqlSnapshotSync;
import io.ladle.dialect.mysql.internal.read.MySqlTypes;
import io.ladle.dialect.mysql.internal.read.RowPacketReader;
import io.ladle.dialect.mysql.internal.sql.MySqlSyntax;
import java.util.List;
import java.util.Optional;
import org.pf4j.Extension;

/** MySQL and MariaDB, each through its own driver. */
@Extension
public final class MySqlDialect implements Dialect {
  @Override
  public String name() {
    return "mysql";
  }

  @Override
  public String description() {
    return "MySQL 8 and later, and MariaDB 10.6 and later";
  }

  @Override
  public List<String> urlPrefixes() {
    return List.of(Client.MYSQL_PREFIX, Client.MYSQL_SRV_PREFIX, Client.MARIADB_PREFIX);
  }

  @Override
  public List<Option<?>> sourceOptions() {
    return List.of(MySqlTypes.ZERO_DATES_AS_NULL);
  }

  @Override
  public Connector connector() {
    return new MySqlConnector();
  }

  @Override
  public SqlSyntax syntax() {
    return new MySqlSyntax();
  }

  @Override
  public Catalog catalog() {
    return new MySqlCatalog();
  }

  @Override
  public TypeMapping types() {
    return new MySqlTypes();
  }

  @Override
  public Paging paging() {
    return Paging.limitOffset();
  }

  @Override
  public Splitting splitting() {
    return new IndexEstimates(syntax());
  }

  @Override
  public Optional<SnapshotSync> snapshotSync() {
    return Optional.of(new MySqlSnapshotSync());
  }

  @Override
  public Optional<ChangeLog> changeLog() {
    return Optional.of(new Binlog());
  }

  @Override
  public Increments increments() {
    return new MySqlIncrements();
  }

  @Override
  public Optional<Loading> loading() {
    return Optional.of(new MySqlLoading());
  }

  @Override
  public Optional<BulkReader> bulkReader() {
    return Optional.of(new RowPacketReader());
  }

  @Override
  public Optional<Definitions> definitions() {
    return Optional.of(new MySqlDefinitions());
  }
}
