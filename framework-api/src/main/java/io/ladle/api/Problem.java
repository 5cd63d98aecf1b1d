package io.ladle.api;

import java.io.Serializable;

/**
 * One fault in a job.
 *
 * @param path the JSON path of the key at fault, such as {@code $.source.table}
 * @param message what is wrong, and the likely fix
 */
public record Problem(String path, String message) implements Serializable {
  @Override
  public String toString() {
    return path + ": " + message;
  }
}
