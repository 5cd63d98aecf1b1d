package io.ladle.internal.jdbc.split;

import io.ladle.api.dialect.Catalog;
import io.ladle.api.dialect.Connector;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.Paging;
import io.ladle.api.dialect.Splitting;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.TypeMapping;
import java.sql.DriverManager;
import java.util.List;

/** As much of a dialect for H2 as the splitters ask for. */
record PlainDialect(Splitting splitting) implements Dialect {

  @Override
  public String name() {
    return "plain";
  }

  @Override
  public String description() {
    return "Standard SQL";
  }

  @Override
  public List<String> urlPrefixes() {
    return List.of("jdbc:h2:");
  }

  @Override
  public Connector connector() {
    return DriverManager::getConnection;
  }

  @Override
  public SqlSyntax syntax() {
    return name -> name;
  }

  @Override
  public Paging paging() {
    return Paging.limitOffset();
  }

  @Override
  public Catalog catalog() {
    throw new UnsupportedOperationException();
  }

  @Override
  public TypeMapping types() {
    throw new UnsupportedOperationException();
  }
}
