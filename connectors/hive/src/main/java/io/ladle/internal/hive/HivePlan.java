package io.ladle.internal.hive;

import io.ladle.api.data.Schema;
import io.ladle.api.job.JobSpec;
import io.ladle.api.merge.Merging;
import io.ladle.api.merge.Removal;
import io.ladle.api.option.Options;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.FieldSchema;

/**
 * What the tasks and the publisher share.
 *
 * @param table the table as it is to be
 * @param creates whether the run makes it
 * @param added the columns that the run adds to a table that exists
 * @param fixed the values of its first partition keys, for all rows
 * @param onlyFirst whether the run must be the first to give the folder files
 */
public record HivePlan(
    Definition table,
    boolean creates,
    List<Field> added,
    List<String> fixed,
    boolean onlyFirst,
    FilePlan files)
    implements Merging {

  /** A column, with Hive's type. */
  public record Field(String name, String type) {
    static List<Field> of(List<FieldSchema> columns) {
      return columns.stream()
          .map(column -> new Field(column.getName(), HiveTypes.normal(column.getType())))
          .toList();
    }

    static List<FieldSchema> forHive(List<Field> fields) {
      return fields.stream()
          .map(field -> new FieldSchema(field.name(), field.type(), null))
          .toList();
    }
  }

  /**
   * A table.
   *
   * @param settings those of the reader of its files
   * @param purges whether dropping it deletes its files
   */
  public record Definition(
      String name,
      String location,
      String format,
      Map<String, String> settings,
      List<Field> columns,
      List<Field> partitionKeys,
      boolean purges) {
    Storage storage() {
      return Storage.named(format).orElseThrow();
    }
  }

  /**
   * What the {@code file} sink does.
   *
   * @param plan its plan, as JSON
   * @param schema the columns that it is given
   * @param sources for each of them, the number of the job's column, or -1 for NULL
   * @param storedKeys for a merge, the keys of the {@code file} source of the stored rows, if any
   */
  public record FilePlan(
      Map<String, Object> keys,
      String plan,
      Schema schema,
      List<Integer> sources,
      List<String> mergeKey,
      Removal removal,
      Map<String, Object> storedKeys) {}

  Options options() {
    return Options.of(files.keys());
  }

  /** The folder that gets the files. */
  Path folder() {
    return new Path(options().get(HiveKeys.PATH));
  }

  @Override
  public List<String> mergeKey() {
    return files.mergeKey();
  }

  @Override
  public Removal removal() {
    return files.removal();
  }

  @Override
  public Optional<JobSpec.Part> storedRows() {
    return Optional.of(files.storedKeys())
        .filter(keys -> !keys.isEmpty())
        .map(keys -> new JobSpec.Part("file", Options.of(keys)));
  }
}
