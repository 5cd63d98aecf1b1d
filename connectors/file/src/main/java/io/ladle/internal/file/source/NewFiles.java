package io.ladle.internal.file.source;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import io.ladle.api.LadleException;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.Risk;
import io.ladle.api.format.Compression;
import io.ladle.api.position.PositionTracker;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.source.Listing.Entry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Compares the files that a path holds with those that a position remembers, and says which bytes
 * are new.
 */
final class NewFiles {

  private static final int MOST_FILES = 200_000;
  private static final int MOST_GONE = 10_000;

  private final FileSystem fs;
  private final PlanContext context;
  private final boolean replaces;
  private final Listing.Trait resumable;
  private final Map<Long, LoadedFile> unmet = new LinkedHashMap<>();
  private final List<LoadedFile> present = new ArrayList<>();
  private final Map<Path, Long> starts = new HashMap<>();
  private final FileChecksums checksums;
  private final List<String> waiting = new ArrayList<>();

  /**
   * Compares them, or stops the run if rows could be lost or doubled.
   *
   * @param resumable whether the rest of a file can be read apart from its start
   */
  NewFiles(
      FileSystem fs,
      List<Entry> entries,
      FilesPosition position,
      QuietFiles quiet,
      Listing.Trait resumable,
      PlanContext context)
      throws IOException {
    this.fs = fs;
    this.context = context;
    this.resumable = resumable;
    checksums = new FileChecksums(fs, context.rowLimit().isEmpty());
    replaces = context.positions().flatMap(PositionTracker::replacing).isPresent();
    if (entries.size() > MOST_FILES) {
      throw context.invalid(
          FileSourceKeys.PATH.name(),
          "has %d files, and a position remembers at most %d; move those that were loaded away"
              .formatted(entries.size(), MOST_FILES));
    }
    position.files().forEach(file -> unmet.put(file.path(), file));
    List<Entry> open = new ArrayList<>();
    for (Entry entry : entries) {
      LoadedFile known = unmet.get(LoadedFile.pathOf(entry.file()));
      if (known != null && known.hasStampOf(entry.file())) {
        recognise(entry, known);
      } else if (position
          .upTo()
          .filter(time -> entry.file().getModificationTime() <= time.toEpochMilli())
          .isPresent()) {
        present.add(LoadedFile.of(entry.file(), checksum(entry)));
      } else {
        open.add(entry);
      }
    }
    open = withoutRenamed(open);
    followRotated(open);
    Set<Entry> busy = quiet.busy(open);
    open.stream().filter(busy::contains).forEach(this::putOff);
    open.removeIf(busy::contains);
    refuseCopies(open);
    refuseCompressed(open, position);
    for (Entry entry : open) {
      compare(entry, Optional.ofNullable(unmet.remove(LoadedFile.pathOf(entry.file()))));
    }
    refuseRewrite(open);
  }

  private void recognise(Entry entry, LoadedFile known) {
    unmet.remove(known.path());
    present.add(LoadedFile.of(entry.file(), known.checksum()));
  }

  private void putOff(Entry entry) {
    waiting.add(entry.shown());
    Optional.ofNullable(unmet.remove(LoadedFile.pathOf(entry.file()))).ifPresent(present::add);
  }

  /** A rename keeps a file's time and bytes. */
  private List<Entry> withoutRenamed(List<Entry> open) throws IOException {
    ListMultimap<Long, LoadedFile> byTime = Multimaps.index(unmet.values(), LoadedFile::modified);
    List<Entry> rest = new ArrayList<>();
    for (Entry entry : open) {
      Optional<LoadedFile> former = Optional.empty();
      for (LoadedFile old : byTime.get(entry.file().getModificationTime())) {
        if (old.hasStampOf(entry.file())
            && unmet.containsKey(old.path())
            && old.checksum() == checksum(entry)) {
          former = Optional.of(old);
        }
      }
      former.ifPresentOrElse(old -> recognise(entry, old), () -> rest.add(entry));
    }
    return rest;
  }

  /**
   * A log may grow and then be renamed: a new file begins with all the bytes of one that has just
   * left its place.
   */
  private void followRotated(List<Entry> open) throws IOException {
    Map<Long, Entry> byPath = Maps.uniqueIndex(open, entry -> LoadedFile.pathOf(entry.file()));
    ListMultimap<Long, LoadedFile> left = MultimapBuilder.treeKeys().arrayListValues().build();
    List<Entry> strangers =
        open.stream().filter(entry -> !unmet.containsKey(LoadedFile.pathOf(entry.file()))).toList();
    for (LoadedFile old : strangers.isEmpty() ? List.<LoadedFile>of() : unmet.values()) {
      Entry inPlace = byPath.get(old.path());
      if (!old.gone() && old.length() > 0 && (inPlace == null || !beginsWith(inPlace, old))) {
        left.put(old.length(), old);
      }
    }
    for (Entry entry : strangers) {
      List<Long> shorter =
          left.keySet().stream().filter(length -> length < entry.file().getLen()).toList();
      Map<Long, Long> sums = checksums.upTo(entry, shorter);
      Optional<LoadedFile> former =
          Lists.reverse(shorter).stream()
              .flatMap(length -> left.get(length).stream())
              .filter(old -> Objects.equals(sums.get(old.length()), old.checksum()))
              .findFirst();
      if (former.isPresent() && resumable.test(entry)) {
        left.remove(former.get().length(), former.get());
        unmet.remove(former.get().path());
        unmet.put(LoadedFile.pathOf(entry.file()), former.get().movedTo(entry.file()));
      }
    }
  }

  private boolean beginsWith(Entry entry, LoadedFile old) throws IOException {
    return old.checksum() != LoadedFile.UNREAD
        && old.length() <= entry.file().getLen()
        && old.checksum() == checksums.of(entry, old.length());
  }

  /** A folder that was moved by copying has the old bytes under new paths and times. */
  private void refuseCopies(List<Entry> open) throws IOException {
    Set<List<Long>> left = new HashSet<>();
    unmet.values().stream()
        .filter(old -> !old.gone())
        .forEach(old -> left.add(List.of(old.length(), old.checksum())));
    if (replaces || left.isEmpty() || !present.isEmpty()) {
      return;
    }
    for (Entry entry : open) {
      if (!unmet.containsKey(LoadedFile.pathOf(entry.file()))
          && left.remove(List.of(entry.file().getLen(), checksum(entry)))
          && left.isEmpty()) {
        refuse(
            "the files of the last run are gone, and others such as %s have their bytes"
                .formatted(entry.shown()),
            "If they are copies, have them count as loaded with ladle state JOB.json --to VALUE, for a time after they were made");
      }
    }
  }

  /** A tool such as logrotate compresses a file that was loaded, and may number it as it does. */
  private void refuseCompressed(List<Entry> open, FilesPosition position) {
    Set<Long> loaded = position.files().stream().map(LoadedFile::path).collect(Collectors.toSet());
    for (Entry entry : open) {
      Path path = entry.file().getPath();
      String name = path.getName();
      String plain = name.substring(0, name.length() - Compression.ofName(name).suffix().length());
      if (!loaded.contains(LoadedFile.pathOf(path))
          && !plain.equals(name)
          && Stream.of(plain, plain.replaceFirst("(?<=.)[.-][0-9]+$", ""))
              .anyMatch(
                  old ->
                      loaded.contains(LoadedFile.pathOf(Locations.child(path.getParent(), old))))) {
        refuse(
            entry.shown() + " may be a loaded file that has since been compressed",
            "Leave such names out of \"path\"");
      }
    }
  }

  private void compare(Entry entry, Optional<LoadedFile> known) throws IOException {
    present.add(LoadedFile.of(entry.file(), checksum(entry)));
    long length = entry.file().getLen();
    LoadedFile old = known.filter(file -> file.length() > 0).orElse(null);
    boolean intact = old != null && beginsWith(entry, old);
    if (old != null && intact && old.length() == length) {
      return;
    }
    long start = 0;
    if (old != null && intact && resumable.test(entry)) {
      if (hasLineEndAt(entry, old.length())) {
        start = old.length();
      } else {
        refuse(
            entry.shown()
                + " was loaded when its last line was half written, so a row of the target may be cut short",
            "If all files that were loaded are still there, "
                + PositionTracker.REFRESH
                + "; and raise \"quiet\" in \"incremental\"");
      }
    } else if (old != null && !old.gone() && !replaces) {
      refuse(
          entry.shown() + " has changed since it was loaded",
          "With the mode upsert or merge it is loaded again. If all files that were loaded are still there, "
              + PositionTracker.REFRESH);
    }
    starts.put(entry.file().getPath(), start);
  }

  /** An overwrite or a compaction puts the old rows into parts with new names. */
  private void refuseRewrite(List<Entry> open) {
    Set<Integer> thinned =
        unmet.values().stream().map(LoadedFile::folder).collect(Collectors.toSet());
    for (Entry entry : open) {
      String name = entry.file().getPath().getName();
      if (!replaces
          && starts.containsKey(entry.file().getPath())
          && (DataFolder.isPart(name) || DataFolder.isOfTask(name))
          && thinned.contains(LoadedFile.folderOf(entry.file()))) {
        refuse(
            "%s has come in place of parts that were loaded, and may hold their rows"
                .formatted(entry.shown()),
            "Use the mode upsert or merge, or " + PositionTracker.REFRESH);
      }
    }
  }

  private void refuse(String what, String wayOn) {
    if (!context.allows(Risk.CHANGED_FILES) && context.rowLimit().isEmpty()) {
      throw new LadleException(
          "%s. %s. To load such files whole, beside the rows that the target has, %s"
              .formatted(what, wayOn, Risk.CHANGED_FILES.consent()));
    }
  }

  private boolean hasLineEndAt(Entry entry, long offset) throws IOException {
    byte[] around = new byte[2];
    try (FSDataInputStream in = fs.open(entry.file().getPath())) {
      in.readFully(offset - 1, around);
    }
    return around[0] == '\n' || around[0] == '\r' || around[1] == '\n' || around[1] == '\r';
  }

  private long checksum(Entry entry) throws IOException {
    return checksums.of(entry, entry.file().getLen());
  }

  /** The offset from which each file that has new rows is read. */
  Map<Path, Long> starts() {
    return starts;
  }

  /** The files that are left for a later run, since they may still be written. */
  List<String> waiting() {
    return waiting;
  }

  /** Whether the position has files, and none of them is here. */
  boolean areAllStrange() {
    return !unmet.isEmpty() && present.size() == starts.size() && !starts.isEmpty();
  }

  /**
   * Files that are gone may come back, as when a disk was not mounted. Only new ones push them out.
   */
  List<LoadedFile> after() {
    int forgotten = starts.isEmpty() ? 0 : Math.max(0, unmet.size() - MOST_GONE);
    return Stream.concat(
            unmet.values().stream().skip(forgotten).map(LoadedFile::asGone), present.stream())
        .toList();
  }
}
