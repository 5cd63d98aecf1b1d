package io.ladle.api.dialect;

import org.jspecify.annotations.Nullable;

/**
 * A table's name as the database stores it: with no quotes, and in its exact letter case.
 *
 * @param schema its schema (MySQL's database), or null for wherever the session looks by default
 * @param name its own name
 */
public record TableName(@Nullable String schema, String name) {
  @Override
  public String toString() {
    return schema == null ? name : schema + "." + name;
  }
}
