package com.example.sqlite;

import io.ladle.api.dialect.Catalog;
import io.ladle.api.dialect.Connector;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.Paging;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.TypeMapping;
import java.util.List;
import org.pf4j.Extension;

/** Reads SQLite files. */
@Extension
public final class SqliteDialect implements Dialect {
  @Override
  public String name() {
    return "sqlite";
  }

  @Override
  public String description() {
    return "SQLite files, for reading";
  }

  @Override
  public List<String> urlPrefixes() {
    return List.of("jdbc:sqlite:");
  }

  @Override
  public Connector connector() {
    return new SqliteConnector();
  }

  /** SQLite keeps a name's letter case, and ignores it when it looks the name up. */
  @Override
  public SqlSyntax syntax() {
    return unquoted -> unquoted;
  }

  @Override
  public Catalog catalog() {
    return new SqliteCatalog();
  }

  @Override
  public TypeMapping types() {
    return new SqliteTypes();
  }

  @Override
  public Paging paging() {
    return Paging.limitOffset();
  }
}
