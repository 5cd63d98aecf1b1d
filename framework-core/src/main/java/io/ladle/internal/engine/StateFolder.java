package io.ladle.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.hadoop.fs.Options.CreateFileOptionKeys.FS_OPTION_CREATE_CONDITIONAL_OVERWRITE;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.common.net.UrlEscapers;
import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.api.connector.Sink;
import io.ladle.api.position.Move;
import io.ladle.api.position.Position;
import io.ladle.api.position.PositionStore;
import io.ladle.internal.plan.Cancellation;
import io.ladle.internal.plan.JobSecrets;
import io.ladle.internal.plan.PlainJson;
import io.ladle.internal.plan.PlannedPart;
import io.ladle.internal.plan.RunContext;
import io.ladle.internal.plan.TablePlan;
import io.ladle.internal.s3.S3Schemes;
import io.ladle.internal.spec.Setting;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * The positions of one job, in the folder that its key {@code state} names.
 *
 * <p>They cannot share the sink's commit, so a run first notes the moves that it intends, and
 * afterwards what became of them. If it dies in between, the next run asks the sink. Each change is
 * a new numbered file, and of two rivals only one can add it.
 */
final class StateFolder implements PositionStore {
  private static final int VERSION = 1;
  private static final Pattern NAME = Pattern.compile("([0-9]{8,18})\\.json");
  private static final int FILES_KEPT = 3;

  /** The content of a file. */
  record State(int version, Map<String, Position> positions, List<Intent> intents) {}

  /** A move that holds if a run published, and what its sink needs in order to tell. */
  record Intent(String run, PlannedPart sink, Move move) {}

  private final FileSystem fs;
  private final Path folder;
  private final PlainJson json;
  private long number;
  private State state;

  StateFolder(String path, String job, Configuration hadoop, PlainJson json) throws IOException {
    this.json = json;
    folder =
        new Path(
            new Path(path).getFileSystem(hadoop).makeQualified(new Path(path)),
            UrlEscapers.urlFormParameterEscaper().escape(job) + ".positions");
    fs = folder.getFileSystem(hadoop);
    number = newest();
    state = number == 0 ? new State(VERSION, Map.of(), List.of()) : load(file(number));
  }

  @Override
  public Map<String, Position> read() {
    return state.positions();
  }

  @Override
  public void apply(Move move) throws IOException {
    store(move.applyTo(state.positions()), state.intents());
  }

  /**
   * Learns what became of runs that left no outcome. One that still lives can no longer publish.
   */
  void recover(Setting setting, JobSecrets secrets) throws IOException {
    Map<String, Boolean> outcomes = new HashMap<>();
    for (Intent intent : state.intents()) {
      outcomes.put(intent.run(), settle(setting.sink(intent.sink().type()), intent, secrets));
    }
    end(outcomes);
  }

  private <P extends Record> boolean settle(Sink<P, ?> sink, Intent intent, JobSecrets secrets)
      throws IOException {
    return sink.settle(
        secrets.thaw(intent.sink()),
        json.read(intent.sink().plan(), sink.planType()),
        new RunContext(intent.run(), false, Set.of(), new Cancellation()));
  }

  /** Notes the moves of a run that is about to start its tasks. */
  void begin(List<TablePlan> tables) throws IOException {
    List<Intent> intents =
        tables.stream()
            .filter(table -> table.move().isPresent())
            .map(
                table ->
                    new Intent(table.runId(), table.writing().sink(), table.move().orElseThrow()))
            .toList();
    if (intents.stream().map(intent -> intent.move().name()).distinct().count() < intents.size()) {
      throw new InvalidJobException(
          "$.state", "two of the tables would share a position's name; give them separate jobs");
    }
    store(state.positions(), intents);
  }

  /** Notes, by run, whether the rows were published. Runs that are not named stay open. */
  void end(Map<String, Boolean> published) throws IOException {
    Map<String, Position> positions = state.positions();
    List<Intent> open = new ArrayList<>();
    for (Intent intent : state.intents()) {
      Boolean landed = published.get(intent.run());
      if (landed == null) {
        open.add(intent);
      } else if (landed) {
        positions = intent.move().applyTo(positions);
      }
    }
    if (open.size() < state.intents().size()) {
      store(positions, open);
    }
  }

  private void store(Map<String, Position> positions, List<Intent> intents) throws IOException {
    State next = new State(VERSION, positions, intents);
    byte[] text = json.write(next).getBytes(UTF_8);
    Path file = file(number + 1);
    boolean added = S3Schemes.covers(folder) ? put(file, text) : rename(file, text);
    if (!added || newest() != number + 1) {
      throw new LadleException(
          "another run has changed "
              + show(folder)
              + " meanwhile; run the job again for what is left");
    }
    state = next;
    number++;
    fs.delete(file(number - FILES_KEPT), false);
  }

  private boolean rename(Path file, byte[] text) throws IOException {
    Path draft = new Path(folder, ".draft-" + UUID.randomUUID());
    try (FSDataOutputStream out = fs.create(draft)) {
      out.write(text);
      out.hsync();
    }
    if (!fs.exists(file) && fs.rename(draft, file)) {
      return true;
    }
    fs.delete(draft, false);
    return false;
  }

  /** The store must also refuse the same put again. If a reply is lost, the first fails too. */
  private boolean put(Path file, byte[] text) throws IOException {
    boolean added = putIfAbsent(file, text);
    if (added && putIfAbsent(file, text)) {
      fs.delete(file, false);
      throw new LadleException(
          "the store of "
              + folder
              + " does not honour conditional writes (If-None-Match), so two runs could deliver the same rows; keep \"state\" elsewhere");
    }
    try (InputStream in = fs.open(file)) {
      return Arrays.equals(in.readAllBytes(), text);
    }
  }

  private boolean putIfAbsent(Path file, byte[] text) throws IOException {
    FSDataOutputStreamBuilder<?, ?> builder = fs.createFile(file);
    try (FSDataOutputStream out =
        builder.must(FS_OPTION_CREATE_CONDITIONAL_OVERWRITE, true).build()) {
      out.write(text);
    } catch (IOException failed) {
      if (fs.exists(file)) {
        return false;
      }
      throw failed;
    }
    return true;
  }

  private State load(Path file) throws IOException {
    try (InputStream in = fs.open(file)) {
      String text = new String(in.readAllBytes(), UTF_8);
      if (!Integer.valueOf(VERSION).equals(json.read(text, Map.class).get("version"))) {
        throw new LadleException(
            show(file) + " is not of version " + VERSION + "; use a newer Ladle");
      }
      return json.read(text, State.class);
    } catch (JsonProcessingException e) {
      throw new LadleException(show(file) + " is damaged; restore it from a copy", e);
    }
  }

  private long newest() throws IOException {
    return Stream.of(fs.exists(folder) ? fs.listStatus(folder) : new FileStatus[0])
        .map(entry -> NAME.matcher(entry.getPath().getName()))
        .filter(Matcher::matches)
        .mapToLong(name -> Long.parseLong(name.group(1)))
        .max()
        .orElse(0);
  }

  private static String show(Path path) {
    return "file".equals(path.toUri().getScheme()) ? path.toUri().getPath() : path.toString();
  }

  private Path file(long which) {
    return new Path(folder, String.format(Locale.ROOT, "%08d.json", which));
  }
}
