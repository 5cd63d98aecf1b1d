package io.ladle.api.option;

import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * What the client offers to an extension that {@linkplain Configurable#complete completes} keys.
 */
public interface Surroundings extends Problems {
  /** The client's environment variables. */
  Map<String, String> environment();

  /**
   * A plain value from outside the job, with its references, such as <code>${env:NAME}</code>,
   * replaced as in the job itself.
   *
   * @return nothing if that is no value for the key, which has then been reported
   */
  Optional<Object> read(Option<?> key, Object plain);

  /**
   * Asks the user for a secret, if there is a user to ask.
   *
   * @param prompt what is asked for; the same prompt gets the same answer
   * @param needed whether the job cannot do without; it is called only if the user could be asked
   */
  Optional<String> ask(String prompt, BooleanSupplier needed);
}
