package io.ladle.api.connector;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a source or sink tells the user about its plan. It holds no secret.
 *
 * @param subject what is read or written, in a few words, such as a table's name or a path
 * @param facts short texts by one-word topic, such as {@code transfer}, in the order to show them
 * @param guarantee one sentence on what holds if something fails or changes meanwhile
 * @param warnings what the user may not expect
 */
public record Explanation(
    String subject, Map<String, String> facts, String guarantee, List<String> warnings) {
  public Explanation {
    facts = Collections.unmodifiableMap(new LinkedHashMap<>(facts));
    warnings = List.copyOf(warnings);
  }

  /** An explanation with no facts and no warnings. */
  public static Explanation of(String subject, String guarantee) {
    return new Explanation(subject, Map.of(), guarantee, List.of());
  }

  /** This explanation, with one more fact. */
  public Explanation withFact(String topic, String text) {
    Map<String, String> more = new LinkedHashMap<>(facts);
    more.put(topic, text);
    return new Explanation(subject, more, guarantee, warnings);
  }

  public Explanation withWarnings(List<String> others) {
    return new Explanation(subject, facts, guarantee, others);
  }
}
