package io.ladle.dist.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** A started command. Closing it kills it, so that a failed test leaves nothing behind. */
public final class Running implements AutoCloseable {
  private final Process process;
  private final Path out;
  private final Path err;

  Running(Process process, Path out, Path err) {
    this.process = process;
    this.out = out;
    this.err = err;
  }

  /** Waits for a moment in the command's life, and fails with its output if it ends first. */
  public void awaitMoment(String what, Callable<Boolean> condition) throws Exception {
    Await.until(
        what,
        () -> {
          if (!process.isAlive()) {
            throw new AssertionError("The command ended before " + what + ": " + finish());
          }
          return condition.call();
        });
  }

  /** Does what Ctrl-C does. */
  public void interrupt() throws Exception {
    new Command(Path.of("."), "sh", "-c", "kill -INT " + process.pid()).run().succeeded();
  }

  /** Waits for the end. */
  public Outcome finish() throws IOException, InterruptedException {
    if (!process.waitFor(Await.PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
      throw new AssertionError("The command hangs: " + Files.readString(err));
    }
    return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
  }

  /** Ends it with no chance to clean up. */
  public void kill() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() throws IOException {
    kill();
    Files.delete(out);
    Files.delete(err);
  }
}
