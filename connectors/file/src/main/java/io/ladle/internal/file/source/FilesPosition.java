package io.ladle.internal.file.source;

import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.position.Position;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The position of a source that loads only new files. It is a stored format.
 *
 * @param files those that were loaded: first the ones that are gone, as they went
 * @param upTo a time that a user has set, up to which all files count as loaded
 * @param schema the columns of the last load, for a run that finds no file
 */
record FilesPosition(List<LoadedFile> files, Optional<Instant> upTo, Optional<Schema> schema) {

  static final FilesPosition NONE =
      new FilesPosition(List.of(), Optional.empty(), Optional.empty());

  private static final int VERSION = 1;

  /** The position that {@code ladle state --to} sets. A time with no zone is in UTC. */
  static FilesPosition after(String time) {
    try {
      TemporalAccessor parsed =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(
              time.strip().replace(' ', 'T'), Instant::from, LocalDateTime::from);
      Instant upTo =
          parsed instanceof LocalDateTime local
              ? local.toInstant(ZoneOffset.UTC)
              : Instant.from(parsed);
      return new FilesPosition(List.of(), Optional.of(upTo), Optional.empty());
    } catch (DateTimeParseException malformed) {
      throw new InvalidJobException(
          "--to",
          "expected the time up to which files count as loaded, such as 2024-05-01 12:00:00");
    }
  }

  static FilesPosition of(Position stored) {
    if (!stored.fields().containsKey("files")) {
      throw new LadleException(
          "the stored position is not one of files; give this source its own, by \"name\" in \"incremental\"");
    }
    if (!stored.text("version").equals(String.valueOf(VERSION))) {
      throw new LadleException(
          "the stored position has version %s, and this Ladle reads version %d; use a newer Ladle"
              .formatted(stored.text("version"), VERSION));
    }
    List<String> names = texts(stored, "names");
    List<String> types = texts(stored, "types");
    Schema schema =
        new Schema(
            IntStream.range(0, names.size())
                .mapToObj(i -> new Column(names.get(i), DataType.parse(types.get(i))))
                .toList(),
            texts(stored, "key"));
    return new FilesPosition(
        LoadedFile.read(stored.text("files")),
        Optional.of(stored.last()).filter(time -> !time.isEmpty()).map(Instant::parse),
        Optional.of(schema).filter(columns -> columns.size() > 0));
  }

  private static List<String> texts(Position stored, String field) {
    return stored.fields().get(field) instanceof List<?> items
        ? items.stream().map(String::valueOf).toList()
        : List.of();
  }

  Map<String, Object> values() {
    Map<String, Object> values = new LinkedHashMap<>();
    values.put("version", VERSION);
    values.put("files", LoadedFile.store(files));
    upTo.ifPresent(time -> values.put(Position.LAST, time.toString()));
    schema.ifPresent(
        columns -> {
          values.put("names", columns.names());
          values.put(
              "types", columns.columns().stream().map(column -> column.type().toString()).toList());
          values.put("key", columns.key());
        });
    return values;
  }

  String describe() {
    return upTo.map(time -> "the files changed after " + time)
        .orElse(
            String.format(Locale.ROOT, "the files other than the %,d that it knows", files.size()));
  }
}
