package io.ladle.dist.harness;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The built archive, unpacked. */
public final class Distribution implements AutoCloseable {
  private final Path folder;

  Distribution() throws Exception {
    folder = Files.createTempDirectory("ladle-dist");
    Files.createDirectory(home());
    new Command(home(), "tar", "-xzf", System.getProperty("ladle.tarball"), "--strip-components=1")
        .run()
        .succeeded();
  }

  /** The folder that holds {@code bin}, {@code lib} and {@code plugins}. */
  public Path home() {
    return folder.resolve("ladle");
  }

  /** {@code ladle} with these arguments, in the given working folder. */
  public Command ladle(Path workingFolder, String... arguments) {
    return new Command(workingFolder, arguments)
        .under(home().resolve("bin/ladle").toString())
        .with("XDG_CACHE_HOME", folder.resolve("cache"))
        // Most runs are too short to repay the optimizing compiler.
        .with("LADLE_OPTS", "-XX:TieredStopAtLevel=1");
  }

  /** Saves a job file in the working folder, and gives {@code ladle run --json} for it. */
  public Command job(Path workingFolder, String json, String... flags) throws IOException {
    Path file = Files.writeString(Files.createTempFile(workingFolder, "job", ".json"), json);
    Stream<String> run = Stream.of("run", file.toString(), "--json");
    return ladle(workingFolder, Stream.concat(run, Stream.of(flags)).toArray(String[]::new));
  }

  @Override
  public void close() throws IOException {
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
