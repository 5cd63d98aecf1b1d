package io.ladle.internal.file.source;

import io.ladle.api.convert.TypeOverrides;
import io.ladle.api.data.Batch;
import io.ladle.api.format.Format;
import io.ladle.api.format.ReadKeys;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.api.table.TablePatterns;
import io.ladle.internal.file.Locations;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The keys of a {@code file} source, besides its format's. */
final class FileSourceKeys {

  static final Option<String> PATH =
      Locations.option(
          "The file, folder or glob to read, on any Hadoop file system, or - for standard input.");
  static final Option<String> FORMAT =
      Option.text(
          "format",
          "The files' format. By default it is the one that their manifest, their extension or their first bytes show.");
  static final Option<Map<String, String>> TYPES =
      Option.textMap(
          TypeOverrides.KEY.name(),
          "Other types for some columns, by name. The word infer finds the types of text from all its values.",
          TypeOverrides.INFER);
  static final Option<Long> MAX_VALUE_SIZE =
      Option.size("maxValueSize", "The largest single value, and the longest record of text.")
          .where(size -> size <= 1L << 30, "at most 1GB")
          .orElse(Batch.DEFAULT_MAX_VALUE_SIZE);

  static final List<Option<?>> ALL =
      List.of(
          PATH,
          FORMAT,
          ReadKeys.COLUMNS,
          TYPES,
          TypeOverrides.RULES,
          AddedColumns.KEY,
          MAX_VALUE_SIZE,
          NewFileKeys.GROUP,
          TablePatterns.KEY);

  private FileSourceKeys() {}

  /** Reports the keys that do not suit a format, which may have become known only by planning. */
  static void checkFor(Format format, Options options, Problems problems) {
    Set<String> taken = new HashSet<>();
    ALL.forEach(option -> taken.add(option.name()));
    format.readOptions().forEach(option -> taken.add(option.name()));
    for (String key : options.asMap().keySet()) {
      if (!taken.contains(key)) {
        problems.add(
            key, "is no key of the format " + format.name() + "; remove it, or set \"format\"");
      }
    }
    format.checkRead(options, problems);
  }
}
