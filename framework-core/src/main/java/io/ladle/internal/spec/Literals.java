package io.ladle.internal.spec;

import io.ladle.api.job.JobSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes values that come from a program as a job file would hold them. */
public final class Literals {

  private Literals() {}

  /** A part as one object, with its type among its keys. */
  public static Map<String, Object> plain(JobSpec.Part part) {
    Map<String, Object> plain = new LinkedHashMap<>(part.options().asMap());
    plain.put("type", part.type());
    return plain;
  }

  /** A copy in which no text is taken for a variable. A key set to null counts as absent. */
  public static Map<String, Object> escape(Map<?, ?> keys) {
    Map<String, Object> escaped = new LinkedHashMap<>();
    keys.forEach(
        (key, value) -> {
          if (value != null) {
            escaped.put(key.toString(), escapeValue(value));
          }
        });
    return escaped;
  }

  private static Object escapeValue(Object value) {
    if (value instanceof Map<?, ?> keys) {
      return escape(keys);
    }
    if (value instanceof List<?> items) {
      return items.stream().map(Literals::escapeValue).toList();
    }
    return value instanceof String text ? text.replace("${", "$${") : value;
  }
}
