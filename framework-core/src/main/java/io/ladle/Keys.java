package io.ladle;

import io.ladle.api.job.JobSpec;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** The keys of one object of a job. Immutable. */
final class Keys {

  static final Keys NONE = new Keys(Map.of());

  private final Map<String, Object> values;

  private Keys(Map<String, Object> values) {
    this.values = values;
  }

  Keys with(String key, Object value) {
    Map<String, Object> more = new LinkedHashMap<>(values);
    more.put(
        key,
        Objects.requireNonNull(value, key) instanceof Enum<?> choice
            ? Option.spelling(choice)
            : value);
    return new Keys(more);
  }

  /** These keys, with one more in the object that one of them holds. */
  Keys within(String group, String key, Object value) {
    Map<String, Object> members = new LinkedHashMap<>();
    if (values.get(group) instanceof Map<?, ?> earlier) {
      earlier.forEach((name, member) -> members.put(name.toString(), member));
    }
    return with(group, new Keys(members).with(key, value).values);
  }

  Map<String, Object> asMap() {
    return values;
  }

  JobSpec.Part toPart(String type) {
    return new JobSpec.Part(type, Options.of(values));
  }
}
