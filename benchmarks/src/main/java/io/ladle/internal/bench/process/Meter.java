package io.ladle.internal.bench.process;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs commands side by side under GNU time. */
public final class Meter {

  private static final Duration PATIENCE = Duration.ofMinutes(30);

  private final Path time;

  public Meter(Path time) {
    this.time = time;
  }

  /**
   * Runs the commands in the folder, and leaves there each one's command line and log.
   *
   * @throws RunFailure if one fails or hangs
   */
  public Usage measure(List<Command> commands, Path folder) throws IOException, RunFailure {
    List<ProcessBuilder> builders = new ArrayList<>();
    for (int i = 0; i < commands.size(); i++) {
      Command command = commands.get(i);
      Files.writeString(folder.resolve(i + ".command"), command.line() + "\n");
      builders.add(
          command
              .under(time, "--format=%U %S %M", "--output=" + folder.resolve(i + ".usage"))
              .builder()
              .directory(folder.toFile())
              .redirectOutput(command.output().orElse(folder.resolve(i + ".out")).toFile())
              .redirectError(folder.resolve(i + ".log").toFile()));
    }
    List<Process> processes = new ArrayList<>();

    long started = System.nanoTime();
    for (ProcessBuilder builder : builders) {
      processes.add(builder.start());
    }
    if (!processes.stream().allMatch(Meter::endsInTime)) {
      processes.forEach(process -> process.descendants().forEach(ProcessHandle::destroyForcibly));
      throw new RunFailure("stopped after " + PATIENCE.toMinutes() + " minutes");
    }
    double seconds = (System.nanoTime() - started) / 1e9;

    double cpu = 0;
    long peak = 0;
    for (int i = 0; i < processes.size(); i++) {
      if (processes.get(i).exitValue() != 0) {
        throw new RunFailure("exit status " + processes.get(i).exitValue());
      }
      List<String> used =
          Splitter.on(' ')
              .trimResults()
              .splitToList(Files.readString(folder.resolve(i + ".usage")));
      cpu += Double.parseDouble(used.get(0)) + Double.parseDouble(used.get(1));
      peak += Long.parseLong(used.get(2)) * 1024;
    }
    return new Usage(seconds, cpu, peak);
  }

  private static boolean endsInTime(Process process) {
    try {
      return process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
