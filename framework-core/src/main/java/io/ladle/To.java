package io.ladle;

import io.ladle.api.job.JobSpec;
import io.ladle.api.option.Options;
import java.util.List;
import java.util.Map;

/**
 * Where a job's rows go: the {@code sink} of a job file. Each is immutable, so a method that sets a
 * key returns a copy. Keys are checked when the job is built.
 */
@FunctionalInterface
public interface To {

  /** The sink's type and keys. */
  JobSpec.Part toPart();

  /** A table, whose name is written as in its database's SQL. */
  static Jdbc table(Database database, String table) {
    return new Jdbc(database.keys().with("table", table));
  }

  /** A folder or a single file on any Hadoop file system, or {@code -} for standard output. */
  static Files files(String path) {
    return new Files(Keys.NONE.with("path", path));
  }

  /** Any sink, such as a plugin's, with keys that are strings, numbers, flags, lists or maps. */
  static To of(String type, Map<String, ?> keys) {
    JobSpec.Part part = new JobSpec.Part(type, Options.of(keys));
    return () -> part;
  }

  /** A {@code jdbc} sink. */
  final class Jdbc implements To {

    /** What becomes of the rows that the table has. */
    public enum Mode {
      /** They stay. This is the default. */
      APPEND,
      /** They are replaced. */
      OVERWRITE,
      /** Those with a new row's key are updated, and the other new rows are added. */
      UPSERT,
      /** Those with a new row's key are updated, and none is added. */
      UPDATE,
      /** They come to equal the source's: only those that differ are written or deleted. */
      MIRROR
    }

    /** How rows land. */
    public enum Commit {
      /** All in one transaction, from a staging table. This is the default. */
      ATOMIC,
      /** Each task's in a transaction of its own, with no staging table and no retry. */
      DIRECT
    }

    private final Keys keys;

    private Jdbc(Keys keys) {
      this.keys = keys;
    }

    /** Chooses what becomes of the rows that the table has. */
    public Jdbc mode(Jdbc.Mode mode) {
      return with("mode", mode);
    }

    /** Names the columns by which rows are matched, or a new table's primary key. */
    public Jdbc key(String... columns) {
      return with("key", List.of(columns));
    }

    /** Makes the table if it is absent. */
    public Jdbc create() {
      return with("create", true);
    }

    /** Makes an absent table with its source's defaults, identities, indexes, keys and comments. */
    public Jdbc createFull() {
      return with("create", "full");
    }

    /** Chooses how rows land. */
    public Jdbc commit(Commit commit) {
      return with("commit", commit);
    }

    /** Sets any key to a string, number, flag, list or map. */
    public Jdbc with(String key, Object value) {
      return new Jdbc(keys.with(key, value));
    }

    @Override
    public JobSpec.Part toPart() {
      return keys.toPart("jdbc");
    }
  }

  /** A {@code file} sink. */
  final class Files implements To {

    /** What becomes of a folder that exists. */
    public enum Mode {
      /** The job is refused. This is the default. */
      CREATE,
      /** Its data is replaced, once the new data is whole. */
      OVERWRITE,
      /** Its data stays, and new files are added. */
      APPEND,
      /** Its rows with a new row's key are replaced, and the other new rows are added. */
      MERGE,
      /** Its rows come to equal the source's. */
      MIRROR
    }

    private final Keys keys;

    private Files(Keys keys) {
      this.keys = keys;
    }

    /** Writes one file, as a path with a format's extension does if no format is named. */
    public Files single() {
      return with("single", true);
    }

    /**
     * Names the format, such as {@code csv}. The default is the extension's, or {@code parquet}.
     */
    public Files format(String format) {
      return with("format", format);
    }

    /** Chooses what becomes of a folder that exists. */
    public Files mode(Files.Mode mode) {
      return with("mode", mode);
    }

    /** Names the columns by which {@link Files.Mode#MERGE} matches rows. */
    public Files key(String... columns) {
      return with("key", List.of(columns));
    }

    /** Has {@link Files.Mode#OVERWRITE} replace only the partitions that get rows. */
    public Files replacePartitions() {
      return with("replace", "partitions");
    }

    /** Has {@link Files.Mode#OVERWRITE} replace all partitions, whatever the source. */
    public Files replaceAll() {
      return with("replace", "all");
    }

    /** Names one of the format's codecs, such as {@code gzip}. */
    public Files compression(String codec) {
      return with("compression", codec);
    }

    /** Sets any key, such as a format's own, to a string, number, flag, list or map. */
    public Files with(String key, Object value) {
      return new Files(keys.with(key, value));
    }

    @Override
    public JobSpec.Part toPart() {
      return keys.toPart("file");
    }
  }
}
