package io.ladle.api;

import org.pf4j.ExtensionPoint;

/**
 * Anything that a plugin can add to Ladle.
 *
 * <p>An implementation carries PF4J's {@link org.pf4j.Extension} annotation and has a public
 * constructor with no arguments. It holds no state: one instance serves many jobs and threads.
 */
public interface Pluggable extends ExtensionPoint {
  /** The lower-case name by which jobs and messages know it, unique among its kind. */
  String name();

  /** One line for {@code ladle plugins}. */
  String description();
}
