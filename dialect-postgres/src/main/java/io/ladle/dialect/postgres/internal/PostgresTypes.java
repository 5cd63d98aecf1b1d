package io.ladle.dialect.postgres.internal;

import io.ladle.api.data.DataType;
import io.ladle.api.dialect.ArrayMapping;
import io.ladle.api.dialect.ColumnMapping;
import io.ladle.api.dialect.Ordering;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.TypeMapping;
import io.ladle.api.option.Options;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Which of Ladle's types each of PostgreSQL's becomes, and how it is selected and sorted. */
final class PostgresTypes implements TypeMapping {
  /** An array's dimensions, or 0 if one of them does not start at 1. */
  private static final String DEPTH =
      """
      CASE WHEN array_ndims(%1$s) = 1 AND array_lower(%1$s, 1) = 1 THEN 1 \
      WHEN array_dims(%1$s) ~ '[[](-|0|[2-9]|1[0-9])' THEN 0 ELSE array_ndims(%1$s) END""";

  private final SqlSyntax syntax;

  PostgresTypes(SqlSyntax syntax) {
    this.syntax = syntax;
  }

  @Override
  public Optional<ColumnMapping> map(SqlColumn column, Options options) {
    return closest(column)
        .flatMap(type -> mapping(column, type, select(column, type)))
        .or(() -> asText(column, options));
  }

  /** The closest of Ladle's types, or nothing if values travel as the server's text. */
  static Optional<DataType> closest(SqlColumn column) {
    return switch (column.typeName()) {
      case "oid" -> Optional.of(DataType.INT64);
      // A 64-bit count of the smallest coin of the server's currency.
      case "money" -> Optional.of(DataType.decimal(19, column.scale()));
      default -> TypeName.parse(column.typeName()).closest();
    };
  }

  /** Selects the column as the type whose binary form {@link CopyRowDecoder} expects. */
  private static UnaryOperator<String> select(SqlColumn column, DataType type) {
    String cast =
        switch (column.typeName()) {
          case "oid" -> "::int8";
          case "money" -> "::numeric";
          case "jsonb" -> "::text";
          default -> type.kind() == DataType.Kind.BITS ? "::text" : "";
        };
    return it -> it + cast;
  }

  @Override
  public boolean measuresNumbers() {
    return true;
  }

  @Override
  public Optional<ColumnMapping> asText(SqlColumn column, Options options) {
    return mapping(column, DataType.STRING, text(TypeName.parse(column.typeName())));
  }

  @Override
  public Optional<ColumnMapping> asJson(SqlColumn column, Options options) {
    return column.typeName().endsWith("[]")
        ? mapping(column, DataType.JSON, it -> "to_json(" + it + ")")
        : Optional.empty();
  }

  @Override
  public Optional<ArrayMapping> asList(SqlColumn column, Options options) {
    return TypeName.elementOf(column.typeName())
        .map(
            element -> {
              // Left to itself, to_json would make objects of composites, and embed documents.
              boolean plain = typed(element).isPresent() || element.equals("inet");
              String json =
                  "CASE WHEN %s = 0 THEN %%1$s::text ELSE to_json(%%1$s%s)::text END"
                      .formatted(DEPTH, plain ? "" : "::text[]");
              return new ArrayMapping(
                  element(element),
                  element.matches("jsonb?"),
                  mapping(column, DataType.STRING, json::formatted).orElseThrow(),
                  DEPTH::formatted,
                  (array, aggregate) ->
                      "(SELECT %s FROM unnest(%s) %s)"
                          .formatted(aggregate, array, ArrayMapping.ELEMENT));
            });
  }

  /** The type of an element in a list. Documents are text, in which their null is not NULL. */
  static DataType element(String spelling) {
    return typed(spelling).orElse(DataType.STRING);
  }

  private static Optional<DataType> typed(String element) {
    return TypeName.parse(element).closest().filter(type -> !type.isJson());
  }

  /** Cut points are bytes too, since the server would refuse to send them as text. */
  @Override
  public Optional<ColumnMapping> asStored(SqlColumn column, Options options) {
    DataType type = closest(column).orElse(DataType.STRING);
    if (type.kind() != DataType.Kind.STRING && type.kind() != DataType.Kind.JSON) {
      return Optional.empty();
    }
    UnaryOperator<String> text = text(TypeName.parse(column.typeName()));
    UnaryOperator<String> bytes = it -> "convert_to(" + text.apply(it) + ", getdatabaseencoding())";
    Ordering ordering =
        Ordering.ofText(syntax::literal).keyedBy(bytes).selecting(bytes).bytewiseBy(bytes);
    return Optional.of(new ColumnMapping(type, bytes, TextReaders.of(DataType.BINARY), ordering));
  }

  private static UnaryOperator<String> text(TypeName name) {
    if (name.isPadded()) {
      return it -> "textin(bpcharout(" + it + "))";
    }
    // The cast would add /32 to every host's address.
    return name.base().equals("inet") ? it -> "abbrev(" + it + ")" : it -> it + "::text";
  }

  private Optional<ColumnMapping> mapping(
      SqlColumn column, DataType type, UnaryOperator<String> select) {
    return Optional.of(new ColumnMapping(type, select, TextReaders.of(type), ordering(column)));
  }

  /** A cut point is a literal of no type, which the server reads as the type of the key. */
  private Ordering ordering(SqlColumn column) {
    TypeName name = TypeName.parse(column.typeName());
    UnaryOperator<String> text = text(name);
    UnaryOperator<String> bytewise = it -> "(" + text.apply(it) + " COLLATE \"C\")";
    Ordering own = Ordering.ofText(syntax::literal);
    if (column.jdbcType() != PostgresCatalog.SORTABLE) {
      return own.keyedBy(bytewise).selecting(text).bytewiseBy(bytewise);
    }
    Optional<DataType> closest = name.closest();
    if (closest.isEmpty()) {
      // A domain over an enum has no operators until it is cast to that enum.
      return own.keyedBy(it -> it + "::" + column.typeName()).bytewiseBy(bytewise);
    }
    return switch (closest.get().kind()) {
      case STRING, NUMERIC, FLOAT32, FLOAT64, JSON -> own.bytewiseBy(bytewise);
      default -> own;
    };
  }
}
