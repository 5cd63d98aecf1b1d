package io.ladle.internal.jdbc.source;

import io.ladle.api.LadleException;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.convert.TypeOverrides;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.ArrayMapping;
import io.ladle.api.dialect.ColumnMapping;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.Ordering;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableColumns;
import io.ladle.api.dialect.TypeMapping;
import io.ladle.api.option.Options;
import io.ladle.internal.jdbc.TableNames;
import io.ladle.internal.jdbc.increment.IncrementKeys;
import io.ladle.internal.jdbc.split.SortKey;
import io.ladle.internal.jdbc.split.SqlField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The columns of a table or query, matched with the names and types that a job gives. */
final class SelectedColumns {
  private static final Pattern DIRECTION = Pattern.compile("(?is)(.*\\S)\\s+(asc|desc)\\s*");

  /** {@code chosen} says whether the job asks for the type. */
  private record Mapped(ReadPlan.Input input, SqlField field, DataType type, boolean chosen) {}

  private final Dialect dialect;
  private final Options options;
  private final PlanContext context;
  private final Optional<Table> table;
  private final Map<String, SqlColumn> described = new LinkedHashMap<>();
  private final Map<String, Mapped> readable = new LinkedHashMap<>();
  private final List<Mapped> selected = new ArrayList<>();

  SelectedColumns(
      Dialect dialect,
      Options options,
      PlanContext context,
      Optional<Table> table,
      TableColumns found) {
    List<SqlColumn> columns = found.all();
    this.dialect = dialect;
    this.options = options;
    this.context = context;
    this.table = table;
    for (SqlColumn column : columns) {
      if (described.put(column.name(), column) != null) {
        throw context.invalid(
            "query", "two columns are named \"" + column.name() + "\"; rename one with AS");
      }
    }
    if (columns.isEmpty()) {
      throw new LadleException("the source has no columns");
    }
    Map<String, DataType> types = new HashMap<>();
    options
        .get(JdbcSourceKeys.TYPES)
        .forEach((name, type) -> types.put(resolve("types." + name, name), DataType.parse(type)));
    Map<String, String> encodings = encodings();
    for (SqlColumn column : columns) {
      String name = column.name();
      map(column, Optional.ofNullable(types.get(name)).or(() -> rule(column)), encodings.get(name))
          .ifPresent(mapped -> readable.put(name, mapped));
    }
    List<String> all =
        described.keySet().stream().filter(name -> !found.internal().contains(name)).toList();
    for (String name : options.find(JdbcSourceKeys.COLUMNS).orElse(all)) {
      Mapped column = require(resolve("columns", name));
      if (selected.contains(column)) {
        throw context.invalid("columns", "\"" + name + "\" is listed twice; remove one");
      }
      selected.add(column);
    }
  }

  private Optional<DataType> rule(SqlColumn column) {
    if (!options.has(TypeOverrides.RULES)) {
      return Optional.empty();
    }
    TypeMapping types = dialect.types();
    Optional<DataType.Kind> kind =
        types.asList(column, options).isPresent()
            ? Optional.of(DataType.Kind.LIST)
            : types.map(column, options).map(mapping -> mapping.type().kind());
    return kind.flatMap(it -> TypeOverrides.rule(options, it));
  }

  /** The selected columns whose types only their values can tell, unless the job has. */
  List<TypeSurvey.Open> open() {
    List<TypeSurvey.Open> open = new ArrayList<>();
    for (Mapped column : selected) {
      Optional<ArrayMapping> array = dialect.types().asList(column.input().column(), options);
      boolean number = column.type().equals(DataType.NUMERIC) && dialect.types().measuresNumbers();
      if ((number || array.isPresent()) && !column.chosen() && column.input().encoding() == null) {
        SqlField field = column.field();
        open.add(new TypeSurvey.Open(field.name(), field.quoted(), array.orElse(null)));
      }
    }
    return open;
  }

  /** Gives an {@linkplain #open open} column a type. It is still of its database's type. */
  void settle(String name, DataType type) {
    Mapped before = require(name);
    Mapped found = map(before.input().column(), Optional.of(type), null).orElseThrow();
    Mapped after = new Mapped(found.input(), found.field(), type, false);
    readable.put(name, after);
    selected.set(selected.indexOf(before), after);
  }

  /** The true encodings that the job names, by column. */
  private Map<String, String> encodings() {
    List<String> texts =
        described.values().stream()
            .filter(column -> dialect.types().asStored(column, options).isPresent())
            .map(SqlColumn::name)
            .toList();
    Map<String, String> encodings = new HashMap<>();
    options
        .find(JdbcSourceKeys.ENCODING)
        .ifPresent(encoding -> texts.forEach(name -> encodings.put(name, encoding)));
    for (Map.Entry<String, String> own : options.get(JdbcSourceKeys.ENCODINGS).entrySet()) {
      String key = JdbcSourceKeys.ENCODINGS.name() + "." + own.getKey();
      String name = resolve(key, own.getKey());
      if (!texts.contains(name)) {
        throw context.invalid(
            key, "this column holds no text whose bytes can be read; remove this");
      }
      encodings.put(name, own.getValue());
    }
    return encodings;
  }

  private ReadPlan.Form form(SqlColumn column, DataType wanted) {
    TypeMapping types = dialect.types();
    boolean documents =
        wanted.kind() == DataType.Kind.JSON
            || (wanted.leaves().contains(DataType.JSON)
                && types.asList(column, options).filter(ArrayMapping::documents).isPresent());
    if (documents && types.asJson(column, options).isPresent()) {
      return ReadPlan.Form.JSON;
    }
    if (wanted.isNested() && types.asList(column, options).isPresent()) {
      return ReadPlan.Form.LIST;
    }
    boolean asText =
        types.map(column, options).filter(mapping -> converts(mapping.type(), wanted)).isEmpty()
            && types.asText(column, options).isPresent();
    return asText ? ReadPlan.Form.TEXT : ReadPlan.Form.CLOSEST;
  }

  private Optional<Mapped> map(
      SqlColumn column, Optional<DataType> wanted, @Nullable String encoding) {
    ReadPlan.Form plain = encoding == null ? ReadPlan.Form.CLOSEST : ReadPlan.Form.STORED;
    Optional<ColumnMapping> closest =
        new ReadPlan.Input(column, plain, encoding).mapping(dialect, options);
    ReadPlan.Form form =
        encoding == null && wanted.isPresent() ? form(column, wanted.get()) : plain;
    ReadPlan.Input input = new ReadPlan.Input(column, form, encoding);
    Optional<ColumnMapping> found = form == plain ? closest : input.mapping(dialect, options);
    if (found.isEmpty()) {
      return Optional.empty();
    }
    ColumnMapping mapping = found.get();
    DataType type = wanted.orElse(mapping.type());
    if (!BatchConverter.canConvert(closest.orElse(mapping).type(), type)) {
      throw context.invalid(
          "types." + column.name(),
          "a column of type " + column.typeName() + " cannot become " + type + "; try \"string\"");
    }
    // Splits follow the column's own order, whatever it is read as.
    Optional<Ordering> own = closest.map(ColumnMapping::ordering);
    // Drivers report a base table's NOT NULL even for a column from an outer join.
    boolean nullable =
        dialect.types().isNullable(column, options) || table.map(Table::isView).orElse(true);
    SqlField field =
        new SqlField(
            column.name(), dialect.syntax(), nullable, own.map(mapping::ordered).orElse(mapping));
    return Optional.of(new Mapped(input, field, type, wanted.isPresent()));
  }

  /** A string is to hold the database's text, which exists for values that no other type holds. */
  private static boolean converts(DataType from, DataType to) {
    return to.kind() != DataType.Kind.STRING || from.kind() == DataType.Kind.STRING;
  }

  private Mapped require(String name) {
    Mapped column = readable.get(name);
    if (column == null) {
      throw new LadleException(
          "column \"%s\" has the type %s, which cannot be read; leave it out with \"columns\", or cast it in a \"query\""
              .formatted(name, Objects.requireNonNull(described.get(name)).typeName()));
    }
    return column;
  }

  /** The column with exactly that name, or else as SQL reads it, or else the nearest. */
  private String resolve(String key, String written) {
    List<String> names = List.copyOf(described.keySet());
    try {
      return Optional.of(written)
          .filter(described::containsKey)
          .or(() -> new TableNames(dialect).identifier(written).filter(described::containsKey))
          .orElseGet(() -> names.get(ColumnNames.require(written, names, "columns")));
    } catch (IllegalArgumentException e) {
      throw context.invalid(key, String.valueOf(e.getMessage()));
    }
  }

  /** The order that a key's list of columns stands for. */
  SortKey order(String key, Optional<List<String>> names) {
    Map<String, SortKey.Term> terms = new LinkedHashMap<>();
    for (String written : names.orElse(List.of())) {
      Matcher direction = DIRECTION.matcher(written);
      // "price desc" is an order by price, even beside a column price_desc.
      boolean directed =
          direction.matches()
              && described.keySet().stream().noneMatch(written.strip()::equalsIgnoreCase);
      String name = resolve(key, directed ? direction.group(1) : written);
      Mapped column = require(name);
      if (!column.field().isOrdered()) {
        throw context.invalid(
            key,
            "the database cannot order \"%s\", of type %s; name another column"
                .formatted(name, column.input().column().typeName()));
      }
      boolean descending = directed && direction.group(2).equalsIgnoreCase("desc");
      terms.putIfAbsent(name, new SortKey.Term(column.field(), descending));
    }
    return new SortKey(List.copyOf(terms.values()));
  }

  /** The columns of the job's cursor, which it must read, or none. */
  List<SqlField> cursor() {
    String key = "incremental.column";
    List<SqlField> fields = new ArrayList<>();
    for (String name : IncrementKeys.columns(options.get(IncrementKeys.GROUP))) {
      Mapped column = require(resolve(key, name));
      if (!selected.contains(column)) {
        throw context.invalid(key, "must be one of \"columns\"; a transform can drop it");
      }
      if (column.input().form() == ReadPlan.Form.TEXT) {
        throw context.invalid(
            key,
            "\"%s\" is read as text, which has another order than the column; take it out of \"types\", and cast it in a transform"
                .formatted(name));
      }
      if (fields.contains(column.field())) {
        throw context.invalid(key, "\"" + name + "\" is listed twice; remove one");
      }
      fields.add(column.field());
    }
    return fields;
  }

  /** A column as the catalogue described it. */
  SqlColumn described(SqlField field) {
    return require(field.name()).input().column();
  }

  List<SqlField> fields() {
    return readable.values().stream().map(Mapped::field).toList();
  }

  List<SqlField> selected() {
    return selected.stream().map(Mapped::field).toList();
  }

  List<ReadPlan.Input> inputs() {
    return selected.stream().map(Mapped::input).toList();
  }

  Schema schema() {
    List<Column> columns = selected.stream().map(this::column).toList();
    List<String> key = table.map(Table::primaryKey).orElse(List.of());
    boolean whole = columns.stream().map(Column::name).toList().containsAll(key);
    return new Schema(columns, whole ? key : List.of());
  }

  /** A column that the job converts is no longer of its database's type. */
  private Column column(Mapped column) {
    SqlField field = column.field();
    boolean own = !column.chosen() || column.type().equals(field.mapping().type());
    Column.Origin origin =
        own && column.input().form() != ReadPlan.Form.JSON
            ? new Column.Origin(
                dialect.name(), column.input().column().typeName(), hasSpareScale(column))
            : null;
    return new Column(field.name(), column.type(), field.nullable(), origin);
  }

  /** Whether a survey has made decimals of numbers that have no declared scale. */
  private boolean hasSpareScale(Mapped column) {
    DataType declared =
        dialect
            .types()
            .asList(column.input().column(), options)
            .map(ArrayMapping::element)
            .orElse(column.field().mapping().type());
    return declared.equals(DataType.NUMERIC)
        && column.type().leaves().get(0).kind() == DataType.Kind.DECIMAL;
  }
}
