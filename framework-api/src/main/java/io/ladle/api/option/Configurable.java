package io.ladle.api.option;

import io.ladle.api.Pluggable;
import java.util.List;
import java.util.Optional;

/** An extension that a job picks by {@code type} and sets up with keys. */
public interface Configurable extends Pluggable {
  /** The keys that it always takes. */
  List<Option<?>> options();

  /**
   * Once, on the client: the values of {@link #options}, with those that the job leaves to its
   * surroundings, such as a password. All later calls get the result, and its secret keys travel as
   * secrets.
   *
   * @param options the valid values, which include every required one
   * @return nothing if they are of no use, after reporting why
   */
  default Optional<Options> complete(Options options, Surroundings client) {
    return Optional.of(options);
  }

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
