package io.ladle.dialect.h2;

import io.ladle.api.dialect.Definitions;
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
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.h2.api.ErrorCode;

/** Makes defaults, identities, indexes and comments. */
record H2Definitions(SqlSyntax syntax) implements Definitions {
  /** Refusals whose SQLSTATE does not say so. */
  private static final Set<Integer> REFUSALS =
      Set.of(
          ErrorCode.CONSTRAINT_ALREADY_EXISTS_1,
          ErrorCode.CONSTRAINT_NOT_FOUND_1,
          ErrorCode.FEATURE_NOT_SUPPORTED_1,
          ErrorCode.FUNCTION_NOT_FOUND_1,
          ErrorCode.SCHEMA_NOT_FOUND_1,
          ErrorCode.SEQUENCE_NOT_FOUND_1,
          ErrorCode.TYPES_ARE_NOT_COMPARABLE_2);

  @Override
  public TableDefinition read(Connection connection, Table table) throws SQLException {
    return new H2DefinitionReader(connection, table.name()).read();
  }

  @Override
  public String collated(Connection connection, String type, String collation) {
    return type.replace("CHARACTER VARYING", collation);
  }

  @Override
  public boolean isRefusal(SQLException error) {
    return REFUSALS.contains(error.getErrorCode())
        || String.valueOf(error.getSQLState()).startsWith("42");
  }

  @Override
  public Optional<String> identityClause(Identity identity) {
    return Optional.of(
        "GENERATED %s AS IDENTITY (START WITH %s INCREMENT BY %s)"
            .formatted(
                identity.always() ? "ALWAYS" : "BY DEFAULT", identity.next(), identity.step()));
  }

  @Override
  public boolean commentsApart() {
    return true;
  }

  /** There is no ON UPDATE: it would change loaded values as a cycle of foreign keys is closed. */
  @Override
  public List<String> attributes(TableName table, Declared column, Attributes attributes) {
    String name = syntax.quote(column.column().name());
    Default byDefault = attributes.byDefault();
    if (!attributes.comment().isEmpty()) {
      return List.of(
          "COMMENT ON COLUMN %s.%s IS %s"
              .formatted(syntax.quote(table), name, syntax.literal(attributes.comment())));
    } else if (byDefault == null || attributes.identity() != null) {
      return List.of();
    }
    return Stream.of(byDefault.sql(), portable(byDefault))
        .filter(sql -> !sql.isEmpty())
        .map(
            sql ->
                "ALTER TABLE %s ALTER COLUMN %s SET DEFAULT %s"
                    .formatted(syntax.quote(table), name, sql))
        .toList();
  }

  private String portable(Default byDefault) {
    return switch (byDefault.meaning()) {
      case LITERAL -> syntax.literal(byDefault.value());
      case NOW -> "CURRENT_TIMESTAMP";
      case TODAY -> "CURRENT_DATE";
      case RANDOM_UUID -> "RANDOM_UUID()";
      case UNKNOWN -> "";
    };
  }

  @Override
  public List<String> index(TableName table, Index index, List<Declared> columns) {
    if (index.parts().isEmpty()) {
      return List.of();
    }
    String name = syntax.quote(index.name());
    String target = syntax.quote(table);
    String parts =
        index.parts().stream()
            .map(part -> syntax.quote(part.column()) + (part.descending() ? " DESC" : ""))
            .collect(Collectors.joining(", ", " (", ")"));
    if (index.constraint()) {
      String add = "ALTER TABLE " + target + " ADD ";
      return List.of(add + "CONSTRAINT " + name + " UNIQUE" + parts, add + "UNIQUE" + parts);
    }
    String create = index.unique() ? "CREATE UNIQUE INDEX " : "CREATE INDEX ";
    String qualified = syntax.quote(new TableName(table.schema(), index.name()));
    return List.of(create + qualified + " ON " + target + parts, create + "ON " + target + parts);
  }

  @Override
  public List<String> comment(TableName table, String comment) {
    return List.of("COMMENT ON TABLE " + syntax.quote(table) + " IS " + syntax.literal(comment));
  }
}
