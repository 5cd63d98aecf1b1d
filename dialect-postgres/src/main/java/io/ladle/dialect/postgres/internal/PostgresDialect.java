package io.ladle.dialect.postgres.internal;

import io.ladle.api.dialect.BulkReader;
import io.ladle.api.dialect.Catalog;
import io.ladle.api.dialect.ChangeLog;
import io.ladle.api.dialect.Connector;
import io.ladle.api.dialect.Definitions;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.Increments;
import io.ladle.api.dialect.Loading;
import io.ladle.api.dialect.Paging;
import io.ladle.api.dialect.Snapshots;
import io.ladle.api.dialect.Splitting;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.TypeMapping;
import java.util.List;
import java.util.Optional;
import org.pf4j.Extension;

/** PostgreSQL, through pgjdbc. */
@Extension
public final class PostgresDialect implements Dialect {
  static final String NAME = "postgres";

  private final SqlSyntax syntax = new PostgresSyntax();

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String description() {
    return "PostgreSQL: binary COPY, splits that need no key, and one snapshot for all tasks";
  }

  @Override
  public List<String> urlPrefixes() {
    return List.of("jdbc:postgresql:");
  }

  @Override
  public Connector connector() {
    return new PostgresConnector();
  }

  @Override
  public SqlSyntax syntax() {
    return syntax;
  }

  @Override
  public Catalog catalog() {
    return new PostgresCatalog(syntax);
  }

  @Override
  public TypeMapping types() {
    return new PostgresTypes(syntax);
  }

  @Override
  public Paging paging() {
    return Paging.limitOffset();
  }

  @Override
  public Splitting splitting() {
    return new PostgresSplitting(syntax);
  }

  @Override
  public Optional<Snapshots> snapshots() {
    return Optional.of(new PostgresSnapshots(syntax));
  }

  @Override
  public Optional<BulkReader> bulkReader() {
    return CopyReader.ifDriverAllows();
  }

  @Override
  public Optional<ChangeLog> changeLog() {
    return Optional.of(new PostgresLog(syntax));
  }

  @Override
  public Increments increments() {
    return new PostgresIncrements(syntax);
  }

  @Override
  public Optional<Loading> loading() {
    return Optional.of(new PostgresLoading(syntax));
  }

  @Override
  public Optional<Definitions> definitions() {
    return Optional.of(new PostgresDefinitions(syntax));
  }
}
