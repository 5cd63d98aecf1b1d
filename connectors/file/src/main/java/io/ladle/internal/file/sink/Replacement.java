package io.ladle.internal.file.sink;

import io.ladle.api.LadleException;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Inventory;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Manifest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Decides what an overwrite or a merge removes. */
final class Replacement {
  private static final String CODECS = "gz|bz2|zst|zstd|deflate|snappy|lz4|lzo|zlib";
  private static final String UUID = "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}";

  /** The names that Hadoop, Sqoop, Spark and Ladle give to data files, and then Hive's. */
  private static final Pattern PART =
      Pattern.compile(
          "part-([mr]-)?[0-9]{5,}"
              + ("(-(tid-[0-9]+-)?"
                  + UUID
                  + "[-_0-9]*([-.]c[0-9]{3})?|-[a-z0-9]{16}(-[0-9]{5,})?)?")
              + ("(\\.(csv|tsv|txt|json|jsonl|parquet|avro|orc|seq|" + CODECS + "))*")
              + ("|0[0-9]{5}_[0-9]{1,4}(_copy_[0-9]+)?(\\.(" + CODECS + "))?"));

  /** The names of Sqoop's Parquet files, which lie beside a folder {@code .metadata}. */
  private static final Pattern KITE_PART = Pattern.compile(UUID + "\\.parquet");

  /** Hidden files that describe the data, and so go with it. */
  private static final Set<String> SUMMARIES = Set.of("_metadata", "_common_metadata");

  private Replacement() {}

  /** Which relative paths in a folder are those of data files. */
  static Predicate<String> dataOf(DataFolder folder) {
    Set<String> listed =
        folder.manifest().stream()
            .flatMap(manifest -> manifest.files().stream())
            .map(Manifest.Part::name)
            .collect(Collectors.toSet());
    boolean byKite =
        folder.entries().stream().anyMatch(entry -> entry.getPath().getName().equals(".metadata"));
    return name ->
        listed.contains(name)
            || (byKite && KITE_PART.matcher(name).matches())
            || PART.matcher(name.substring(name.lastIndexOf('/') + 1)).matches();
  }

  /** The folders that get files, each with its slash. */
  static Set<String> partitions(List<FileSink.Written> files) {
    return files.stream().map(file -> Locations.folderOf(file.name())).collect(Collectors.toSet());
  }

  /** The partitions' folders that hold files. */
  static NavigableSet<String> partitions(Inventory stored) {
    return stored.files().keySet().stream()
        .map(Locations::folderOf)
        .filter(folder -> !folder.isEmpty())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** The entries that go: the data, with its checksums and what describes it. */
  static List<String> of(
      FileSystem fs, DataFolder folder, Terms terms, List<FileSink.Written> files, String runId)
      throws IOException {
    Predicate<String> data = dataOf(folder);
    Set<String> filled = partitions(files);
    List<String> names = new ArrayList<>();
    for (Map.Entry<String, FileStatus> entry : folder.tree(fs).entrySet()) {
      String partition = Locations.folderOf(entry.getKey());
      boolean isFile = entry.getValue().isFile();
      String name = entry.getValue().getPath().getName();
      String subject = isFile ? name.replaceFirst("^\\.(.+)\\.crc$", "$1") : name;
      boolean goes =
          Locations.isHidden(subject)
              ? !partition.isEmpty() && Manifest.commitOf(subject) > 0
              : !DataFolder.isPartition(entry.getValue())
                  && !DataFolder.runOf(subject).equals(Optional.of(runId))
                  && (terms.deletesOthers() || (isFile && data.test(partition + subject)));
      if ((isFile && SUMMARIES.contains(subject))
          || (goes && (terms.replace() == OverwriteScope.ALL || filled.contains(partition)))) {
        names.add(entry.getKey());
      }
    }
    return names;
  }

  /** Stops a run that would delete partitions, if nothing says that it should. */
  static void checkPresumed(
      Path target, Inventory stored, FileWritePlan plan, List<FileSink.Written> files) {
    NavigableSet<String> lost = partitions(stored);
    lost.removeAll(partitions(files));
    if (plan.terms().presumed() && !lost.isEmpty()) {
      throw new LadleException(
          ambiguity(target, lost)
              + "; set the sink's \"replace\" to \"partitions\" to replace only those that get rows,"
              + " or to \"all\" to delete the others");
    }
  }

  static String ambiguity(Path target, NavigableSet<String> lost) {
    return "overwrite would delete %s%s of %s, and the source is not a whole table"
        .formatted(
            lost.size() == 1 ? "the partition " : lost.size() + " partitions, such as ",
            lost.first().replaceFirst("/$", lost.size() == 1 ? "" : ","),
            Locations.show(target));
  }
}
