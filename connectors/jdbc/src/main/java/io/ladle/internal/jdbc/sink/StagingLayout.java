package io.ladle.internal.jdbc.sink;

import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.api.TransientException;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.ColumnBinding;
import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.Loading;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.Target;
import io.ladle.api.dialect.TargetColumn;
import io.ladle.api.merge.AbsentValues;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How the input's columns meet those of a table that exists.
 *
 * @param target the table
 * @param primaryKey its primary key's columns, or none
 * @param load the fields that are written to it
 * @param sources for each field, the input's column that fills it; then that of any {@link
 *     AbsentValues}
 * @param schema the input, in the types of the fields
 */
record StagingLayout(
    Target target, List<String> primaryKey, Load load, List<Integer> sources, Schema schema) {
  /** Looks the plan's table up, and matches the input to it. */
  static StagingLayout of(Link link, LoadPlan plan) throws SQLException {
    Table table =
        link.find(plan.table())
            .orElseThrow(() -> refusal(plan, "it was dropped or renamed while the job ran"));
    return of(link.loading(), table, link.loading().describe(link.connection(), table), plan);
  }

  static StagingLayout of(Loading loading, Table table, Target target, LoadPlan plan) {
    List<String> names = match(target, plan);
    List<Load.Field> values = new ArrayList<>();
    List<Load.Field> key = new ArrayList<>();
    Map<Integer, DataType> types = new HashMap<>();
    for (TargetColumn column : target.columns()) {
      int source = names.indexOf(column.name());
      boolean writable =
          column.fill() != TargetColumn.Fill.GENERATED
              && (column.updatable()
                  || plan.mode().inserts()
                  || plan.key().contains(column.name()));
      if (source >= 0 && writable) {
        ColumnBinding binding = bind(loading, plan, column, plan.input().column(source));
        (plan.key().contains(column.name()) ? key : values).add(new Load.Field(column, binding));
        types.put(source, binding.type());
      } else {
        checkUnfilled(plan, column);
      }
    }
    if (values.isEmpty() && (key.isEmpty() || plan.mode() == LoadMode.UPDATE)) {
      throw refusal(
          plan, "the input has no column to write" + (key.isEmpty() ? "" : " but the key"));
    }
    List<Load.Field> fields = Stream.concat(values.stream(), key.stream()).toList();
    List<Integer> sources =
        new ArrayList<>(fields.stream().map(field -> names.indexOf(field.name())).toList());
    if (names.contains(AbsentValues.COLUMN)) {
      sources.add(names.indexOf(AbsentValues.COLUMN));
    }
    return new StagingLayout(
        target,
        table.primaryKey(),
        new Load(plan.table(), false, fields, key),
        sources,
        plan.wanted(
            i -> types.getOrDefault(i, plan.input().column(i).type()),
            i -> plan.key().contains(names.get(i))));
  }

  int[] sourceArray() {
    return sources.stream().mapToInt(Integer::intValue).toArray();
  }

  /** Whether no two of the table's rows can have the load's key. */
  boolean hasUniqueKey() {
    List<String> key = load.key().stream().map(Load.Field::name).toList();
    return (!primaryKey.isEmpty() && key.containsAll(primaryKey))
        || target.uniqueKeys().stream().anyMatch(key::containsAll);
  }

  /** The input's columns that are left out, because the table computes them. */
  List<String> unwritten() {
    return IntStream.range(0, schema.size())
        .filter(i -> !sources.contains(i))
        .mapToObj(i -> schema.column(i).name())
        .toList();
  }

  private static List<String> match(Target target, LoadPlan plan) {
    try {
      List<String> names =
          new ArrayList<>(
              ColumnMatches.match(
                  AbsentValues.removeFrom(plan.input()).names(),
                  target.columns().stream().map(TargetColumn::name).toList()));
      if (AbsentValues.indexIn(plan.input()) >= 0) {
        names.add(AbsentValues.indexIn(plan.input()), AbsentValues.COLUMN);
      }
      return names;
    } catch (IllegalArgumentException e) {
      throw new InvalidJobException(
          "$.sink",
          "cannot load "
              + plan.table()
              + ": of the input's columns, "
              + e.getMessage()
              + "\nRename it, or set \"columns\" to the others."
              + (plan.incremental()
                  ? " With \"create\": true, an incremental job adds the columns that the table lacks."
                  : ""));
    }
  }

  private static ColumnBinding bind(
      Loading loading, LoadPlan plan, TargetColumn column, Column input) {
    String what = "its column \"%s\" (%s)".formatted(column.name(), column.declaration());
    ColumnBinding binding =
        loading
            .bind(column, Optional.of(input))
            .orElseThrow(
                () -> refusal(plan, what + " cannot be written; leave it out of the input"));
    if (!BatchConverter.canConvert(input.type(), binding.type())) {
      throw refusal(
          plan,
          "%s cannot take the input's %s; change the type of one of them"
              .formatted(what, input.type()));
    }
    return binding;
  }

  private static void checkUnfilled(LoadPlan plan, TargetColumn column) {
    if (plan.key().contains(column.name())) {
      throw refusal(
          plan,
          "the input does not fill its key column \"%s\"; add the column, or set another \"key\""
              .formatted(column.name()));
    }
    if (plan.mode().inserts()
        && column.fill() == TargetColumn.Fill.NONE
        && !column.column().nullable()) {
      throw refusal(
          plan,
          "the input lacks its column \"%s\", which is NOT NULL and has no default; add it%s"
              .formatted(
                  column.name(), plan.mode() == LoadMode.UPSERT ? ", or use the mode update" : ""));
    }
  }

  static LadleException refusal(LoadPlan plan, String why) {
    return new LadleException("cannot load " + plan.table() + ": " + why);
  }

  /** A refusal that a new run need not meet, and so one after which a job is tried again. */
  static LadleException setback(LoadPlan plan, String why) {
    return setback(plan.table(), why);
  }

  static LadleException setback(TableName table, String why) {
    return new LadleException(
        "cannot load " + table + ": " + why, new TransientException(why, null));
  }
}
