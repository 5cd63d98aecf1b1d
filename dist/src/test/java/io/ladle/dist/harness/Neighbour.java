package io.ladle.dist.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import io.ladle.testkit.TestDatabase;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Another project's program, whose jars {@code dist/neighbours/NAME/pom.xml} lists. They stay out
 * of Ladle's build, and run in a JVM of their own.
 */
public final class Neighbour {
  /** Holds a folder for each neighbour, and the programs that drive them. */
  public static final Path FOLDER = Path.of("neighbours").toAbsolutePath();

  private static final Path WORK = Path.of("target/neighbours").toAbsolutePath();

  private Neighbour() {}

  /** The neighbour's class path. Maven fetches it on first use, and after a change to the pom. */
  public static synchronized String classPath(String name) {
    try (FileChannel turn =
        FileChannel.open(Files.createDirectories(WORK).resolve("lock"), CREATE, WRITE)) {
      turn.lock();
      Path pom = FOLDER.resolve(name).resolve("pom.xml");
      Path cached =
          WORK.resolve(name + "-" + Hashing.crc32().hashBytes(Files.readAllBytes(pom)) + ".txt");
      if (!isWhole(cached)) {
        resolve(pom, cached);
      }
      return Files.readString(cached).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * A small JVM on the neighbour's class path, with none of the build's settings.
   *
   * @param arguments the JVM's options, the main class or source file, and its arguments
   */
  public static ProcessBuilder java(String name, List<String> arguments) {
    String home = System.getProperty("java.home");
    List<String> words = new ArrayList<>();
    words.addAll(List.of(home + "/bin/java", "-Xmx1g", "-XX:TieredStopAtLevel=1"));
    words.addAll(List.of("-XX:ReservedCodeCacheSize=256m", "-XX:+UseSerialGC"));
    words.addAll(List.of("-cp", classPath(name)));
    words.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(words);
    builder
        .environment()
        .keySet()
        .removeIf(variable -> variable.matches("(AWS|HADOOP|HIVE|LADLE|PG|MYSQL|SPARK).*"));
    builder.environment().put("JAVA_HOME", home);
    builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    return builder;
  }

  /** A new folder for a process's files and logs, which stays until the next clean build. */
  public static Path newFolder(String name) throws IOException {
    return Files.createTempDirectory(Files.createDirectories(WORK), name + "-");
  }

  /** A program that {@code scripts/install-test-server} installs. */
  public static String program(String name) throws IOException, InterruptedException {
    String script =
        Resources.toString(Resources.getResource(TestDatabase.class, "test-server.sh"), UTF_8);
    Process find =
        new ProcessBuilder("bash", "-c", script, "test-server.sh", "find", name)
            .redirectErrorStream(true)
            .start();
    String said = new String(find.getInputStream().readAllBytes(), UTF_8).strip();
    assertThat(find.waitFor()).as("%s Run scripts/install-test-server %s.", said, name).isZero();
    return said;
  }

  private static boolean isWhole(Path list) throws IOException {
    return Files.exists(list)
        && Stream.of(Files.readString(list).strip().split(File.pathSeparator))
            .allMatch(jar -> Files.exists(Path.of(jar)));
  }

  private static void resolve(Path pom, Path list) throws IOException {
    Path folder = newFolder("maven");
    Path fresh = folder.resolve("classpath.txt");
    Path log = folder.resolve("maven.log");
    Process maven =
        new ProcessBuilder(
                "mvn",
                "--batch-mode",
                "--quiet",
                "--global-settings=" + FOLDER.resolve("settings.xml"),
                "--file",
                pom.toString(),
                "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath",
                "-Dmdep.outputFile=" + fresh)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    int exit = maven.onExit().join().exitValue();
    assertThat(exit).as("Maven's exit code for %s:%n%s", pom, Files.readString(log)).isZero();
    Files.move(fresh, list, StandardCopyOption.ATOMIC_MOVE);
  }
}
