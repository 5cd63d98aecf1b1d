package io.ladle.internal.plugin;

import io.ladle.api.Pluggable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The extensions that a job can use.
 *
 * @param all every one, of whatever kind
 * @param faults a sentence for each plugin that could not be loaded, to add to the message when a
 *     job asks for something that is not here
 */
public record Extensions(List<Pluggable> all, List<String> faults) {
  public Extensions {
    all = List.copyOf(all);
    faults = List.copyOf(faults);
  }

  public static Extensions of(Pluggable... extensions) {
    return new Extensions(List.of(extensions), List.of());
  }

  /** These and more. Of two with one name, the earlier is found. */
  public Extensions with(List<? extends Pluggable> more) {
    return new Extensions(Stream.<Pluggable>concat(all.stream(), more.stream()).toList(), faults);
  }

  public <T extends Pluggable> List<T> ofKind(Class<T> kind) {
    return all.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  public <T extends Pluggable> Optional<T> named(Class<T> kind, String name) {
    return ofKind(kind).stream().filter(found -> found.name().equalsIgnoreCase(name)).findFirst();
  }

  public List<String> names(Class<? extends Pluggable> kind) {
    return ofKind(kind).stream().map(Pluggable::name).toList();
  }

  /** The faults as the tail of a message, or an empty string. */
  public String faultNote() {
    return faults.isEmpty()
        ? ""
        : ". It may be in a plugin that did not load: " + String.join("; ", faults);
  }
}
