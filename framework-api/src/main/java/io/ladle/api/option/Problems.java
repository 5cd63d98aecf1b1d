package io.ladle.api.option;

/** Collects the faults in one part of a job, so that the user learns of them all at once. */
@FunctionalInterface
public interface Problems {
  /**
   * Reports a fault.
   *
   * @param key the key at fault within the part, such as {@code table} or {@code split.by}
   * @param message what is wrong and the likely fix, with no secret in it
   */
  void add(String key, String message);
}
