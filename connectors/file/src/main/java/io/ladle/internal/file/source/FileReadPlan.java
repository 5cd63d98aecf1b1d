package io.ladle.internal.file.source;

import io.ladle.api.data.Schema;
import io.ladle.api.format.FileRange;
import io.ladle.api.format.ReadKeys;
import io.ladle.api.option.Options;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Manifest;
import io.ladle.internal.file.StoredFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * What the tasks of a file source share.
 *
 * @param format the files' format
 * @param origins the ways in which the files were written
 * @param confirmed whether manifests list every file, and so vouch for the rows
 * @param loadTime when the run began, as text
 */
public record FileReadPlan(
    String format, List<Origin> origins, boolean confirmed, String loadTime) {

  /** Of a run that finds nothing new. */
  static final FileReadPlan NO_FILES = new FileReadPlan("csv", List.of(), false, "");

  /**
   * What is known of some files before they are opened.
   *
   * @param stored the format's keys from their manifest, if they have one
   * @param described whether a manifest gave their columns
   * @param absent the columns that their table got later, which are NULL in them
   * @param schema the columns to ask the format for
   */
  public record Origin(
      Map<String, String> stored, boolean described, List<String> absent, Schema schema) {

    static Origin of(Manifest manifest, int generation) {
      Schema own = manifest.fileSchema(generation);
      List<String> all = manifest.table().fileSchema().names();
      return new Origin(
          manifest.table().options(),
          true,
          all.subList(Math.min(own.size(), all.size()), all.size()),
          own);
    }

    /** The keys to read them with. The job's own win. */
    Options options(Options job) {
      Map<String, Object> keys = new HashMap<>(stored);
      keys.putAll(job.asMap());
      if (described) {
        // The fields have names, so this key only chooses among them.
        keys.remove(ReadKeys.COLUMNS.name());
      }
      return Options.of(keys);
    }
  }

  /**
   * A range of one file.
   *
   * @param length the file's length when the job was planned
   * @param origin the index of its {@link Origin}
   * @param partition the values that its folders give to columns, as the folders spell them
   * @param pipe what messages call the pipe whose bytes the file holds, or empty
   */
  public record Piece(
      String path,
      long length,
      long start,
      long end,
      int origin,
      Map<String, String> partition,
      String pipe) {

    Piece cut(long from, long to) {
      return new Piece(path, length, from, to, origin, partition, pipe);
    }

    long size() {
      return end - start;
    }

    String shown() {
      return pipe.isEmpty() ? Locations.show(new Path(path)) : pipe;
    }

    FileRange range(Configuration configuration) {
      return new FileRange(new StoredFile(configuration, new Path(path), length), start, end);
    }
  }

  /** One task's pieces, in the order to read them. */
  public record Share(List<Piece> pieces) {}
}
