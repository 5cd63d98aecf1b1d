package io.ladle.internal.hive;

import com.google.common.collect.Maps;
import io.ladle.api.LadleException;
import io.ladle.api.connector.Context;
import io.ladle.api.folder.FolderPartition;
import io.ladle.api.option.Options;
import io.ladle.internal.hive.HivePlan.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Tells the metastore of one run's table, columns and partitions. That comes before the files'
 * commit, since none of it shows a row: so the commit stays the only one, and a refusal costs no
 * data. It is safe to repeat, and is repeated after the commit in case a {@link Sweep} came
 * between.
 */
record Registration(Metastore metastore, TableFolders<?, ?> folders, HivePlan plan, String runId) {
  /** Names the run that made a table, until that run has finished, or that added a partition. */
  static final String MAKER = "ladle.run";

  /** What Hive and Spark would answer from, in place of reading the files. */
  private static final Pattern STATISTICS =
      Pattern.compile(
          "COLUMN_STATS_ACCURATE|numRows|rawDataSize|numFiles(ErasureCoded)?|totalSize|spark\\.sql\\.statistics\\..*");

  /** Whether a table's maker has not finished, and nothing else has given it files. */
  static boolean holdsOnlyItsMakersRows(Table table, List<FolderPartition> stored) {
    String maker = table.getParameters().get(MAKER);
    return maker != null
        && stored.stream().allMatch(partition -> partition.runs().equals(Set.of(maker)));
  }

  /**
   * Before the commit.
   *
   * @param written the partitions that get files
   */
  void announce(List<FolderPartition> written) throws IOException {
    Table table = table();
    if (plan.onlyFirst()) {
      List<FolderPartition> stored = folders.stored(plan.folder());
      boolean own =
          stored.stream()
              .allMatch(
                  partition ->
                      partition.runs().equals(Set.of(runId))
                          || partition.runs().equals(Set.of("")));
      if (!own && !holdsOnlyItsMakersRows(table, stored)) {
        throw changed("another run has given it files");
      }
    }
    List<FolderPartition> wanted = new ArrayList<>(written);
    if (table.getParameters().containsKey(MAKER) && !replacesAll()) {
      // A new table has the rows that its folder had.
      wanted.addAll(folders.stored(plan.folder()));
    }
    update(table, wanted);
    if (replacesAll()) {
      new Sweep(metastore, folders, table, plan.folder(), plan.fixed()).refuseOutliers();
    }
  }

  /** After the commit of all the job's tables. */
  void confirm(List<FolderPartition> written) throws IOException {
    Table table = table();
    update(table, written);
    if (table.getParameters().remove(MAKER) != null) {
      metastore.alter(table, false);
    }
  }

  /** Takes back the columns of a run that did not commit, unless files have them. */
  void retract(Table table, Context context) throws IOException {
    List<Field> columns = Field.of(table.getSd().getCols());
    Set<String> filled = new HashSet<>();
    folders.columns(plan.options(), context).forEach(column -> filled.add(column.name()));
    if (!plan.added().isEmpty()
        && columns.equals(plan.table().columns())
        && plan.added().stream().map(Field::name).noneMatch(filled::contains)) {
      table
          .getSd()
          .setCols(table.getSd().getCols().subList(0, columns.size() - plan.added().size()));
      metastore.alter(table, true);
    }
  }

  private boolean replacesAll() {
    Options keys = plan.options();
    return !HiveKeys.hasMode(keys, "append")
        && !"partitions".equalsIgnoreCase(String.valueOf(keys.asMap().get("replace")));
  }

  /** The table, made if need be, once it is known to be as planned. */
  private Table table() throws IOException {
    HivePlan.Definition planned = plan.table();
    HiveName name = HiveName.parse(planned.name());
    Optional<Table> found = metastore.table(name);
    if (found.isEmpty() && plan.creates()) {
      metastore.create(newTable(name));
      found = metastore.table(name);
    }
    Table table = found.orElseThrow(() -> changed("it was dropped"));
    List<Field> columns = Field.of(table.getSd().getCols());
    int shared = Math.min(columns.size(), planned.columns().size());
    if (PlainTables.obstacle(table).isPresent()
        || !Storage.of(table.getSd()).equals(Optional.of(planned.storage()))
        || !folders.qualify(table.getSd().getLocation()).equals(new Path(planned.location()))
        || !Field.of(table.getPartitionKeys()).equals(planned.partitionKeys())
        || !columns.subList(0, shared).equals(planned.columns().subList(0, shared))) {
      throw changed("its kind, folder, columns or partition keys are not those that were planned");
    }
    return table;
  }

  private Table newTable(HiveName name) throws IOException {
    HivePlan.Definition planned = plan.table();
    Table table = new Table();
    table.setDbName(name.database());
    table.setTableName(name.table());
    table.setOwner(UserGroupInformation.getCurrentUser().getShortUserName());
    table.setTableType("EXTERNAL_TABLE");
    table.setSd(
        planned
            .storage()
            .describe(Field.forHive(planned.columns()), planned.location(), planned.settings()));
    table.setPartitionKeys(Field.forHive(planned.partitionKeys()));
    table.putToParameters("EXTERNAL", "TRUE");
    table.putToParameters(MAKER, runId);
    if (planned.purges()) {
      table.putToParameters("external.table.purge", "true");
    }
    return table;
  }

  private void update(Table table, List<FolderPartition> wanted) throws IOException {
    List<Field> lacking =
        plan.table().columns().stream().skip(table.getSd().getColsSize()).toList();
    Field.forHive(lacking).forEach(table.getSd()::addToCols);
    if (dropStatistics(table.getParameters()) || !lacking.isEmpty()) {
      metastore.alter(table, !lacking.isEmpty());
    }
    if (table.getPartitionKeysSize() > 0) {
      addPartitions(table, wanted);
    }
  }

  private static boolean dropStatistics(Map<String, String> parameters) {
    return parameters.keySet().removeIf(STATISTICS.asMatchPredicate());
  }

  private void addPartitions(Table table, List<FolderPartition> wanted) throws IOException {
    Map<String, Partition> planned = new LinkedHashMap<>();
    for (FolderPartition folder : wanted) {
      if (folder.values().contains(Optional.of(Metastore.NULL))
          || folder.values().contains(Optional.of(""))) {
        throw new LadleException(
            "Hive would take the value of the partition %s for NULL; change that value, or partition by another column"
                .formatted(folder.path()));
      }
      Partition partition = Sweep.partition(table, plan.folder(), plan.fixed(), folder);
      partition.putToParameters(MAKER, runId);
      planned.put(Metastore.partitionName(table, partition.getValues()), partition);
    }
    Map<String, Partition> found = byName(table, planned.keySet());
    List<Partition> missing =
        List.copyOf(Maps.filterKeys(planned, name -> !found.containsKey(name)).values());
    metastore.addPartitions(table, missing);
    found.putAll(
        byName(
            table,
            missing.stream()
                .map(partition -> Metastore.partitionName(table, partition.getValues()))
                .toList()));
    List<Partition> stale = new ArrayList<>();
    for (Map.Entry<String, Partition> entry : planned.entrySet()) {
      Partition partition = found.get(entry.getKey());
      if (partition == null) {
        throw new LadleException(
            "the metastore takes the partition %s of %s for another, as its database may where values differ only in spaces or letter case; change the values, or partition by another column"
                .formatted(entry.getKey(), plan.table().name()));
      }
      String folder = entry.getValue().getSd().getLocation();
      if (!folders.qualify(partition.getSd().getLocation()).equals(new Path(folder))
          || !PlainTables.isAlike(table, partition)) {
        throw new LadleException(
            "the partition %s of %s has a folder or a format of its own, and its rows would go to %s in the table's format; alter or drop it"
                .formatted(entry.getKey(), plan.table().name(), folder));
      }
      // A column that was added with no CASCADE reads as NULL in the older partitions.
      boolean narrow = partition.getSd().getColsSize() < table.getSd().getColsSize();
      table.getSd().getCols().stream()
          .skip(partition.getSd().getColsSize())
          .forEach(partition.getSd()::addToCols);
      if (dropStatistics(partition.getParameters()) || narrow) {
        stale.add(partition);
      }
    }
    metastore.alterPartitions(table, stale);
  }

  private Map<String, Partition> byName(Table table, Collection<String> names) throws IOException {
    Map<String, Partition> found = new HashMap<>();
    metastore
        .partitions(table, names)
        .forEach(
            partition ->
                found.put(Metastore.partitionName(table, partition.getValues()), partition));
    return found;
  }

  private LadleException changed(String how) {
    return new LadleException(
        "%s changed while the job ran: %s; run the job again".formatted(plan.table().name(), how));
  }
}
