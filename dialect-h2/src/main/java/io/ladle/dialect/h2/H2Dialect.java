package io.ladle.dialect.h2;

import io.ladle.api.dialect.Catalog;
import io.ladle.api.dialect.Connector;
import io.ladle.api.dialect.Definitions;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.Increments;
import io.ladle.api.dialect.Loading;
import io.ladle.api.dialect.Paging;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.TypeMapping;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.pf4j.Extension;

/** H2, embedded or as a server. */
@Extension
public final class H2Dialect implements Dialect {
  @Override
  public String name() {
    return "h2";
  }

  @Override
  public String description() {
    return "H2, embedded or as a server";
  }

  @Override
  public List<String> urlPrefixes() {
    return List.of("jdbc:h2:");
  }

  @Override
  public Connector connector() {
    return new H2Connector();
  }

  @Override
  public SqlSyntax syntax() {
    return unquoted -> unquoted.toUpperCase(Locale.ROOT);
  }

  @Override
  public Catalog catalog() {
    return new H2Catalog();
  }

  @Override
  public TypeMapping types() {
    return new H2Types(syntax());
  }

  @Override
  public Paging paging() {
    return Paging.limitOffset();
  }

  @Override
  public Optional<Definitions> definitions() {
    return Optional.of(new H2Definitions(syntax()));
  }

  @Override
  public Optional<Loading> loading() {
    return Optional.of(new H2Loading(syntax(), types()));
  }

  @Override
  public Increments increments() {
    return new H2Increments();
  }
}
