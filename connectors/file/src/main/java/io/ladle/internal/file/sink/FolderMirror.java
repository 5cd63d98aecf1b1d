package io.ladle.internal.file.sink;

import io.ladle.api.connector.PlanContext;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.merge.Removal;
import io.ladle.api.mirror.Extent;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.position.PositionTracker;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Inventory;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * How a run makes a folder equal its source: by an overwrite if it has all rows, and else by a
 * merge.
 *
 * @param keys the sink's keys for that
 */
record FolderMirror(Options keys, Removal removal) {

  /** The way for a run, if its mode is {@code mirror}. */
  static Optional<FolderMirror> of(
      Options options, Schema input, FileSystem fs, Path target, PlanContext context)
      throws IOException {
    if (options.get(FileSinkKeys.MODE) != FolderMode.MIRROR) {
      return Optional.empty();
    }
    Extent rows = context.extent();
    boolean guarded = rows.filtered() && !options.has(FileSinkKeys.REPLACE);
    if (rows.changesOnly()) {
      // A run with no changes only moves its position.
      return context.positions().filter(PositionTracker::delivers).isEmpty()
          ? by(options, FolderMode.APPEND, Removal.NONE)
          : by(options, FolderMode.MERGE, guarded ? Removal.DELETE_INSIDE : Removal.DELETE);
    }
    if (!guarded || !Inventory.of(fs, DataFolder.read(fs, target)).hasRows()) {
      return by(options, FolderMode.OVERWRITE, Removal.NONE);
    }
    if (input.key().isEmpty() && !options.has(FileSinkKeys.KEY)) {
      throw context.invalid(
          FileSinkKeys.REPLACE.name(),
          "the source is filtered, and with no key a mirror cannot tell whether the folder has rows outside the filter; set this to \"all\" to replace them all");
    }
    requireColumns(DataFolder.read(fs, target), input, context);
    return by(options, FolderMode.MERGE, Removal.DROP_LACKING_INSIDE);
  }

  /** A merge keeps the stored columns and their types, whatever has become of the source's. */
  private static void requireColumns(DataFolder folder, Schema input, PlanContext context) {
    for (Column old : folder.table().map(table -> table.schema().columns()).orElse(List.of())) {
      if (input.columns().stream().noneMatch(column -> continues(old, column))) {
        throw context.invalid(
            FileSinkKeys.REPLACE.name(),
            "the folder's column \"%s\" (%s) is gone or has another type, so the folder must be written anew, and it may have rows outside the source's filter; set this to \"all\" to replace them all"
                .formatted(old.name(), old.type()));
      }
    }
  }

  private static boolean continues(Column old, Column now) {
    return now.name().equals(old.name())
        && (BatchConverter.isLossless(old.type(), now.type())
            || BatchConverter.isLossless(now.type(), old.type()));
  }

  private static Optional<FolderMirror> by(Options options, FolderMode mode, Removal removal) {
    Options keys = options.with(FileSinkKeys.MODE.name(), Option.spelling(mode));
    return Optional.of(
        new FolderMirror(
            mode == FolderMode.OVERWRITE
                ? keys.with(FileSinkKeys.REPLACE.name(), Option.spelling(OverwriteScope.ALL))
                : keys.without(FileSinkKeys.REPLACE),
            removal));
  }

  /** As the plan says it. */
  String fact() {
    return switch (keys.get(FileSinkKeys.MODE)) {
      case APPEND -> "mirror, with nothing to change";
      case MERGE -> "mirror, by a merge";
      default -> "mirror, by an overwrite";
    };
  }
}
