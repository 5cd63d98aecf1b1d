package io.ladle.api.connector;

import io.ladle.api.option.Options;
import java.util.List;
import java.util.Map;

/**
 * What a job says of its tables beyond {@code include} and {@code exclude}. {@code
 * TablePatterns.select} applies it.
 *
 * @param only the names or patterns of those that the run takes, or none for all
 * @param each all the source's keys for those that have their own, by name or pattern
 */
public record TableChoice(List<String> only, Map<String, Options> each) {

  /** Every table, with the job's keys. */
  public static final TableChoice ALL = new TableChoice(List.of(), Map.of());
}
