package io.ladle.dialect.generic;

import io.ladle.api.data.DataType;
import io.ladle.api.dialect.Catalog;
import io.ladle.api.dialect.Connector;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.Increments;
import io.ladle.api.dialect.Loading;
import io.ladle.api.dialect.Paging;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.TypeMapping;
import java.sql.Driver;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;

/** One database, as its driver's metadata describes it. */
final class GenericDialect implements Dialect {
  private final GenericConnector connector;
  private final SqlSyntax syntax;

  GenericDialect(Driver driver) {
    connector = new GenericConnector(driver);
    syntax = new GenericSyntax(connector::traits);
  }

  @Override
  public String name() {
    return GenericDialects.NAME;
  }

  @Override
  public String description() {
    return "A database that has no dialect of its own";
  }

  @Override
  public List<String> urlPrefixes() {
    return List.of();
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
    return new GenericCatalog(syntax);
  }

  @Override
  public TypeMapping types() {
    return new GenericTypes(connector.traits());
  }

  @Override
  public Paging paging() {
    return (query, columns, offset, limit) ->
        connector.traits().pages().page(query, columns, offset, limit);
  }

  @Override
  public Optional<Loading> loading() {
    return Optional.of(new GenericLoading(syntax, connector.traits()));
  }

  @Override
  public Increments increments() {
    return new Increments() {
      @Override
      public String literal(DataType type, LocalDateTime time) {
        return TimeColumn.literal(type, time);
      }
    };
  }
}
