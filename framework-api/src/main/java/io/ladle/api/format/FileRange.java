package io.ladle.api.format;

/**
 * One reader's share of a file. Its ends are arbitrary offsets: a record or block belongs to the
 * range in which one fixed byte of it lies, such as its first, and is read whole.
 *
 * @param file the file
 * @param start the first offset
 * @param end the offset after the last
 */
public record FileRange(InputFile file, long start, long end) {
  /** The whole of a file. */
  public static FileRange of(InputFile file) {
    return new FileRange(file, 0, file.length());
  }
}
