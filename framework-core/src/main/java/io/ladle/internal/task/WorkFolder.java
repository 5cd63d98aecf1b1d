package io.ladle.internal.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.ladle.internal.plan.PlainJson;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The private folder in which one run's processes leave word for each other. */
public final class WorkFolder {

  /**
   * Why an attempt, or publishing, failed.
   *
   * @param message the text for the user, with no secret in it
   * @param fatal whether another attempt would fail in the same way
   * @param time when it happened
   */
  public record Fault(String message, boolean fatal, long time) {}

  /** One task of one of the job's tables. */
  public record Task(String runId, int number) {
    @Override
    public String toString() {
      return runId + "-" + number;
    }
  }

  /** The rows that a target skipped, and each task's share of them if that is known. */
  public record Skipped(long rows, List<Long> byTask) {
    public long of(int task) {
      return task < byTask.size() ? byTask.get(task) : 0;
    }
  }

  private static final String RECEIPT = "receipt-";
  private static final String LANDING = "landing-";
  private static final String FAULT = "fault-";
  private static final String SKIPPED = "skipped-";
  private static final String DELETED = "deleted-";
  private static final String WARNINGS = "warnings-";
  private static final String UNDONE = "undone-";
  private static final String PUBLISHED = "published";

  private final FileSystem fs;
  private final Path folder;
  private final PlainJson json;

  public WorkFolder(Path folder, Configuration hadoop, PlainJson json) throws IOException {
    fs = folder.getFileSystem(hadoop);
    this.folder = folder;
    this.json = json;
  }

  public Path path() {
    return folder;
  }

  /** Makes an attempt its task's winner, unless the task has one. The first rename decides. */
  public void offer(TaskReceipt receipt) throws IOException {
    put(RECEIPT + new Task(receipt.runId(), receipt.task()), receipt);
  }

  public boolean hasWinner(Task task) throws IOException {
    return fs.exists(new Path(folder, RECEIPT + task));
  }

  /** The winners so far, by run and in the tasks' order. */
  public ListMultimap<String, TaskReceipt> receipts() throws IOException {
    List<TaskReceipt> receipts = readAll(RECEIPT, TaskReceipt.class);
    receipts.sort(Comparator.comparingInt(TaskReceipt::task));
    return Multimaps.index(receipts, TaskReceipt::runId);
  }

  /** Whether every task has a winner. */
  public boolean hasWinners(int tasks) throws IOException {
    return list(RECEIPT).length == tasks;
  }

  /** Notes that a task is about to commit straight into the target. */
  void markLanding(Task task) throws IOException {
    put(LANDING + task, task);
  }

  void unmarkLanding(Task task) throws IOException {
    fs.delete(new Path(folder, LANDING + task), false);
  }

  /** The tasks that began such a commit, and are not known to have failed at it. */
  public List<Integer> landing(String runId) throws IOException {
    return readAll(LANDING + runId, Task.class).stream().map(Task::number).sorted().toList();
  }

  public void report(Fault fault) throws IOException {
    put(FAULT + UUID.randomUUID(), fault);
  }

  /** The faults so far, the earliest first. */
  public List<Fault> faults() throws IOException {
    List<Fault> faults = readAll(FAULT, Fault.class);
    faults.sort(Comparator.comparingLong(Fault::time));
    return faults;
  }

  /** Notes how many rows of a table its target skips, in place of what an earlier try found. */
  void noteSkipped(String runId, Skipped skipped) throws IOException {
    fs.delete(new Path(folder, SKIPPED + runId), false);
    if (skipped.rows() > 0) {
      put(SKIPPED + runId, skipped);
    }
  }

  public Skipped skipped(String runId) throws IOException {
    return fs.exists(new Path(folder, SKIPPED + runId))
        ? readAll(SKIPPED + runId, Skipped.class).get(0)
        : new Skipped(0, List.of());
  }

  /** Notes how many rows a mirror deletes, in place of what an earlier try found. */
  void noteDeleted(String runId, long rows) throws IOException {
    note(DELETED + runId, List.of(Long.toString(rows)));
  }

  public OptionalLong deleted(String runId) throws IOException {
    return notes(DELETED + runId).stream().mapToLong(Long::parseLong).findFirst();
  }

  /** Notes what a sink warns of as it publishes, in place of what an earlier try found. */
  void noteWarnings(String runId, List<String> warnings) throws IOException {
    note(WARNINGS + runId, warnings);
  }

  public List<String> warnings(String runId) throws IOException {
    return notes(WARNINGS + runId);
  }

  /** Notes the work that a sink has yet to do after its commit point. */
  void noteUndone(String runId, Optional<String> work) throws IOException {
    note(UNDONE + runId, work.stream().toList());
  }

  public Optional<String> undone(String runId) throws IOException {
    return notes(UNDONE + runId).stream().findFirst();
  }

  private void note(String name, List<String> texts) throws IOException {
    fs.delete(new Path(folder, name), false);
    if (!texts.isEmpty()) {
      put(name, texts);
    }
  }

  private List<String> notes(String name) throws IOException {
    return fs.exists(new Path(folder, name))
        ? List.of(readAll(name, String[].class).get(0))
        : List.of();
  }

  public void markPublished() throws IOException {
    put(PUBLISHED, true);
  }

  public boolean isPublished() throws IOException {
    return fs.exists(new Path(folder, PUBLISHED));
  }

  public void delete() throws IOException {
    fs.delete(folder, true);
  }

  private void put(String name, Object data) throws IOException {
    Path draft = new Path(folder, "draft-" + UUID.randomUUID());
    Path whole = new Path(folder, name);
    if (!fs.exists(folder)) {
      throw new IOException("the run has ended");
    }
    try (OutputStream out = fs.create(draft)) {
      out.write(json.write(data).getBytes(UTF_8));
    }
    if (!fs.exists(whole) && !fs.rename(draft, whole) && !fs.exists(whole)) {
      throw new IOException("cannot write " + whole);
    }
  }

  private FileStatus[] list(String prefix) throws IOException {
    return fs.listStatus(folder, file -> file.getName().startsWith(prefix));
  }

  private <T> List<T> readAll(String prefix, Class<T> type) throws IOException {
    List<T> all = new ArrayList<>();
    for (FileStatus file : list(prefix)) {
      try (InputStream in = fs.open(file.getPath())) {
        all.add(json.read(new String(in.readAllBytes(), UTF_8), type));
      }
    }
    return all;
  }
}
