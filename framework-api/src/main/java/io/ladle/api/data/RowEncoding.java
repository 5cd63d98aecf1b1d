package io.ladle.api.data;

/**
 * A way to spell a whole row as bytes. Where a source and a sink know the same one, and nothing
 * between them looks at values, rows {@linkplain Batch#encoded pass through} unparsed.
 *
 * @param name what tells it from others; a plugin starts its own with its name
 */
public record RowEncoding(String name) {
  /** A line, with its LF, exactly as the {@code csv} format writes it with its default keys. */
  public static final RowEncoding CSV = new RowEncoding("csv");
}
