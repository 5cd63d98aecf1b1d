package io.ladle.dialect.h2;

import io.ladle.api.dialect.Catalog;
import io.ladle.api.dialect.Connector;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.Paging;
import io.ladle.api.dialect.Snapshots;
import io.ladle.api.dialect.Splitting;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.TypeMapping;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * H2 with other parts, for driving the planner down paths that H2 itself never takes.
 *
 * @param estimates changes what the catalogue says of a table
 */
record Tweaked(Splitting splitting, Optional<Snapshots> snapshots, UnaryOperator<Table> estimates)
    implements Dialect {
  private static final Dialect H2 = new H2Dialect();

  @Override
  public Catalog catalog() {
    return new Catalog() {
      @Override
      public Optional<Table> find(Connection connection, TableName name) throws SQLException {
        return H2.catalog().find(connection, name).map(estimates);
      }

      @Override
      public List<Table> list(Connection connection) throws SQLException {
        return H2.catalog().list(connection);
      }
    };
  }

  @Override
  public String name() {
    return H2.name();
  }

  @Override
  public String description() {
    return H2.description();
  }

  @Override
  public List<String> urlPrefixes() {
    return H2.urlPrefixes();
  }

  @Override
  public Connector connector() {
    return H2.connector();
  }

  @Override
  public SqlSyntax syntax() {
    return H2.syntax();
  }

  @Override
  public TypeMapping types() {
    return H2.types();
  }

  @Override
  public Paging paging() {
    return H2.paging();
  }
}
