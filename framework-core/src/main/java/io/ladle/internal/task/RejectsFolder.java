package io.ladle.internal.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.job.JobSpec;
import io.ladle.internal.plan.PlainJson;
import io.ladle.internal.plan.Run;
import io.ladle.internal.s3.S3Schemes;
import java.io.BufferedReader;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/**
 * Where a run's bad rows are kept. Each attempt writes its own hidden file, and the client joins
 * the winners' into one, {@code rejects-RUN.jsonl}. They hold the source's values, so only their
 * owner can read them.
 */
public final class RejectsFolder {

  /** The version of a {@link Line}. */
  static final int VERSION = 1;

  /**
   * One line of the file.
   *
   * @param version the version of this format
   * @param task the task that met the row
   * @param where its place in the source
   * @param column the column at fault, or null
   * @param reason what is wrong
   * @param row the row as text
   */
  record Line(
      int version, int task, String where, @Nullable String column, String reason, String row) {}

  /**
   * The joined file.
   *
   * @param file its path, if there were any bad rows
   * @param refused by task, the number of rows that the task wrote and publishing refused
   */
  public record Joined(Optional<String> file, Map<Integer, Long> refused) {
    public static final Joined NONE = new Joined(Optional.empty(), Map.of());
  }

  private static final int BUFFER_BYTES = 4096;

  private final FileSystem fs;
  private final Optional<String> data;
  private final Path joined;
  private final Path staging;
  private final PlainJson json;

  /** The folder of a run, if that sets bad rows aside. */
  public static Optional<RejectsFolder> of(Run run) throws IOException {
    JobSpec.Rejects allowed = run.plan().rejects();
    return allowed == null ? Optional.empty() : Optional.of(new RejectsFolder(run, allowed));
  }

  RejectsFolder(Run run, JobSpec.Rejects rejects) throws IOException {
    Path folder = new Path(rejects.path());
    fs = folder.getFileSystem(run.setting().hadoop());
    joined = new Path(folder, "rejects-" + run.plan().runId() + ".jsonl");
    staging = new Path(folder, "_ladle-" + run.plan().runId());
    json = run.json();
    data = run.outputs().stream().findFirst().map(target -> new Path(target).toString());
  }

  /** On the client: makes the folder, so that a path that cannot be written shows at once. */
  public void prepare() throws IOException {
    makeFolder(staging);
  }

  /** A folder on the way to the job's data is left as open as any, for the data's readers. */
  private void makeFolder(Path folder) throws IOException {
    if (folder.isRoot() || isFolder(folder)) {
      return;
    }
    if (data.isPresent() && (data.get() + "/").startsWith(folder + "/")) {
      fs.mkdirs(folder);
    } else {
      makeFolder(folder.getParent());
      makePrivateFolder(folder);
    }
    if (!isFolder(folder)) {
      throw new IOException("cannot make the folder for rejects, " + joined.getParent());
    }
  }

  private boolean isFolder(Path folder) throws IOException {
    try {
      return fs.getFileStatus(folder).isDirectory();
    } catch (FileNotFoundException absent) {
      return false;
    }
  }

  /** On the local disk, Hadoop makes a folder first and sets its permissions afterwards. */
  private void makePrivateFolder(Path folder) throws IOException {
    if (!(fs instanceof LocalFileSystem local)) {
      fs.mkdirs(folder, new FsPermission(FsAction.ALL, FsAction.NONE, FsAction.NONE));
      return;
    }
    try {
      Files.createDirectory(
          local.pathToFile(folder).toPath(),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } catch (FileAlreadyExistsException taken) {
      // Another run made it just now, or it is a file, which the caller finds.
    }
  }

  /** Every file starts in the private staging folder, and is private before it leaves it. */
  private FSDataOutputStream create(Path file) throws IOException {
    makeFolder(staging);
    return fs.create(
        file,
        new FsPermission(FsAction.READ_WRITE, FsAction.NONE, FsAction.NONE),
        true,
        BUFFER_BYTES,
        fs.getDefaultReplication(file),
        fs.getDefaultBlockSize(file),
        null);
  }

  FSDataOutputStream createForAttempt(int task, int attempt) throws IOException {
    return create(ofAttempt(task, attempt));
  }

  FSDataOutputStream createForPublishing() throws IOException {
    return create(ofPublishing());
  }

  void forgetPublishing() throws IOException {
    fs.delete(ofPublishing(), false);
  }

  /** On the client: joins the bad rows of the winners and of publishing. */
  public Joined join(List<TaskReceipt> winners) throws IOException {
    List<TaskReceipt> withRejects =
        winners.stream().filter(winner -> winner.rejected() > 0).toList();
    boolean refusedAny = fs.exists(ofPublishing());
    if (withRejects.isEmpty() && !refusedAny) {
      return Joined.NONE;
    }
    Map<Integer, Long> refused = new HashMap<>();
    // An object appears when it is closed, and its rename would be a copy.
    boolean inPlace = S3Schemes.covers(joined);
    Path draft = inPlace ? joined : new Path(staging, "joined");
    try (FSDataOutputStream out = create(draft)) {
      try {
        for (TaskReceipt winner : withRejects) {
          try (InputStream in = fs.open(ofAttempt(winner.task(), winner.attempt()))) {
            in.transferTo(out);
          }
        }
        if (refusedAny) {
          copyRefused(out, refused);
        }
      } catch (IOException | RuntimeException failed) {
        if (inPlace) {
          out.abort();
        }
        throw failed;
      }
    }
    if (!inPlace && !fs.rename(draft, joined)) {
      throw new IOException("cannot rename " + draft + " to " + joined);
    }
    return new Joined(Optional.of(joined.toString()), refused);
  }

  private void copyRefused(OutputStream out, Map<Integer, Long> byTask) throws IOException {
    try (BufferedReader in =
        new BufferedReader(new InputStreamReader(fs.open(ofPublishing()), UTF_8))) {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        byTask.merge(json.read(line, Line.class).task(), 1L, Long::sum);
        out.write((line + "\n").getBytes(UTF_8));
      }
    }
  }

  /** On the client: removes the attempts' files. */
  public void clear() throws IOException {
    fs.delete(staging, true);
  }

  private Path ofAttempt(int task, int attempt) {
    return new Path(staging, task + "-" + attempt);
  }

  private Path ofPublishing() {
    return new Path(staging, "publishing");
  }
}
