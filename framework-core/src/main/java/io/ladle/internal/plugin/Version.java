package io.ladle.internal.plugin;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;

/** The version of this Ladle. */
public final class Version {

  private Version() {}

  /** As the build names it, such as {@code 0.2.0} or {@code 0.3.0-SNAPSHOT}. */
  public static String current() {
    try (InputStream in =
        Version.class.getResourceAsStream("/io/ladle/internal/version.properties")) {
      Properties properties = new Properties();
      properties.load(in);
      return properties.getProperty("version");
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  /** Without its qualifier, so that a snapshot meets the requirement of its own release. */
  static String release() {
    return current().replaceFirst("-.*", "");
  }
}
