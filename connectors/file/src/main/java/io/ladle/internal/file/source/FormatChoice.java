package io.ladle.internal.file.source;

import io.ladle.api.connector.PlanContext;
import io.ladle.api.format.Format;
import io.ladle.internal.file.Formats;
import io.ladle.internal.file.source.Listing.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** Finds the one format of a listing's files, from their manifests, names or first bytes. */
record FormatChoice(
    Configuration configuration, Formats formats, PlanContext context, Listing listing) {
  private static final int MAGIC_BYTES = 64;

  String name() throws IOException {
    List<Entry> entries = listing.entries();
    if (entries.isEmpty()) {
      return listing.manifest().orElseThrow().table().format();
    }
    Optional<String> unnamed = formatOfBytes();
    String first = formatOf(entries.get(0), unnamed);
    for (Entry entry : entries) {
      String other = formatOf(entry, unnamed);
      if (!other.equals(first)) {
        throw context.invalid(
            FileSourceKeys.PATH.name(),
            "%s is %s, and %s is %s; use a glob that matches the files of one format"
                .formatted(entries.get(0).shown(), first, entry.shown(), other));
      }
    }
    return first;
  }

  private Optional<String> statedFormat(Entry entry) {
    Optional<String> byName = formats.ofFile(entry.file().getPath().getName()).map(Format::name);
    Optional<String> stored = entry.manifest().map(manifest -> manifest.table().format());
    return entry.rows() < 0 ? byName.or(() -> stored) : stored;
  }

  /** What the first file whose format nothing states starts like. It speaks for all such files. */
  private Optional<String> formatOfBytes() throws IOException {
    for (Entry entry : listing.entries()) {
      if (entry.file().getLen() > 0 && statedFormat(entry).isEmpty()) {
        try (InputStream in = entry.piece(0).range(configuration).file().open()) {
          return formats.ofBytes(in.readNBytes(MAGIC_BYTES)).map(Format::name);
        }
      }
    }
    return Optional.empty();
  }

  private String formatOf(Entry entry, Optional<String> unnamed) {
    return statedFormat(entry)
        .or(() -> unnamed)
        .orElseThrow(
            () ->
                context.invalid(
                    FileSourceKeys.FORMAT.name(),
                    "the name of %s does not show its format; set this to one of %s%s"
                        .formatted(
                            entry.shown(),
                            String.join(", ", formats.all().stream().map(Format::name).toList()),
                            listing.entries().size() > 1
                                ? ", or leave the file out with a glob"
                                : "")));
  }
}
