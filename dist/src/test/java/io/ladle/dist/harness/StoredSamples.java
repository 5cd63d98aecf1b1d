package io.ladle.dist.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What one release has stored. Its samples are never written anew. Where one named its folder or
 * its database, it has {@code @DIR@}, {@code @URL@} or {@code @USER@}, and a process in it is of
 * the host {@code elsewhere}. A file named {@code EMPTY} stands for its empty folder.
 */
public enum StoredSamples {
  /** Written by the build of commit 447f83a. */
  RELEASE_0_1("0.1"),
  RELEASE_0_2("0.2");

  private final Path root;

  StoredSamples(String release) {
    root = Path.of("src/test/resources/stored", release).toAbsolutePath();
  }

  /** A sample where it lies, which a test must not change. */
  public Path path(String sample) {
    return root.resolve(sample);
  }

  public String text(String sample) throws IOException {
    return Files.readString(path(sample), UTF_8);
  }

  /** Runs the statements of a sample. */
  public void load(String sample, TestDatabase database) throws IOException {
    database.execute(text(sample).split(";\n"));
  }

  /** Copies what a sample's folder holds into another, as if it had been written there. */
  public void unpack(String sample, Path folder, TestDatabase database) throws IOException {
    unpack(
        sample,
        folder,
        Map.of("@DIR@", folder.toString(), "@URL@", database.url(), "@USER@", database.user()));
  }

  /** The same, with the given texts in its JSON files. All files are dated long ago. */
  public void unpack(String sample, Path folder, Map<String, String> values) throws IOException {
    try (Stream<Path> walk = Files.walk(path(sample))) {
      for (Path file : walk.filter(Files::isRegularFile).toList()) {
        Path copy = folder.resolve(path(sample).relativize(file));
        Files.createDirectories(copy.getParent());
        if (file.toString().endsWith(".json")) {
          String text = Files.readString(file);
          for (Map.Entry<String, String> value : values.entrySet()) {
            text = text.replace(value.getKey(), value.getValue());
          }
          Files.writeString(copy, text);
        } else if (!file.endsWith("EMPTY")) {
          Files.copy(file, copy);
        }
      }
    }
    try (Stream<Path> walk = Files.walk(folder)) {
      for (Path copy : walk.toList()) {
        Files.setLastModifiedTime(copy, FileTime.fromMillis(1_714_564_800_000L));
      }
    }
  }
}
