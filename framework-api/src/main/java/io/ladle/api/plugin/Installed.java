package io.ladle.api.plugin;

import io.ladle.api.Pluggable;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.format.Format;
import java.util.List;
import java.util.Optional;

/**
 * The sources, sinks, formats, transforms and dialects that a job can use. Looking one up loads
 * only the plugins that may hold it, and a job takes to a cluster those that it has found while it
 * planned. Listing them loads more, and is for messages and help.
 */
public interface Installed {
  /** The extension of a kind, such as {@code Format.class}, with a name in any letter case. */
  <T extends Pluggable> Optional<T> named(Class<T> kind, String name);

  /** The format with an extension that a file's name ends with. */
  Optional<Format> formatOf(String fileName);

  /** The dialect with the longest prefix that a URL starts with, or else a factory's for it. */
  Optional<Dialect> dialectOf(String url);

  /** All of a kind. */
  <T extends Pluggable> List<T> ofKind(Class<T> kind);

  /** Those of a kind that are in no plugin, and so cost nothing to list. */
  <T extends Pluggable> List<T> atHand(Class<T> kind);

  /** The names of all of a kind. */
  default List<String> names(Class<? extends Pluggable> kind) {
    return ofKind(kind).stream().map(Pluggable::name).toList();
  }

  /** The plugins that do not work, as the tail of a message, or an empty string. */
  String faultNote();
}
