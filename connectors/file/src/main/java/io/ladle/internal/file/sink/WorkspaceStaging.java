package io.ladle.internal.file.sink;

import io.ladle.api.connector.TaskContext;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.LocalFileSystem;
import org.jspecify.annotations.Nullable;

/** One attempt's files in its run's workspace. */
final class WorkspaceStaging implements PartStaging {
  private final Workspace run;
  private final FileWritePlan plan;
  private final String prefix;
  private final List<FileSink.Written> written = new ArrayList<>();
  private @Nullable Open open;

  private record Open(String staged, String name, FSDataOutputStream out, WriteBehind behind) {}

  WorkspaceStaging(Workspace run, FileWritePlan plan, TaskContext context) {
    this.run = run;
    this.plan = plan;
    // With no extension, not even a glob that descends into hidden folders takes it for data.
    prefix = "attempt-" + context.task() + "-" + context.attempt() + "-";
  }

  @Override
  public OutputStream start(String name) throws IOException {
    String staged = prefix + written.size();
    FSDataOutputStream out = run.create(run.open(staged));
    open = new Open(staged, name, out, new WriteBehind(out));
    if (plan.terms().secluded()) {
      Access.seclude(run.fs(), run.open(staged));
    }
    return out;
  }

  @Override
  public long length() {
    return Objects.requireNonNull(open).out().getPos();
  }

  @Override
  public void advance() throws IOException {
    if (plan.sync() && run.fs() instanceof LocalFileSystem) {
      Objects.requireNonNull(open).behind().advance();
    }
  }

  @Override
  public void finish(long rows) throws IOException {
    Open file = Objects.requireNonNull(open);
    file.behind().await();
    if (plan.sync()) {
      Workspace.sync(file.out());
    }
    long bytes = length();
    close();
    written.add(new FileSink.Written(file.staged(), file.name(), bytes, rows));
  }

  @Override
  public List<FileSink.Written> files() {
    return written;
  }

  @Override
  public void close() throws IOException {
    Open file = open;
    open = null;
    if (file != null) {
      file.out().close();
    }
  }
}
