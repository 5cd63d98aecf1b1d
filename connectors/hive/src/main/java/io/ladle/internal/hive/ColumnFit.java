package io.ladle.internal.hive;

import io.ladle.api.InvalidJobException;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.DataType;
import io.ladle.api.data.PlainNames;
import io.ladle.api.data.Schema;
import io.ladle.api.folder.PartitionField;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.internal.hive.HivePlan.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Gives each of a job's columns its name and type in a table, and the table's columns their order.
 */
final class ColumnFit {
  private final TablePlace place;
  private final Options options;
  private final PlanContext context;
  private final Schema input;
  private final Map<String, String> declared = new LinkedHashMap<>();
  private final List<Column> columns = new ArrayList<>();
  private final List<PartitionField> partitions;

  /**
   * Fits a job's columns.
   *
   * @param stored the names that the folder's files have for columns, if they are known
   */
  ColumnFit(
      TablePlace place, Options options, Schema input, List<String> stored, PlanContext context) {
    this.place = place;
    this.options = options;
    this.input = input;
    this.context = context;
    Stream.concat(place.columns().stream(), place.openKeys().stream())
        .forEach(field -> declared.put(field.name(), field.type()));
    List<String> names = names();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      if (place.fixed().containsKey(name)) {
        throw context.invalid(
            HiveKeys.PARTITION.name(),
            "the rows have a column \"%s\" too; leave it out, or partition by its values with \"partitionBy\""
                .formatted(input.column(i).name()));
      }
      // Hive matches the names in Parquet and ORC in any letter case.
      String inFiles =
          stored.stream()
              .filter(old -> place.storage() != Storage.AVRO && old.equalsIgnoreCase(name))
              .findFirst()
              .orElse(name);
      columns.add(input.column(i).withName(inFiles));
    }
    options
        .get(HiveKeys.TYPES)
        .forEach(
            (name, type) ->
                declared.putIfAbsent(
                    names.get(find(name, HiveKeys.TYPES)), HiveTypes.normal(type)));
    partitions = choosePartitions();
    columns.replaceAll(this::typed);
  }

  /** The name that the table has or gets for each of the job's columns. */
  private List<String> names() {
    List<String> plain = PlainNames.of(input.names());
    if (place.storage() == Storage.AVRO) {
      plain = PlainNames.of(plain.stream().map(HiveName::plain).toList());
    }
    Map<String, String> matched = new HashMap<>();
    for (String name : input.names()) {
      if (declared.containsKey(name)) {
        matched.put(name, name);
      }
    }
    for (int i = 0; i < plain.size(); i++) {
      if (declared.containsKey(plain.get(i)) && !matched.containsValue(plain.get(i))) {
        matched.putIfAbsent(input.column(i).name(), plain.get(i));
      }
    }
    try {
      matched.putAll(
          ColumnNames.pair(
              input.names().stream().filter(name -> !matched.containsKey(name)).toList(),
              declared.keySet().stream().filter(name -> !matched.containsValue(name)).toList()));
    } catch (IllegalArgumentException e) {
      throw context.invalid(HiveKeys.TABLE.name(), String.valueOf(e.getMessage()));
    }
    List<String> names = new ArrayList<>();
    for (int i = 0; i < plain.size(); i++) {
      names.add(matched.getOrDefault(input.column(i).name(), plain.get(i)));
    }
    return names;
  }

  private int find(String name, Option<?> key) {
    try {
      return ColumnNames.require(name, input.names(), "columns");
    } catch (IllegalArgumentException e) {
      throw context.invalid(key.name(), String.valueOf(e.getMessage()));
    }
  }

  private List<PartitionField> choosePartitions() {
    List<PartitionField> asked;
    try {
      asked =
          PartitionField.parse(options.get(HiveKeys.PARTITION_BY), input).stream()
              .map(
                  field ->
                      new PartitionField(
                          columns.get(input.columns().indexOf(field.column())), field.period()))
              .toList();
    } catch (IllegalArgumentException e) {
      throw context.invalid(HiveKeys.PARTITION_BY.name(), String.valueOf(e.getMessage()));
    }
    if (place.table().isEmpty()) {
      return asked;
    }
    List<String> keys = place.openKeys().stream().map(Field::name).toList();
    if (!asked.isEmpty()
        && !asked.stream().map(field -> lower(field.name())).toList().equals(keys)) {
      throw context.invalid(
          HiveKeys.PARTITION_BY.name(),
          "%s %s; remove this, or name another table"
              .formatted(
                  place.name(),
                  keys.isEmpty() ? "has no such partitions" : "is partitioned by " + keys));
    }
    Schema lowered =
        new Schema(
            columns.stream().map(column -> column.withName(lower(column.name()))).toList(),
            List.of());
    return keys.stream()
        .map(
            key ->
                PartitionField.named(key, lowered)
                    .orElseThrow(
                        () ->
                            context.invalid(
                                HiveKeys.PARTITION.name(),
                                "%s is partitioned by \"%s\", which the rows lack; select that column too, or give its value here"
                                    .formatted(place.name(), key))))
        .map(
            field ->
                new PartitionField(
                    columns.get(lowered.columns().indexOf(field.column())), field.period()))
        .toList();
  }

  private boolean namesFolders(Column column) {
    return partitions.stream().anyMatch(field -> field.name().equals(column.name()));
  }

  private Column typed(Column column) {
    String wanted = declared.get(lower(column.name()));
    if (wanted == null) {
      return column;
    }
    // A length is kept to, since Hive would cut a longer value.
    if (isRead(column, wanted) && !wanted.contains("char(")) {
      return column;
    }
    return HiveTypes.parse(wanted)
        .filter(type -> BatchConverter.canConvert(column.type(), type))
        .map(column::withType)
        .orElseThrow(() -> mismatch(column, wanted));
  }

  private boolean isRead(Column column, String wanted) {
    return namesFolders(column)
        ? HiveTypes.reads(wanted, HiveTypes.ofPartition(column.type()), Storage.TEXT)
        : HiveTypes.reads(wanted, HiveTypes.of(column.type(), place.storage()), place.storage());
  }

  private InvalidJobException mismatch(Column column, String wanted) {
    return context.invalid(
        HiveKeys.TABLE.name(),
        "the column \"%s\" of %s is %s, which Ladle cannot fill from %s in %s; cast the one, or alter the other"
            .formatted(
                lower(column.name()),
                place.name(),
                wanted,
                column.type(),
                place.storage().format()));
  }

  /** The entries of the {@code file} sink's {@code partitionBy}. */
  List<String> partitionBy() {
    return partitions.stream().map(PartitionField::toString).toList();
  }

  /** What the files call some of the job's columns. */
  List<String> inFiles(List<String> names) {
    return names.stream().map(name -> columns.get(find(name, HiveKeys.KEY)).name()).toList();
  }

  /** The table's columns that the job lacks. */
  List<Field> absent() {
    Set<String> given =
        columns.stream().map(column -> lower(column.name())).collect(Collectors.toSet());
    return place.columns().stream().filter(field -> !given.contains(field.name())).toList();
  }

  /**
   * What the {@code file} sink is given: the table's columns in its order, as text needs, and then
   * the new ones. Those that name folders keep their places, so that rows seldom need a copy.
   */
  Schema forFiles(List<String> stored) {
    List<String> order = place.columns().stream().map(Field::name).toList();
    List<Column> held =
        new ArrayList<>(columns.stream().filter(column -> !namesFolders(column)).toList());
    for (Field field : absent()) {
      String name =
          stored.stream().filter(field.name()::equalsIgnoreCase).findFirst().orElse(field.name());
      held.add(
          new Column(
              name,
              HiveTypes.parse(field.type())
                  .orElseThrow(() -> mismatch(new Column(name, DataType.STRING), field.type()))));
    }
    held.sort(
        Comparator.comparingInt(
            column ->
                order.contains(lower(column.name()))
                    ? order.indexOf(lower(column.name()))
                    : order.size()));
    for (int i = 0; i < columns.size(); i++) {
      if (namesFolders(columns.get(i))) {
        held.add(i, columns.get(i));
      }
    }
    return new Schema(held, inFiles(input.key()));
  }

  /** The number of the job's column for each of the files', or -1 for none. */
  List<Integer> sources(Schema files) {
    return files.names().stream()
        .map(columns.stream().map(Column::name).toList()::indexOf)
        .toList();
  }

  /** The table's columns for those that the files will have. */
  List<Field> fields(Schema files, Options keys) {
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < files.size(); i++) {
      Column column = files.column(i);
      if (namesFolders(column)) {
        continue;
      }
      Optional<String> obstacle = HiveTypes.obstacle(column.type(), place.storage(), keys);
      if (obstacle.isPresent()) {
        throw context.invalid(
            HiveKeys.FORMAT.name(),
            "column \"%s\" is %s, and %s; use a table of parquet (in a Sqoop line, --as-parquetfile), or make the column a string"
                .formatted(column.name(), column.type(), obstacle.get()));
      }
      fields.add(field(column, HiveTypes.of(column.type(), place.storage())));
    }
    return fields;
  }

  /** The table's partition keys that have no fixed value. */
  List<Field> partitionKeys(Schema files) {
    List<Field> keys = new ArrayList<>();
    for (PartitionField planned : partitions) {
      PartitionField settled =
          PartitionField.named(planned.name(), files)
              .orElseThrow(() -> mismatch(planned.column(), "no date"));
      String name = lower(settled.name());
      String type = HiveTypes.ofPartition(settled.type());
      keys.add(
          settled.period().isEmpty()
              ? field(settled.column(), type)
              : new Field(name, declared.getOrDefault(name, type)));
    }
    return keys;
  }

  private Field field(Column column, String natural) {
    String type = declared.getOrDefault(lower(column.name()), natural);
    if (!isRead(column, type)) {
      throw mismatch(column, type);
    }
    return new Field(lower(column.name()), type);
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
