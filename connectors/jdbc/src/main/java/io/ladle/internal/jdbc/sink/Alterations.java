package io.ladle.internal.jdbc.sink;

import io.ladle.api.LadleException;
import io.ladle.api.connector.Coverage;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.ColumnBinding;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.Target;
import io.ladle.api.dialect.TargetColumn;
import io.ladle.api.position.Position;
import io.ladle.api.position.PositionTracker;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Has a table's columns follow its source's: they get wider types, and lose NOT NULL. No value in
 * the table changes, so it is no harm that they stay if the job then fails.
 */
final class Alterations {
  private static final Set<DataType.Kind> NUMBERS =
      EnumSet.range(DataType.Kind.INT8, DataType.Kind.NUMERIC);

  /** Chooses a column's type, as for a new table. */
  @FunctionalInterface
  interface Types {
    String of(Column column, Schema table) throws IOException, SQLException;
  }

  /** The type that one column would get now, which takes queries to find. */
  @FunctionalInterface
  private interface FreshType {
    String get() throws IOException, SQLException;
  }

  private final Link link;
  private final Table table;
  private final PlanContext context;
  private final boolean follows;
  private final List<String> statements = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private Predicate<String> written = column -> false;

  /**
   * Gets ready to plan.
   *
   * @param follows whether the job may alter the table
   */
  Alterations(Link link, Table table, PlanContext context, boolean follows) {
    this.link = link;
    this.table = table;
    this.context = context;
    this.follows = follows && !table.isView() && link.loading().canRecordRuns();
  }

  /** Says which columns earlier runs wrote, where no position tells. */
  void remember(WrittenColumns columns) {
    written = columns::contains;
  }

  /** Finds the statements, and gives the table with the NULLs that they allow. */
  Target plan(Target target, Schema input, Types types) throws IOException, SQLException {
    Map<String, String> matched;
    try {
      matched =
          ColumnNames.match(
              input.names(), target.columns().stream().map(TargetColumn::name).toList());
    } catch (IllegalArgumentException ambiguous) {
      // The layout reports it.
      return target;
    }
    Map<String, Column> filling = new HashMap<>();
    input.columns().stream()
        .filter(column -> matched.containsKey(column.name()))
        .forEach(column -> filling.put(matched.get(column.name()), column));
    List<TargetColumn> columns = new ArrayList<>();
    for (TargetColumn column : target.columns()) {
      Optional<Column> source = Optional.ofNullable(filling.get(column.name()));
      Optional<String> type = Optional.empty();
      if (column.fill() == TargetColumn.Fill.GENERATED) {
        columns.add(column);
        continue;
      }
      if (follows && source.filter(now -> mayHaveChanged(now) || isFiltered(input)).isPresent()) {
        Column own = source.get();
        type =
            newType(
                column,
                own,
                () ->
                    types.of(own, new Schema(input.columns(), keyAround(column, target, filling))));
      }
      if (type.isPresent()) {
        statements.add(link.loading().retype(link.connection(), table.name(), column, type.get()));
        warnings.add("The column \"%s\" becomes %s.".formatted(column.name(), bare(type.get())));
      }
      columns.add(needsNull(column, source) ? allowNull(column, type) : column);
    }
    return new Target(columns, target.uniqueKeys(), target.transactional());
  }

  /**
   * The table's key that limits a column's type, by the input's names. Some databases limit a
   * column of a unique or a foreign key as they do one of the primary key.
   */
  private List<String> keyAround(TargetColumn column, Target target, Map<String, Column> filling)
      throws SQLException {
    List<String> key = table.primaryKey();
    if (!key.contains(column.name())) {
      key =
          Stream.concat(
                  target.uniqueKeys().stream(),
                  ForeignKey.from(link, table.name()).stream().map(ForeignKey::columns))
              .filter(columns -> columns.contains(column.name()))
              .max(Comparator.comparingInt(List::size))
              .orElse(key);
    }
    return key.stream()
        .flatMap(name -> Optional.ofNullable(filling.get(name)).stream())
        .map(Column::name)
        .toList();
  }

  /** With no position to tell, the target's column is compared with a whole table's. */
  private boolean mayHaveChanged(Column source) {
    return context
        .drift()
        .map(drift -> drift.changed().contains(source.name()))
        .orElse(context.coverage() == Coverage.WHOLE);
  }

  /** Whether the rows, of which no position tells, are some of a table's: a query has no key. */
  private boolean isFiltered(Schema input) {
    return context.drift().isEmpty()
        && context.coverage() == Coverage.SELECTED
        && !input.key().isEmpty();
  }

  private Optional<String> newType(TargetColumn column, Column source, FreshType fresh)
      throws IOException, SQLException {
    boolean widens = widens(column, source);
    // With no position to notice that a number has become text, "007" would arrive as 7.
    boolean parses =
        context.drift().isEmpty()
            && source.type().kind() == DataType.Kind.STRING
            && held(column).filter(type -> NUMBERS.contains(type.kind())).isPresent();
    if (!widens && !parses) {
      return Optional.empty();
    }
    Optional<String> other =
        Optional.of(fresh.get()).filter(type -> !bare(type).equals(bare(column.declaration())));
    if (other.isPresent() && !widens) {
      throw new LadleException(
          "cannot load %s: its column \"%s\" is %s, and the source's is text. To make it text too, %s. To keep the numbers, set \"create\": false"
              .formatted(
                  table.name(), column.name(), column.declaration(), PositionTracker.REFRESH));
    }
    return other;
  }

  private Optional<DataType> held(TargetColumn column) {
    return link.loading().bind(column, Optional.empty()).map(ColumnBinding::type);
  }

  private boolean widens(TargetColumn column, Column source) {
    DataType held = held(column).orElse(null);
    DataType type = source.type();
    if (held == null) {
      return false;
    }
    if (BatchConverter.isLossless(type, held)) {
      // An unsigned or a medium integer is bound as the next type, and holds only part of that.
      return context.drift().isPresent()
          && type.equals(held)
          && column.declaration().matches("(?i)medium.*|.*int.* unsigned");
    }
    // Any value can be a text, and any date a time.
    boolean recast =
        context.refreshes()
            && (type.kind() == DataType.Kind.STRING
                ? held.kind() != DataType.Kind.BINARY
                : type.kind() == DataType.Kind.TIMESTAMP && held.equals(DataType.DATE));
    return recast || BatchConverter.isLossless(held, type);
  }

  private static String bare(String type) {
    return type.toLowerCase(Locale.ROOT).replaceFirst(" (character set|collate) .*", "");
  }

  private boolean needsNull(TargetColumn column, Optional<Column> source) {
    if (column.column().nullable()) {
      return false;
    }
    boolean inKey = table.primaryKey().contains(column.name());
    if (source.isEmpty() && !written.test(column.name())) {
      return follows && !inKey && column.fill() == TargetColumn.Fill.NONE && isOfTable();
    }
    if (source.isPresent()
        && context
            .drift()
            .filter(drift -> drift.dropped().contains(source.get().name()))
            .isEmpty()) {
      return follows
          && !inKey
          && column.fill() != TargetColumn.Fill.IDENTITY
          && source.get().nullable()
          && mayHaveChanged(source.get());
    }
    if (!follows || inKey) {
      throw new LadleException(
          "cannot load %s: the source no longer has its column \"%s\", which %s"
              .formatted(
                  table.name(),
                  column.name(),
                  inKey
                      ? "is part of its primary key; give it another key, or drop it to have it made and loaded anew"
                      : "is NOT NULL; drop the column, let it hold NULL, or set \"create\": true to have that done"));
    }
    return true;
  }

  /** A position knows what was dropped, unless an earlier release has stored it. */
  private boolean isOfTable() {
    return context.drift().isEmpty()
        ? context.coverage() == Coverage.WHOLE
        : context
            .positions()
            .flatMap(PositionTracker::stored)
            .filter(position -> !position.fields().containsKey(Position.COLUMNS))
            .isPresent();
  }

  private TargetColumn allowNull(TargetColumn column, Optional<String> type) throws SQLException {
    statements.add(link.loading().allowNull(link.connection(), table.name(), column, type));
    warnings.add("The column \"%s\" now allows NULL.".formatted(column.name()));
    SqlColumn own = column.column();
    return new TargetColumn(
        new SqlColumn(
            own.name(), own.typeName(), own.jdbcType(), own.precision(), own.scale(), true),
        column.declaration(),
        column.fill(),
        column.updatable());
  }

  List<String> statements() {
    return statements;
  }

  List<String> warnings() {
    return warnings;
  }

  /** Outside a transaction. A wider type may rewrite the table, so there is no time limit. */
  static void apply(Link link, LoadPlan plan) throws SQLException {
    for (String sql : plan.alterations()) {
      try {
        link.execute(sql);
        link.connection().commit();
      } catch (SQLException e) {
        if (link.dialect().connector().isTransient(e)) {
          throw e;
        }
        throw new LadleException(
            "cannot load %s: the source's columns have changed, and this failed: %s\n%s\nChange the column yourself, or drop the table to have it made and loaded anew."
                .formatted(plan.table(), sql, e.getMessage()),
            e);
      }
    }
  }
}
