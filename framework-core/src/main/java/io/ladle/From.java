package io.ladle;

import io.ladle.api.data.DataType;
import io.ladle.api.job.JobSpec;
import io.ladle.api.option.Options;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;

/**
 * Where a job's rows come from: the {@code source} of a job file. Each is immutable, so a method
 * that sets a key returns a copy. Keys are checked when the job is built.
 */
@FunctionalInterface
public interface From {

  /** The source's type and keys. */
  JobSpec.Part toPart();

  /** A table or view, whose name is written as in its database's SQL. */
  static Jdbc table(Database database, String table) {
    return new Jdbc(database.keys().with("table", table));
  }

  /**
   * Many tables, by names or patterns such as {@code sales.*}. The sink names each target with
   * {@code ${table}} and {@code ${schema}}.
   */
  static Jdbc tables(Database database, String... patterns) {
    return new Jdbc(database.keys().with("tables", List.of(patterns)));
  }

  /** The result of a {@code SELECT}. */
  static Jdbc query(Database database, String query) {
    return new Jdbc(database.keys().with("query", query));
  }

  /** A file, a folder or a glob, on any Hadoop file system. */
  static Files files(String path) {
    return new Files(Keys.NONE.with("path", path));
  }

  /** Any source, such as a plugin's, with keys that are strings, numbers, flags, lists or maps. */
  static From of(String type, Map<String, ?> keys) {
    JobSpec.Part part = new JobSpec.Part(type, Options.of(keys));
    return () -> part;
  }

  /** A {@code jdbc} source. */
  final class Jdbc implements From {

    /** How rows are shared among tasks. */
    public enum Split {
      /** The best of the others that is safe. */
      AUTO,
      /** By ranges of storage, which need no key. */
      PHYSICAL,
      /** By ranges of some columns' values. */
      RANGE,
      /** By row number. */
      PAGING
    }

    /** What a job asks of rows that are written while it reads. */
    public enum Consistency {
      /** One snapshot where the database can share one among tasks. */
      AUTO,
      /** One snapshot, even if that means one task. */
      SNAPSHOT,
      /** Each task reads the state that it finds. */
      PER_TASK
    }

    private final Keys keys;

    private Jdbc(Keys keys) {
      this.keys = keys;
    }

    /** Reads only these columns, in this order. */
    public Jdbc columns(String... columns) {
      return with("columns", List.of(columns));
    }

    /** Reads only the rows that meet an SQL condition. */
    public Jdbc where(String condition) {
      return with("where", condition);
    }

    /** Sorts by columns, each with an optional {@code ASC} or {@code DESC}. */
    public Jdbc orderBy(String... columns) {
      return with("orderBy", List.of(columns));
    }

    /** Chooses how to cut the rows up. */
    public Jdbc split(Split strategy) {
      return new Jdbc(keys.within("split", "strategy", strategy));
    }

    /** Cuts the rows up by these columns. */
    public Jdbc splitBy(String... columns) {
      return new Jdbc(keys.within("split", "by", List.of(columns)));
    }

    /** Chooses whether all rows must come from one state of the database. */
    public Jdbc consistency(Consistency consistency) {
      return with("consistency", consistency);
    }

    /** Reads a column as another type. */
    public Jdbc type(String column, DataType type) {
      return new Jdbc(keys.within("types", column, type.toString()));
    }

    /** Names the true encoding of all stored text, where the database is wrong about it. */
    public Jdbc encoding(Charset encoding) {
      return with("encoding", encoding.name());
    }

    /** Names the true encoding of one column, which outranks that of all. */
    public Jdbc encoding(String column, Charset encoding) {
      return new Jdbc(keys.within("encodings", column, encoding.name()));
    }

    /** Reads only the rows in which a column has passed the position of the last run. */
    public Jdbc incremental(String column) {
      return new Jdbc(keys.within("incremental", "column", column));
    }

    /** The same for a cursor of several columns, which are compared in order. */
    public Jdbc incremental(List<String> columns) {
      return new Jdbc(keys.within("incremental", "column", List.copyOf(columns)));
    }

    /** For a mirror: reads only the rows that the database's log names as changed. */
    public Jdbc followLog() {
      return new Jdbc(keys.within("incremental", "log", true));
    }

    /** Sets any key, such as a dialect's own, to a string, number, flag, list or map. */
    public Jdbc with(String key, Object value) {
      return new Jdbc(keys.with(key, value));
    }

    @Override
    public JobSpec.Part toPart() {
      return keys.toPart("jdbc");
    }
  }

  /** A {@code file} source. */
  final class Files implements From {
    private final Keys keys;

    private Files(Keys keys) {
      this.keys = keys;
    }

    /** Names the format, such as {@code csv}, where the files' extension does not. */
    public Files format(String format) {
      return with("format", format);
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
