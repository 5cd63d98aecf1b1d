package io.ladle.internal.bench;

import com.sun.management.OperatingSystemMXBean;
import io.ladle.internal.bench.process.Command;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The line that says what a result was measured on. */
final class Conditions {

  private Conditions() {}

  static String describe(Optional<Path> otherBuild, Path root) throws IOException {
    String processor =
        Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
            .filter(line -> line.startsWith("model name"))
            .map(line -> line.replaceFirst(".*?: ", ""))
            .findFirst()
            .orElse(System.getProperty("os.arch"));
    long memory =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    return "Ladle: %s. Machine: %d cores of %s, %d GiB, Java %s."
        .formatted(
            otherBuild.isPresent() ? otherBuild.get() : commit(root),
            Runtime.getRuntime().availableProcessors(),
            processor,
            Math.round(memory / (double) (1 << 30)),
            System.getProperty("java.version"));
  }

  private static String commit(Path root) throws IOException {
    return Files.exists(root.resolve(".git"))
        ? Command.of("git", "-C", root, "describe", "--always", "--dirty").run()
        : "this source tree";
  }
}
