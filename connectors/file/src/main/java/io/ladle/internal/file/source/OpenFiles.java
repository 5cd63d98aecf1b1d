package io.ladle.internal.file.source;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The local files that some process has open for writing. Only Linux tells, and only of the
 * account's own processes unless that is root.
 */
final class OpenFiles {

  private OpenFiles() {}

  /** Those of some real paths that are known to be open for writing. */
  static Set<Path> among(Set<Path> files) {
    Set<Path> open = new HashSet<>();
    for (Path process : files.isEmpty() ? List.<Path>of() : list(Path.of("/proc"), "[0-9]*")) {
      for (Path descriptor : list(process.resolve("fd"), "*")) {
        try {
          Path file = Files.readSymbolicLink(descriptor);
          // A descriptor's link has the permissions with which its file was opened.
          if (files.contains(file)
              && Files.getPosixFilePermissions(descriptor, LinkOption.NOFOLLOW_LINKS)
                  .contains(PosixFilePermission.OWNER_WRITE)) {
            open.add(file);
          }
        } catch (IOException closed) {
          // It has been closed since it was listed.
        }
      }
    }
    return open;
  }

  private static List<Path> list(Path folder, String glob) {
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
      entries.forEach(found::add);
    } catch (IOException | DirectoryIteratorException hidden) {
      // The process has ended, or is another account's.
    }
    return found;
  }
}
