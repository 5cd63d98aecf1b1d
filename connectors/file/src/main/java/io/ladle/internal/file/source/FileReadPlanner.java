package io.ladle.internal.file.source;

import io.ladle.api.LadleException;
import io.ladle.api.connector.Explanation;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.Risk;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.connector.Split;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.Schema;
import io.ladle.api.format.ColumnLimit;
import io.ladle.api.format.Compression;
import io.ladle.api.format.Format;
import io.ladle.api.format.InputFile;
import io.ladle.api.format.ReadKeys;
import io.ladle.api.merge.AbsentValues;
import io.ladle.api.option.Options;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Formats;
import io.ladle.internal.file.Manifest;
import io.ladle.internal.file.Partitions;
import io.ladle.internal.file.StoredFile;
import io.ladle.internal.file.source.FileReadPlan.Piece;
import io.ladle.internal.file.source.Listing.Entry;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Plans the reading of the files that a listing has found. */
final class FileReadPlanner {

  private static final int PIECES_SHOWN = 3;

  /** About how many bytes of rows a byte of a compressed or binary file holds. */
  private static final int PACKING = 4;

  private final Configuration configuration;
  private final Options options;
  private final PlanContext context;
  private final List<Entry> entries;
  private final List<String> warnings;
  private final Optional<Manifest> described;
  private final Format format;
  private final boolean confirmed;
  private final Map<String, String> inferred = new LinkedHashMap<>();
  private Map<Path, Long> starts = Map.of();

  FileReadPlanner(
      Configuration configuration,
      Formats formats,
      Options options,
      PlanContext context,
      Listing listing)
      throws IOException {
    this.configuration = configuration;
    this.options = options;
    this.context = context;
    entries = listing.entries();
    described = listing.manifest();
    confirmed = listing.change().isEmpty() && entries.stream().allMatch(entry -> entry.rows() >= 0);
    warnings = new ArrayList<>(listing.change().stream().toList());
    format =
        formats.require(
            options.has(FileSourceKeys.FORMAT)
                ? options.get(FileSourceKeys.FORMAT)
                : new FormatChoice(configuration, formats, context, listing).name());
  }

  /** Leaves out the rows of some files that begin before an offset. */
  FileReadPlanner startingAt(Map<Path, Long> offsets) {
    starts = offsets;
    return this;
  }

  boolean isPlainText(Entry entry) {
    return !isPacked(entry.piece(0));
  }

  /** Whether lines that were added to a file can be read without the earlier ones. */
  boolean isResumable(Entry entry) throws IOException {
    InputFile file = entry.piece(0).range(configuration).file();
    return isText()
        && manifest(entry).isEmpty()
        && StoredFile.naming(entry.shown(), () -> format.isSplittable(file, options));
  }

  SourcePlan<FileReadPlan, FileReadPlan.Share> plan(String subject, Instant started)
      throws IOException {
    FileSourceKeys.checkFor(
        format,
        options,
        (key, message) -> {
          throw context.invalid(key, message);
        });
    String loadTime = options.has(AddedColumns.KEY) ? AddedColumns.loadTime(started) : "";
    if (entries.isEmpty()) {
      Schema schema =
          AddedColumns.after(
              new FileColumns(options, context).choose(described.orElseThrow().table().schema()),
              options,
              context);
      FileReadPlan plan =
          new FileReadPlan(
              format.name(), List.of(), described.orElseThrow().files().isEmpty(), loadTime);
      return new SourcePlan<>(schema, plan, splits(plan, List.of()), explain(subject), Lease.NONE);
    }
    Entry first =
        entries.stream()
            .filter(entry -> entry.file().getLen() > 0)
            .findFirst()
            .orElse(entries.get(0));
    Schema found = schema(first);
    Set<String> indexes = manifest(first).isEmpty() ? needlessIndexes(found, first) : Set.of();
    if (InferredColumns.areWanted(options) && manifest(first).isEmpty() && isText()) {
      found = infer(found, first, indexes);
    }
    found = AddedColumns.after(found, options, context);
    if (context.replacesRows()
        && manifest(first).isEmpty()
        && options.find(ReadKeys.ABSENT).equals(Optional.of(ReadKeys.Absent.UNCHANGED))) {
      found = withAbsentValues(found, first);
    }
    Schema kept =
        new Schema(
            found.columns().stream().filter(column -> !indexes.contains(column.name())).toList(),
            found.key());
    Schema schema = isUniform(first) ? kept : kept.nullable();
    List<FileReadPlan.Origin> origins = new ArrayList<>();
    IdentityHashMap<Manifest, Integer> places = new IdentityHashMap<>();
    origins.add(foreignOrigin(without(found, first)));
    List<Piece> files = new ArrayList<>();
    List<String> empty = new ArrayList<>();
    for (Entry entry : entries) {
      Optional<Manifest> manifest = manifest(entry);
      if (manifest.isPresent() && places.putIfAbsent(manifest.get(), origins.size()) == null) {
        for (int generation = 0; generation <= manifest.get().earlier().size(); generation++) {
          origins.add(FileReadPlan.Origin.of(manifest.get(), generation));
        }
      }
      long start = starts.getOrDefault(entry.file().getPath(), 0L);
      if (entry.file().getLen() > start) {
        files.add(
            entry
                .piece(manifest.map(places::get).map(index -> index + entry.generation()).orElse(0))
                .cut(start, entry.file().getLen()));
      } else if (start == 0
          && entry.rows() < 0
          && !DataFolder.isOfTask(entry.file().getPath().getName())) {
        checkEmpty(entry);
        empty.add(entry.shown());
      }
    }
    if (!empty.isEmpty()) {
      warnings.add(Listing.some(empty) + " empty");
    }
    FileReadPlan plan = new FileReadPlan(format.name(), origins, confirmed, loadTime);
    return new SourcePlan<>(schema, plan, splits(plan, files), explain(subject), Lease.NONE);
  }

  /**
   * Plain text with no rows may have no bytes. Any other file has some, unless it was cut short.
   */
  private void checkEmpty(Entry entry) {
    if (isPacked(entry.piece(0)) && !context.allows(Risk.EMPTY_INPUT)) {
      throw new LadleException(
          "%s has no bytes, though a file of its kind has some even with no rows; copy or write it again, or to pass over it, %s"
              .formatted(entry.shown(), Risk.EMPTY_INPUT.consent()));
    }
  }

  private boolean isPacked(Piece file) {
    return !isText() || Compression.of(file.range(configuration).file()) != Compression.NONE;
  }

  private Optional<Manifest> manifest(Entry entry) {
    return entry.manifest().filter(manifest -> manifest.table().format().equals(format.name()));
  }

  private Schema schema(Entry first) throws IOException {
    FileColumns columns = new FileColumns(options, context);
    Manifest manifest = manifest(first).orElse(null);
    Schema found =
        manifest != null
            ? manifest.table().schema()
            : columns.withPartitions(ownSchema(first), Partitions.of(first.name()).keySet());
    Schema chosen = columns.choose(found);
    if (chosen.size() > ColumnLimit.current()) {
      throw new LadleException(first.shown() + ": " + ColumnLimit.exceeded());
    }
    return chosen;
  }

  private Set<String> needlessIndexes(Schema found, Entry first) throws IOException {
    if (!IndexColumns.mayBeIn(found) || options.has(ReadKeys.ABSENT)) {
      return Set.of();
    }
    Options keys = foreignOrigin(found).options(options);
    Set<String> needless =
        new IndexColumns(format, foreignFiles(), without(found, first), keys, context)
            .needless(found);
    if (!needless.isEmpty()) {
      inferred.put(
          "index",
          "left out, since it holds only the rows' numbers: " + String.join(", ", needless));
    }
    return needless;
  }

  private Map<String, InputFile> foreignFiles() {
    Map<String, InputFile> files = new LinkedHashMap<>();
    for (Entry entry : entries) {
      if (entry.file().getLen() > 0 && manifest(entry).isEmpty()) {
        files.put(entry.shown(), entry.piece(0).range(configuration).file());
      }
    }
    return files;
  }

  private Schema infer(Schema found, Entry first, Set<String> unread) throws IOException {
    Schema own = without(found, first);
    Options keys = foreignOrigin(own).options(options);
    return InferredColumns.infer(
        format, foreignFiles(), found, own, unread, keys, context, inferred);
  }

  private FileReadPlan.Origin foreignOrigin(Schema schema) {
    return new FileReadPlan.Origin(ofForeignFiles(), false, List.of(), schema);
  }

  /** What a format is told of files that no manifest describes. */
  private Map<String, String> ofForeignFiles() {
    return Map.of(
        ReadKeys.FOREIGN.name(),
        String.valueOf(!(context.readsBack() && isOneNamedFile())),
        ReadKeys.REPLACING.name(),
        String.valueOf(context.replacesRows()));
  }

  private boolean isOneNamedFile() {
    String name = new Path(options.get(FileSourceKeys.PATH)).getName();
    return entries.size() == 1 && entries.get(0).file().getPath().getName().equals(name);
  }

  private Schema withAbsentValues(Schema found, Entry first) {
    List<String> own = without(found, first).names();
    if (!found.names().subList(0, own.size()).equals(own)) {
      throw context.invalid(
          ReadKeys.COLUMNS.name(),
          "with \"absent\": \"unchanged\", list the partitions' columns last");
    }
    return AbsentValues.addTo(found);
  }

  /** Whether all files keep the promises of the first. Text that Ladle did not write makes none. */
  private boolean isUniform(Entry first) {
    return manifest(first).isPresent()
        ? entries.stream().allMatch(entry -> entry.rows() >= 0 && isOf(entry, first))
        : entries.size() == 1 && !isText();
  }

  private boolean isText() {
    return Formats.isText(format);
  }

  /** Whether two files lie under one manifest, without comparing all that it lists. */
  private static boolean isOf(Entry one, Entry other) {
    return one.manifest().map(Manifest::runs).equals(other.manifest().map(Manifest::runs));
  }

  private Schema ownSchema(Entry first) throws IOException {
    ColumnNames folders = new ColumnNames(List.copyOf(Partitions.of(first.name()).keySet()));
    Predicate<String> inFile = name -> folders.indexOf(name) == ColumnNames.NONE;
    Map<String, Object> keys = new HashMap<>(options.asMap());
    keys.putAll(ofForeignFiles());
    options
        .find(ReadKeys.COLUMNS)
        .map(names -> names.stream().filter(inFile).toList())
        .ifPresent(
            names ->
                keys.compute(
                    ReadKeys.COLUMNS.name(), (key, all) -> names.isEmpty() ? null : names));
    ColumnNames added = AddedColumns.names(options);
    List<Column> known =
        context.expected().stream()
            .filter(
                column ->
                    inFile.test(column.name()) && added.indexOf(column.name()) == ColumnNames.NONE)
            .toList();
    InputFile file = first.piece(0).range(configuration).file();
    try {
      return StoredFile.naming(first.shown(), () -> format.schema(file, Options.of(keys), known));
    } catch (LadleException refused) {
      if (keys.remove(ReadKeys.COLUMNS.name()) != null) {
        refuseUnknownColumns(first, file, Options.of(keys));
      }
      throw refused;
    }
  }

  /** If a file can be read with all its own columns, a name that it lacks is the job's fault. */
  private void refuseUnknownColumns(Entry entry, InputFile file, Options whole) throws IOException {
    Schema all;
    try {
      all = format.schema(file, whole, List.of());
    } catch (LadleException unsound) {
      return;
    }
    FileColumns columns = new FileColumns(options, context);
    columns.choose(columns.withPartitions(all, Partitions.of(entry.name()).keySet()));
  }

  /** The job's columns that a file itself must have. */
  private Schema without(Schema schema, Entry entry) {
    ColumnNames folders = new ColumnNames(List.copyOf(Partitions.of(entry.name()).keySet()));
    return new Schema(
        schema.columns().stream()
            .filter(column -> folders.indexOf(column.name()) == ColumnNames.NONE)
            .filter(column -> !options.get(AddedColumns.KEY).containsKey(column.name()))
            .toList(),
        List.of());
  }

  private List<Split<FileReadPlan.Share>> splits(FileReadPlan plan, List<Piece> files)
      throws IOException {
    long bytes = files.stream().mapToLong(Piece::size).sum();
    boolean counted = entries.stream().allMatch(entry -> entry.rows() >= 0);
    long rows = entries.stream().mapToLong(Entry::rows).sum();
    boolean packed = files.stream().anyMatch(this::isPacked);
    int tasks = context.tasks(packed ? PACKING * bytes : bytes);
    List<Split<FileReadPlan.Share>> splits = new ArrayList<>();
    for (List<Piece> share : Packer.pack(files, tasks, piece -> isCuttable(plan, piece))) {
      if (share.size() > ShareReader.MOST_PIECES) {
        throw new LadleException(
            "a task can read %d files, and one would have %d; raise \"tasks\""
                .formatted(ShareReader.MOST_PIECES, share.size()));
      }
      double part = share.stream().mapToLong(Piece::size).sum() / (double) Math.max(1, bytes);
      splits.add(
          new Split<>(
              new FileReadPlan.Share(share),
              describe(share),
              counted ? Math.round(part * rows) : -1));
    }
    if (splits.size() < tasks && context.tasksAreExplicit() && bytes > tasks) {
      warnings.add(
          "there are fewer tasks than asked for: a text file that is compressed, or not in UTF-8,"
              + " is read whole by one task");
    }
    return splits;
  }

  private boolean isCuttable(FileReadPlan plan, Piece piece) throws IOException {
    InputFile file = piece.range(configuration).file();
    Options keys = plan.origins().get(piece.origin()).options(options);
    return StoredFile.naming(piece.shown(), () -> format.isSplittable(file, keys));
  }

  private static String describe(List<Piece> share) {
    List<String> words = new ArrayList<>();
    for (Piece piece : share.subList(0, Math.min(share.size(), PIECES_SHOWN))) {
      String range = " (bytes " + piece.start() + " to " + piece.end() + ")";
      words.add(piece.shown() + (piece.size() == piece.length() ? "" : range));
    }
    if (share.size() > PIECES_SHOWN) {
      words.add("and " + (share.size() - PIECES_SHOWN) + " more");
    }
    return share.isEmpty() ? "no rows" : String.join(", ", words);
  }

  private Explanation explain(String subject) {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("format", format.name());
    long bytes = entries.stream().mapToLong(entry -> entry.file().getLen()).sum();
    facts.put("files", String.format(Locale.ROOT, "%,d, of %,d bytes", entries.size(), bytes));
    facts.putAll(inferred);
    return new Explanation(
        subject,
        facts,
        entries.stream().anyMatch(entry -> !entry.pipe().isEmpty())
            ? "The rows are all that the pipe gave, even if its writer then failed."
            : "The files are those listed at the start; if one is removed or changes its length before it is read, the job fails.",
        warnings);
  }
}
