package io.ladle.internal.jdbc.sink;

import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.TableName;
import io.ladle.api.table.JointSink.Planned;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * What every step of a load knows.
 *
 * @param table the target, with its schema
 * @param mode what becomes of the rows that it has
 * @param direct whether tasks write straight to it
 * @param input the columns as the source gives them
 * @param key the target's columns by which rows are matched, or none
 * @param definitions the SQL for its columns and primary key if it was absent, or else none
 * @param newKey the columns of that primary key, or none
 * @param incremental whether the job keeps a position
 * @param additions the input's columns that it lacks and will be given, with their SQL types
 * @param alterations the statements that make its columns follow the source's
 * @param way how the rows reach it
 * @param replacesRows whether it had rows, or may have had, that the load removes
 * @param mirror which rows a mirror may delete, or null in any other mode
 * @param completion what it is given of its source's definition
 */
record LoadPlan(
    TableName table,
    LoadMode mode,
    boolean direct,
    Schema input,
    List<String> key,
    List<String> definitions,
    List<String> newKey,
    boolean incremental,
    List<Addition> additions,
    List<String> alterations,
    Way way,
    boolean replacesRows,
    @Nullable MirrorScope mirror,
    Completion completion) {
  /** Names a {@link LoadWay}. */
  enum Way {
    RENAME("load, index, rename"),
    RECORDED_RENAME("load, index, rename"),
    ONE_TRANSACTION("one transaction"),
    SESSION_STAGING("staging in temporary tables"),
    STAGING("staging"),
    SPOOLED("one transaction, from local files"),
    DIRECT("a transaction for each task");

    private final String label;

    Way(String label) {
      this.label = label;
    }

    String label() {
      return label;
    }

    /** Whether all tasks feed one connection. */
    boolean shares() {
      return this == ONE_TRANSACTION || this == SESSION_STAGING;
    }

    boolean stages() {
      return this == STAGING || this == SESSION_STAGING;
    }
  }

  LoadPlan {
    // A state folder may hold a plan that was stored without these.
    newKey = Objects.requireNonNullElse(newKey, List.of());
    alterations = Objects.requireNonNullElse(alterations, List.of());
    way = Objects.requireNonNullElse(way, Way.STAGING);
    completion = Objects.requireNonNullElse(completion, Completion.NONE);
  }

  static List<TableName> targets(List<Planned<LoadPlan>> tables) {
    return tables.stream().map(table -> table.plan().table()).toList();
  }

  record Addition(String column, String type) {
    String sql(Link link, TableName table) {
      return "ALTER TABLE %s ADD %s %s".formatted(link.quote(table), link.quote(column), type);
    }
  }

  /** This plan, as it is for the table before its additions. */
  LoadPlan withoutAdditions() {
    List<Column> present =
        input.columns().stream()
            .filter(column -> additions.stream().noneMatch(a -> a.column().equals(column.name())))
            .toList();
    return additions.isEmpty()
        ? this
        : new LoadPlan(
            table,
            mode,
            direct,
            new Schema(present, List.of()),
            key,
            definitions,
            newKey,
            incremental,
            List.of(),
            alterations,
            way,
            replacesRows,
            mirror,
            completion);
  }

  boolean creates() {
    return !definitions.isEmpty();
  }

  /** The {@link #definitions} without the primary key's. */
  List<String> columnDefinitions() {
    return definitions.subList(0, definitions.size() - (newKey.isEmpty() ? 0 : 1));
  }

  /** The input, with the given types and with no NULL allowed in the key. */
  Schema wanted(IntFunction<DataType> type, IntPredicate inKey) {
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < input.size(); i++) {
      Column column = input.column(i);
      boolean nullable = column.nullable() && !inKey.test(i);
      columns.add(new Column(column.name(), type.apply(i), nullable, column.origin()));
    }
    return new Schema(columns, input.key());
  }

  /** The schema in which a table that is yet to be made or altered takes the input. */
  Schema unconverted() {
    return wanted(i -> input.column(i).type(), i -> key.contains(input.column(i).name()));
  }
}
