package io.ladle.api.option;

import io.ladle.api.Pluggable;
import java.util.List;
import java.util.Optional;

/** An extension that a job picks by {@code type} and sets up with keys. */
public interface Configurable extends Pluggable {
  /** The keys that it always takes. */
  List<Option<?>> options();

  /**
   * The further keys that follow from the values of {@link #options}, such as those of the chosen
   * file format.
   *
   * @param options the valid values so far, which include every required one
   * @return nothing if those values name no known choice, which {@link #check} then reports
   */
  default Optional<List<Option<?>>> furtherOptions(Options options) {
    return Optional.of(List.of());
  }

  /**
   * Reports the faults that no single key's declaration can show. It changes nothing, and is quick.
   *
   * @param options the valid values, which include every required one
   */
  default void check(Options options, Problems problems) {}
}
