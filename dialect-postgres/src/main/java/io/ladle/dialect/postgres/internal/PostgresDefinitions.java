package io.ladle.dialect.postgres.internal;

import io.ladle.api.dialect.Definitions;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableDefinition;
import io.ladle.api.dialect.TableDefinition.Attributes;
import io.ladle.api.dialect.TableDefinition.Default;
import io.ladle.api.dialect.TableDefinition.Identity;
import io.ladle.api.dialect.TableDefinition.Index;
import io.ladle.api.dialect.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes defaults, identities, indexes and comments, in a table that has its rows. */
record PostgresDefinitions(SqlSyntax syntax) implements Definitions {

  private static final String COLLATABLE =
      """
      SELECT 1 FROM pg_collation k JOIN pg_namespace n ON n.oid = k.collnamespace
      WHERE format('COLLATE %%I.%%I', n.nspname, k.collname) = %s
        AND k.collencoding IN (-1, pg_char_to_encoding(getdatabaseencoding()))
        AND EXISTS (SELECT FROM pg_type WHERE oid = to_regtype(%s) AND typcollation <> 0)""";

  @Override
  public TableDefinition read(Connection connection, Table table) throws SQLException {
    return new PostgresDefinitionReader(syntax, connection, table.name()).read();
  }

  @Override
  public String collated(Connection connection, String type, String collation) throws SQLException {
    String query = COLLATABLE.formatted(syntax.literal(collation), syntax.literal(type));
    return Sql.texts(connection, query).isEmpty() ? type : type + " " + collation;
  }

  @Override
  public String createScratch(TableName name, List<String> definitions) {
    return "CREATE TEMPORARY TABLE %s (%s)"
        .formatted(syntax.quote(name), String.join(", ", definitions));
  }

  /** A limit is exceeded where a value is too long for an index. */
  @Override
  public boolean isRefusal(SQLException error) {
    return String.valueOf(error.getSQLState()).matches("42(?!501)...|0A000|22023|54000|55000");
  }

  @Override
  public List<String> attributes(TableName table, Declared declared, Attributes attributes) {
    String column = declared.column().name();
    String alter = "ALTER TABLE %s ALTER %s ".formatted(syntax.quote(table), syntax.quote(column));
    Identity identity = attributes.identity();
    Default byDefault = attributes.byDefault();
    List<String> ways = List.of("");
    if (!attributes.onUpdate().isEmpty()) {
      ways = List.of();
    } else if (identity != null) {
      ways = counter(table, column, alter, identity);
    } else if (byDefault != null) {
      ways =
          Stream.of(byDefault.sql(), portable(byDefault))
              .filter(sql -> !sql.isEmpty())
              .map(sql -> alter + "SET DEFAULT " + sql + "; ")
              .toList();
    }
    String comment =
        attributes.comment().isEmpty()
            ? ""
            : "COMMENT ON COLUMN %s.%s IS %s"
                .formatted(
                    syntax.quote(table),
                    syntax.quote(column),
                    syntax.literal(attributes.comment()));
    return ways.stream().map(way -> way + comment).toList();
  }

  /** Only an integer that is NOT NULL can be an identity. Any other gets a sequence of its own. */
  private List<String> counter(TableName table, String column, String alter, Identity identity) {
    boolean rising = identity.step() > 0;
    String range = "START " + identity.next() + " INCREMENT " + identity.step();
    if (rising ? identity.next() < 1 : identity.next() > -1) {
      range += (rising ? " MINVALUE " : " MAXVALUE ") + identity.next();
    }
    String advance =
        "SELECT setval(pg_get_serial_sequence(%1$s, %2$s), %3$s(%4$s)::bigint) FROM %5$s HAVING %3$s(%4$s) %6$s %7$s; "
            .formatted(
                syntax.literal(syntax.quote(table)),
                syntax.literal(column),
                rising ? "max" : "min",
                syntax.quote(column),
                syntax.quote(table),
                rising ? ">=" : "<=",
                identity.next());
    String sequence =
        syntax.quote(new TableName(table.schema(), table.name() + "_" + column + "_seq"));
    return List.of(
        "%sADD GENERATED %s AS IDENTITY (%s); %s"
            .formatted(alter, identity.always() ? "ALWAYS" : "BY DEFAULT", range, advance),
        "CREATE %sSEQUENCE %s %s OWNED BY %s.%s; %sSET DEFAULT nextval(%s); %s"
            .formatted(
                // Only the scratch table has no schema.
                table.schema() == null ? "TEMPORARY " : "",
                sequence,
                range,
                syntax.quote(table),
                syntax.quote(column),
                alter,
                syntax.literal(sequence),
                advance));
  }

  private String portable(Default byDefault) {
    return switch (byDefault.meaning()) {
      case LITERAL -> syntax.literal(byDefault.value());
      case NOW -> "CURRENT_TIMESTAMP";
      case TODAY -> "CURRENT_DATE";
      case RANDOM_UUID -> "gen_random_uuid()";
      case UNKNOWN -> "";
    };
  }

  @Override
  public List<String> index(TableName table, Index index, List<Declared> columns) {
    List<String> ways = new ArrayList<>();
    String parts =
        index.parts().stream()
            .map(part -> syntax.quote(part.column()) + (part.descending() ? " DESC" : ""))
            .collect(Collectors.joining(", ", "(", ")"));
    boolean ascends = index.parts().stream().noneMatch(TableDefinition.Part::descending);
    if (!index.sql().isEmpty()) {
      ways.addAll(index(table, index, index.constraint(), index.sql()));
    }
    if (!index.parts().isEmpty()) {
      boolean constraint = index.constraint() && ascends;
      ways.addAll(index(table, index, constraint, (constraint ? "UNIQUE " : "") + parts));
    }
    return ways;
  }

  private List<String> index(TableName table, Index index, boolean constraint, String sql) {
    String name = syntax.quote(index.name());
    String target = syntax.quote(table);
    String create = index.unique() ? "CREATE UNIQUE INDEX " : "CREATE INDEX ";
    return constraint
        ? List.of(
            "ALTER TABLE " + target + " ADD CONSTRAINT " + name + " " + sql,
            "ALTER TABLE " + target + " ADD " + sql)
        : List.of(create + name + " ON " + target + " " + sql, create + "ON " + target + " " + sql);
  }

  @Override
  public List<String> comment(TableName table, String comment) {
    return List.of("COMMENT ON TABLE " + syntax.quote(table) + " IS " + syntax.literal(comment));
  }

  @Override
  public boolean hasUnvalidatedKeys() {
    return true;
  }
}
