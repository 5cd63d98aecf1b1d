package io.ladle.internal.bench.peer;

import io.ladle.internal.bench.data.ExpectedOutput;
import io.ladle.internal.bench.process.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * One run, ready to be timed.
 *
 * @param commands what to start, all at once
 * @param outputs what they must leave
 */
public record Trial(List<Command> commands, List<ExpectedOutput> outputs) {

  /** How many tasks, or clients, every tool gets. */
  public static final int TASKS = 2;

  /** The untimed work before a run: installing, making data, emptying the target. */
  public interface Setup {
    /** Prepares a run in the given empty folder. */
    Trial in(Path folder) throws IOException;
  }

  Trial(Command command, ExpectedOutput output) {
    this(List.of(command), List.of(output));
  }

  /** Where in a run's folder the files of rows go. */
  public static Path rowsFolder(Path folder) {
    return folder.resolve("rows");
  }
}
