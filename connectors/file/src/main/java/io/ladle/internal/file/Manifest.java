package io.ladle.internal.file;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.ladle.api.LadleException;
import io.ladle.api.connector.RunIds;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.position.Position;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * What Ladle has published in a folder. Each commit adds a manifest with the next number, and the
 * highest one holds.
 *
 * @param version the version of this layout; a reader ignores keys that it does not know
 * @param commit its number, from 1
 * @param table how the files are written
 * @param earlier the columns that the table had before each time that they were added to or widened
 * @param files the data files
 * @param replaces the files that are removed once this commit is made
 * @param renames the final names that files get after that, by the names that they had till then
 * @param positions how far incremental jobs have read, by name
 * @param runs the runs that made the latest commits, this one's last
 */
public record Manifest(
    int version,
    long commit,
    Table table,
    List<List<Field>> earlier,
    List<Part> files,
    List<String> replaces,
    Map<String, String> renames,
    Map<String, Position> positions,
    List<String> runs) {
  public static final int VERSION = 1;

  private static final Pattern NAME = Pattern.compile("_ladle-([0-9]{8,18})\\.manifest");
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .addMixIn(Position.class, FlatPosition.class)
          .addMixIn(Column.Origin.class, StoredOrigin.class)
          .defaultSetterInfo(JsonSetter.Value.forValueNulls(Nulls.FAIL))
          .build();

  /** A position is stored as its fields alone. */
  @SuppressWarnings({"UnusedMethod", "UnusedVariable"}) // Jackson reads the annotations.
  private abstract static class FlatPosition {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    FlatPosition(Map<String, Object> fields) {}

    @JsonValue
    abstract Map<String, Object> fields();
  }

  /** An origin has this key only where it is true. */
  @SuppressWarnings("UnusedMethod") // Jackson reads the annotations.
  private interface StoredOrigin {
    @JsonInclude(JsonInclude.Include.NON_DEFAULT)
    @JsonSetter(nulls = Nulls.SET)
    boolean spareScale();
  }

  /** A column, with its type spelt as in a job. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Field(
      String name,
      String type,
      boolean nullable,
      @JsonSetter(nulls = Nulls.SET) Column.@Nullable Origin origin) {
    public static Field of(Column column) {
      return new Field(column.name(), column.type().toString(), column.nullable(), column.origin());
    }

    Column column() {
      return new Column(name, DataType.parse(type), nullable, origin);
    }
  }

  /**
   * How a folder's files are written.
   *
   * @param format the files' format
   * @param options the format's keys that read the files
   * @param columns the table's columns
   * @param key the names of the primary key's columns
   * @param partitionBy the names of the levels of folders. A column of such a name is not in the
   *     files; any other is that of a period, such as {@code placed_day}
   */
  public record Table(
      String format,
      Map<String, String> options,
      List<Field> columns,
      List<String> key,
      List<String> partitionBy) {

    /** That of a folder in which only a position has been stored. */
    public static final Table NONE = new Table("", Map.of(), List.of(), List.of(), List.of());

    public Table {
      options = Collections.unmodifiableMap(new TreeMap<>(options));
      columns = List.copyOf(columns);
      key = List.copyOf(key);
      partitionBy = List.copyOf(partitionBy);
    }

    public Table with(List<Field> others, List<String> otherKey) {
      return new Table(format, options, others, otherKey, partitionBy);
    }

    public Schema schema() {
      return new Schema(columns.stream().map(Field::column).toList(), key);
    }

    /** The columns that lie in the files. */
    public Schema fileSchema() {
      return new Schema(
          columns.stream()
              .filter(column -> !partitionBy.contains(column.name()))
              .map(Field::column)
              .toList(),
          Collections.disjoint(key, partitionBy) ? key : List.of());
    }
  }

  /**
   * A data file.
   *
   * @param name its path from the manifest's folder
   * @param generation the index of its columns in {@link Manifest#earlier}, or past it for the
   *     table's
   */
  public record Part(String name, long bytes, long rows, int generation) {}

  public Manifest {
    earlier = List.copyOf(earlier);
    positions = Collections.unmodifiableMap(new TreeMap<>(positions));
    files = List.copyOf(files);
    replaces = List.copyOf(replaces);
    renames = Collections.unmodifiableMap(new TreeMap<>(renames));
    runs = List.copyOf(runs);
  }

  /** The columns that lie in the files of a generation. */
  public Schema fileSchema(int generation) {
    return (generation < earlier.size() ? table.with(earlier.get(generation), List.of()) : table)
        .fileSchema();
  }

  /** The next one, for a commit that changes nothing. */
  public Manifest again() {
    return new Manifest(
        version, commit + 1, table, earlier, files, replaces, renames, positions, runs);
  }

  /** The first one, for a commit that changes nothing. */
  public static Manifest blank() {
    return new Manifest(
        VERSION,
        1,
        Table.NONE,
        List.of(),
        List.of(),
        List.of(),
        Map.of(),
        Map.of(),
        List.of(RunIds.next()));
  }

  public String fileName() {
    return String.format(Locale.ROOT, "_ladle-%08d.manifest", commit);
  }

  /** Whether a run made this very commit. */
  public boolean madeBy(String runId) {
    return lastRun().equals(runId);
  }

  /** The run that made this commit. */
  public String lastRun() {
    return runs.get(runs.size() - 1);
  }

  /** Those of the present files that this commit replaces, and that are not its own by now. */
  public List<String> outdated(Set<String> present) {
    Set<String> renamed = new HashSet<>();
    renames.forEach(
        (from, to) -> {
          if (!present.contains(from)) {
            renamed.add(to);
          }
        });
    return replaces.stream()
        .filter(name -> present.contains(name) && !renamed.contains(name))
        .toList();
  }

  /** The number of the manifest that has this name, or 0 if it is no manifest's. */
  public static long commitOf(String fileName) {
    Matcher name = NAME.matcher(fileName);
    return name.matches() ? Long.parseLong(name.group(1)) : 0;
  }

  public byte[] toJson() throws IOException {
    return JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(this);
  }

  static Manifest read(FileSystem fs, Path file) throws IOException {
    byte[] text;
    try (InputStream in = fs.open(file)) {
      text = in.readAllBytes();
    }
    try {
      JsonNode tree = JSON.readTree(text);
      int version = tree.path("version").asInt();
      if (version > VERSION) {
        throw new LadleException(
            "%s has version %d, and this Ladle reads up to %d; use a newer Ladle"
                .formatted(Locations.show(file), version, VERSION));
      }
      if (version < 1 || tree.path("commit").asLong() != commitOf(file.getName())) {
        throw damaged(file, null);
      }
      Manifest manifest = JSON.treeToValue(tree, Manifest.class);
      if (!manifest.isSound()) {
        throw damaged(file, null);
      }
      return manifest;
    } catch (JsonProcessingException | IllegalArgumentException e) {
      throw damaged(file, e);
    }
  }

  private boolean isSound() {
    return !runs.isEmpty()
        && files.stream()
            .allMatch(part -> part.generation() >= 0 && part.generation() <= earlier.size())
        && (table.equals(Table.NONE)
            || (table.schema().size() > 0
                && IntStream.rangeClosed(0, earlier.size())
                    .allMatch(generation -> fileSchema(generation).size() > 0)));
  }

  private static LadleException damaged(Path file, @Nullable Exception cause) {
    return new LadleException(
        Locations.show(file)
            + " is damaged; restore it, or remove it and give the format's keys in the job",
        cause);
  }
}
