package io.ladle.internal.file.sink;

import com.google.common.collect.Maps;
import io.ladle.api.connector.Coverage;
import io.ladle.api.connector.Explanation;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.Risk;
import io.ladle.api.connector.SinkPlan;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.folder.PartitionField;
import io.ladle.api.format.Format;
import io.ladle.api.merge.Removal;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.position.Move;
import io.ladle.api.position.PositionTracker;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Formats;
import io.ladle.internal.file.Inventory;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Manifest;
import io.ladle.internal.file.Partitions;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Decides how rows will be written to a folder, and refuses what cannot be. It changes nothing. */
final class FolderPlanner {
  private final Configuration configuration;
  private final Formats formats;
  private final FolderCommitter committer;
  private final TargetRules rules;
  private final FileSystem fs;
  private final Path target;
  private final Options options;
  private final Schema input;
  private final PlanContext context;
  private final FolderMode mode;
  private final Format format;
  private final Optional<FolderMirror> mirror;

  FolderPlanner(
      Configuration configuration,
      Formats formats,
      FolderCommitter committer,
      TargetRules rules,
      Path target,
      Options given,
      Schema input,
      PlanContext context)
      throws IOException {
    this.configuration = configuration;
    this.formats = formats;
    this.target = target;
    this.input = input;
    this.context = context;
    this.committer = committer;
    this.rules = rules;
    fs = committer.look();
    mirror = FolderMirror.of(given, input, fs, target, context);
    options = mirror.map(FolderMirror::keys).orElse(given);
    mode = options.get(FileSinkKeys.MODE);
    format = formats.require(options.get(FileSinkKeys.FORMAT));
  }

  SinkPlan<FileWritePlan> plan() throws IOException {
    Terms given = Terms.of(options);
    refuse(rules.refusal(fs, target, mode, given));
    DataFolder folder = DataFolder.read(fs, target);
    Inventory stored = Inventory.of(fs, folder);
    boolean exists = fs.exists(folder.path());
    Manifest.Table table = table(input);
    Optional<Move> move = context.positions().flatMap(PositionTracker::move);
    if (move.filter(change -> !change.reloads()).isPresent()
        && context.positions().filter(PositionTracker::isDrained).isEmpty()
        && !context.allows(Risk.GAPS)) {
      refuse(TargetRules.refusalOfGaps(target, folder, stored));
    }
    if (exists && (given.refreshes() || (mode != FolderMode.APPEND && mode != FolderMode.MERGE))) {
      refuse(TargetRules.refusalOfInput(target, context.inputs()));
    }
    String basis = "";
    Map<String, String> formatKeys = Map.of();
    if (FileSinkKeys.keepsRows(options)) {
      Appending appending = new Appending(formats, fs, folder);
      boolean evolves = options.get(FileSinkKeys.EVOLVE);
      if (folder.table().isPresent()) {
        boolean grows = evolves || move.isPresent() || mode == FolderMode.MERGE;
        table =
            table.with(
                appending.asStored(input, folder.table().get().schema(), grows), table.key());
      }
      refuse(appending.refusal(table));
      Optional<ForeignFiles> foreign =
          options.get(FileSinkKeys.CATALOGUED)
              ? Optional.empty()
              : ForeignFiles.of(folder, fs, configuration);
      if (foreign.isPresent() && mode != FolderMode.MERGE) {
        table =
            table.with(
                appending.asStored(input, foreign.get().columns(format, table), evolves),
                table.key());
      } else if (foreign.isPresent() && !evolves) {
        appending.requireNames(input, foreign.get().columns(format, table));
      }
      formatKeys = appending.formatKeys(table, stored, configuration);
      if (mode == FolderMode.MERGE) {
        basis = TargetRules.basis(fs, folder);
        table = appending.rewritten(table);
      }
    }
    Terms terms =
        new Terms(
            given.replace(),
            isPresumed(table, stored),
            given.deletesOthers(),
            move.isPresent(),
            given.amongMany(),
            isSecluded(stored),
            given.refreshes(),
            mirror.map(FolderMirror::removal).orElse(Removal.NONE));
    Path workspace = committer.workspace(context.runId());
    FileWritePlan plan =
        new FileWritePlan(
                target.toString(),
                workspace.toString(),
                mode,
                options.get(FileSinkKeys.FILE_NAMES),
                exists && mode != FolderMode.APPEND,
                table,
                basis,
                terms)
            .withFormatKeys(formatKeys);
    Map<String, Column> columns = Maps.uniqueIndex(table.schema().columns(), Column::name);
    Schema schema = new Schema(input.names().stream().map(columns::get).toList(), table.key());
    return new SinkPlan<>(
        schema, plan, explain(plan, stored, committer.guarantee(mode, exists, workspace)));
  }

  private void refuse(Optional<String> refusal) {
    if (refusal.isPresent()) {
      throw context.invalid(FileSinkKeys.PATH.name(), refusal.get());
    }
  }

  private Manifest.Table table(Schema input) {
    List<String> partitionBy = partitionBy(input);
    if (partitionBy.containsAll(input.names())) {
      throw context.invalid(
          FileSinkKeys.PARTITION_BY.name(),
          "names every column, so that the files would have none; leave one out");
    }
    List<String> key =
        FileSinkKeys.columns(FileSinkKeys.KEY, options, input, context).orElse(input.key());
    if (mode == FolderMode.MERGE && key.isEmpty()) {
      throw context.invalid(
          FileSinkKeys.KEY.name(),
          "merge matches rows by a key, and the source has no primary key; name the key's columns here");
    }
    return new Manifest.Table(
        format.name(),
        format.readBack(options),
        input.columns().stream().map(Manifest.Field::of).toList(),
        key,
        partitionBy);
  }

  private List<String> partitionBy(Schema input) {
    try {
      return PartitionField.parse(options.find(FileSinkKeys.PARTITION_BY).orElse(List.of()), input)
          .stream()
          .map(PartitionField::name)
          .toList();
    } catch (IllegalArgumentException e) {
      throw context.invalid(FileSinkKeys.PARTITION_BY.name(), String.valueOf(e.getMessage()));
    }
  }

  /** Which partitions get rows is known only later, but none of another layout can. */
  private boolean isPresumed(Manifest.Table table, Inventory stored) {
    if (mode != FolderMode.OVERWRITE
        || options.has(FileSinkKeys.REPLACE)
        || context.coverage() == Coverage.WHOLE) {
      return false;
    }
    NavigableSet<String> lost = Replacement.partitions(stored);
    lost.removeIf(
        partition -> List.copyOf(Partitions.of(partition).keySet()).equals(table.partitionBy()));
    if (!lost.isEmpty()) {
      throw context.invalid(
          FileSinkKeys.REPLACE.name(),
          Replacement.ambiguity(target, lost)
              + "; set this to \"all\" to delete them, or to \"partitions\" with the folder's own \"partitionBy\"");
    }
    return true;
  }

  private boolean isSecluded(Inventory stored) throws IOException {
    try {
      return Access.commonTo(fs, stored.files().values())
          .filter(all -> !all.isPublic())
          .isPresent();
    } catch (NoSuchFileException | FileNotFoundException replaced) {
      // Another run is publishing. The files get their final permissions when this one does.
      return true;
    }
  }

  private Explanation explain(FileWritePlan plan, Inventory stored, String guarantee) {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("format", plan.table().format());
    facts.put("mode", mirror.map(FolderMirror::fact).orElse(Option.spelling(mode)));
    int partitions = Replacement.partitions(stored).size();
    if (mode == FolderMode.MERGE) {
      facts.put("key", String.join(", ", plan.mergeKey()));
    } else if (mode == FolderMode.OVERWRITE && partitions > 0) {
      facts.put(
          "replace",
          plan.terms().presumed()
              ? "not set, so the run stops unless each of the %d stored partitions gets rows; choose \"partitions\" or \"all\""
                  .formatted(partitions)
              : Option.spelling(plan.terms().replace()));
    }
    String folders =
        plan.table().partitionBy().stream()
            .map(column -> Partitions.escape(column) + "=*/")
            .collect(Collectors.joining());
    facts.put("files", folders + "part-*" + format.suffix(options));
    return new Explanation(Locations.show(target), facts, guarantee, List.of());
  }
}
