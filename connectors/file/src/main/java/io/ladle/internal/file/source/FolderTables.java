package io.ladle.internal.file.source;

import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.dialect.TableName;
import io.ladle.api.format.Format;
import io.ladle.api.option.Options;
import io.ladle.api.table.JobTable;
import io.ladle.api.table.TablePatterns;
import io.ladle.api.table.TableSource;
import io.ladle.internal.file.Formats;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Partitions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** The tables in a folder: each of its visible folders and data files is one. */
final class FolderTables implements TableSource.Tables<FileReadPlan, FileReadPlan.Share> {

  /** Plans the reading of one path. */
  @FunctionalInterface
  interface PathPlanner {
    SourcePlan<FileReadPlan, FileReadPlan.Share> plan(Path path, Options keys, PlanContext context)
        throws IOException;
  }

  private final Map<TableName, List<Path>> paths = new LinkedHashMap<>();
  private final List<JobTable> picked;
  private final PathPlanner planner;

  FolderTables(
      List<FileStatus> entries,
      Formats formats,
      Options options,
      PlanContext context,
      PathPlanner planner) {
    this.planner = planner;
    Optional<String> format =
        options.find(FileSourceKeys.FORMAT).map(formats::require).map(Format::name);
    for (FileStatus entry : entries) {
      String name = entry.getPath().getName();
      Optional<String> shown = formats.ofFile(name).map(Format::name);
      // A name such as notes.txt shows no format, but the job may say that all files have one.
      boolean isData =
          format.isEmpty() ? shown.isPresent() : shown.isEmpty() || shown.equals(format);
      if (!Locations.isHidden(name) && (entry.isDirectory() || isData)) {
        String bare = entry.isDirectory() ? name : Formats.stem(name);
        paths
            .computeIfAbsent(
                new TableName(null, Partitions.unescape(bare)), key -> new ArrayList<>())
            .add(entry.getPath());
      }
    }
    picked =
        TablePatterns.select(
            options,
            paths.keySet().stream()
                .map(name -> new TablePatterns.Candidate(name, List.of(name.name()), true, true))
                .toList(),
            context);
  }

  @Override
  public List<TableName> names() {
    return picked.stream().filter(JobTable::taken).map(JobTable::name).toList();
  }

  @Override
  public Optional<List<JobTable>> all() {
    return Optional.of(picked);
  }

  @Override
  public SourcePlan<FileReadPlan, FileReadPlan.Share> plan(TableName table, PlanContext context)
      throws IOException {
    List<Path> found = Objects.requireNonNull(paths.get(table));
    if (found.size() > 1) {
      throw context.invalid(
          TablePatterns.KEY.name(),
          "both %s and %s stand for it; move one away"
              .formatted(Locations.show(found.get(0)), Locations.show(found.get(1))));
    }
    JobTable own =
        picked.stream().filter(each -> each.name().equals(table)).findFirst().orElseThrow();
    return planner.plan(found.get(0), own.keys(), context);
  }

  @Override
  public void close() {}
}
