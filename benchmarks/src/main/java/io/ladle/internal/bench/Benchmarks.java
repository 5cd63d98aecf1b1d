package io.ladle.internal.bench;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.ladle.internal.bench.data.DatabaseKind;
import io.ladle.internal.bench.data.GeneratedTable;
import io.ladle.internal.bench.data.ServerProcess;
import io.ladle.internal.bench.data.Shape;
import io.ladle.internal.bench.data.Warehouse;
import io.ladle.internal.bench.peer.LadlePeer;
import io.ladle.internal.bench.process.Command;
import io.ladle.internal.bench.process.Folders;
import io.ladle.internal.bench.process.Meter;
import io.ladle.internal.bench.process.RunFailure;
import io.ladle.internal.bench.process.Tool;
import io.ladle.internal.bench.process.Tools;
import io.ladle.internal.bench.result.Result;
import io.ladle.internal.bench.result.Tables;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind scripts/bench. */
@CommandLine.Command(
    name = "scripts/bench",
    description = "Runs Ladle beside its peers, checks every output, and prints the medians.",
    footer = "%nExit status: 0 if every output was right, 1 if not, 2 for a wrong command line.",
    sortOptions = false)
public final class Benchmarks implements Callable<Integer> {

  private static final long FEWEST_ROWS = 1000;
  private static final int SHORTEST_LAG_SECONDS = 10;

  private final Path root = Path.of(System.getProperty("ladle.root"));
  private final PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);

  @Parameters(paramLabel = "CASE", description = "Cases to run; * is a wildcard. Default: all.")
  private List<String> patterns = new ArrayList<>();

  @Option(names = "--peer", split = ",", paramLabel = "PEER", description = "Run only these.")
  private Set<String> peers = new LinkedHashSet<>();

  @Option(names = "--rounds", paramLabel = "N", description = "Runs of each peer. Default: 3.")
  private int rounds = 3;

  @Option(
      names = "--peer-rounds",
      paramLabel = "N",
      description = "Fewer runs for the tools that no target names.")
  private int peerRounds = Integer.MAX_VALUE;

  @Option(names = "--rows", paramLabel = "N", description = "lineitem's rows. Default: 5000000.")
  private long rows = 5_000_000;

  @Option(
      names = "--lag",
      paramLabel = "SECONDS",
      description = "In place of the cases, follow a busy table with --every 1s for so long.")
  private Optional<Integer> lagSeconds = Optional.empty();

  @Option(names = "--list", description = "Only list the cases and their peers.")
  private boolean list;

  @Option(names = "--prepare", description = "Only install the peers and make the data.")
  private boolean prepare;

  @Option(names = "--publish", description = "Only write the saved results into docs/.")
  private boolean publish;

  @Option(names = "--ladle", paramLabel = "FILE", description = "Another build's bin/ladle.")
  private Optional<Path> launcher = Optional.empty();

  @Option(names = "--ladle-opts", paramLabel = "FLAGS", description = "JVM flags for Ladle.")
  private String jvmFlags = "";

  @Option(
      names = "--cache",
      paramLabel = "DIR",
      description = "Holds the peers, data and results. Default: ${DEFAULT-VALUE}.")
  private Path cache =
      ServerProcess.root()
          ? Path.of("/var/cache/ladle-bench")
          : Path.of(System.getProperty("user.home"), ".cache", "ladle-bench");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this.")
  boolean help;

  private Benchmarks() {}

  public static void main(String[] arguments) {
    Runtime.getRuntime().addShutdownHook(new Thread(Benchmarks::stopChildren));
    System.exit(
        new CommandLine(new Benchmarks())
            .setExecutionExceptionHandler(
                (e, command, parsed) -> {
                  if (!(e instanceof IOException)) {
                    throw e;
                  }
                  System.err.println("bench: " + e);
                  return 1;
                })
            .execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    if (Math.min(rounds, peerRounds) < 1 || rows < FEWEST_ROWS) {
      throw mistake("Give at least 1 round and " + FEWEST_ROWS + " rows.");
    }
    if (lagSeconds.filter(seconds -> seconds < SHORTEST_LAG_SECONDS).isPresent()) {
      throw mistake("Give --lag at least " + SHORTEST_LAG_SECONDS + " seconds.");
    }
    Path home = cache.toAbsolutePath().normalize();
    Tools tools = new Tools(home.resolve("tools"));
    Warehouse warehouse = new Warehouse(tools, home);
    Path program = launcher.orElse(root.resolve("dist/target/ladle/bin/ladle")).toAbsolutePath();
    LadlePeer ladle = new LadlePeer(warehouse, program, jvmFlags);
    List<Case> cases = choose(new Cases(rows, ladle, warehouse, tools).all());
    Archive archive = new Archive(home, rows);
    if (list) {
      cases.forEach(one -> out.printf("%-28s%s%n", one.id(), String.join(" ", peersOf(one))));
      return 0;
    }
    if (publish) {
      archive.publish(cases, root.resolve("docs/reference/performance.md"));
      return 0;
    }
    try (FileChannel lock =
        FileChannel.open(Files.createDirectories(home).resolve("lock"), CREATE, WRITE)) {
      if (lock.tryLock() == null) {
        throw new IOException("Another benchmark is using " + home + ". Wait for it to end.");
      }
      if (launcher.isEmpty()) {
        // Builds the distribution if it is stale.
        Command.of(root.resolve("ladle"), "--help").runAsUser();
      }
      if (lagSeconds.isPresent()) {
        return follow(ladle, warehouse, archive, Folders.fresh(home.resolve("runs/lag/ladle")));
      }
      Meter meter = new Meter(tools.program(Tool.TIME, "time"));
      return run(cases, new CaseRunner(warehouse, meter, home.resolve("runs")), warehouse, archive);
    }
  }

  private int run(List<Case> cases, CaseRunner runner, Warehouse warehouse, Archive archive)
      throws IOException {

    String conditions = Conditions.describe(launcher, root);
    out.println(conditions);
    boolean failed = false;
    for (Case benchCase : cases) {
      // Each case has freshly started servers, and only those that it uses.
      try (warehouse) {
        if (prepare) {
          runner.prepare(benchCase);
          continue;
        }
        Result result =
            new Result(benchCase.title(), conditions, runner.run(benchCase, rounds, peerRounds));
        out.println("\n" + Tables.of(result, benchCase.targets()));
        failed |= result.anyFailed();
        if (isAsPublished()) {
          archive.save(benchCase, result);
        }
      }
    }
    return failed ? 1 : 0;
  }

  private int follow(LadlePeer ladle, Warehouse warehouse, Archive archive, Path folder)
      throws IOException {
    String conditions = Conditions.describe(launcher, root);
    out.println(conditions);
    GeneratedTable table = GeneratedTable.of(Shape.LINEITEM, rows);
    try (warehouse) {
      try {
        LagTrial trial =
            new LagTrial(
                warehouse.holding(DatabaseKind.POSTGRES, table),
                table,
                Duration.ofSeconds(lagSeconds.orElseThrow()));
        String figures = trial.run(ladle, folder);
        out.println("\n" + figures);
        if (isAsPublished()) {
          archive.saveLag(conditions + "\n\n" + figures);
        }
        return 0;
      } catch (RunFailure e) {
        System.err.println("lag FAILED: " + e.reason() + ". See " + folder);
        return 1;
      } finally {
        warehouse.dropTargets();
      }
    }
  }

  /** Whether this run has every peer and this checkout's Ladle, with its default settings. */
  private boolean isAsPublished() {
    return peers.isEmpty() && launcher.isEmpty() && jvmFlags.isEmpty();
  }

  private List<Case> choose(List<Case> all) {
    for (String pattern : patterns) {
      if (all.stream().noneMatch(one -> matches(pattern, one))) {
        throw mistake("No case matches " + pattern + ". --list shows them.");
      }
    }
    List<Case> chosen =
        all.stream()
            .filter(one -> patterns.isEmpty() || patterns.stream().anyMatch(p -> matches(p, one)))
            .map(one -> one.only(peers))
            .filter(one -> !one.entries().isEmpty())
            .toList();
    for (String peer : peers) {
      if (chosen.stream().noneMatch(one -> peersOf(one).contains(peer))) {
        throw mistake("No chosen case has the peer " + peer + ". --list shows them.");
      }
    }
    return chosen;
  }

  private static boolean matches(String pattern, Case benchCase) {
    return FileSystems.getDefault()
        .getPathMatcher("glob:" + pattern)
        .matches(Path.of(benchCase.id()));
  }

  private static List<String> peersOf(Case benchCase) {
    return benchCase.entries().stream().map(Case.Entry::peer).toList();
  }

  private CommandLine.ParameterException mistake(String message) {
    return new CommandLine.ParameterException(new CommandLine(this), message);
  }

  /** Ends the servers and any run in progress, and waits, so that a rerun finds them gone. */
  private static void stopChildren() {
    List<ProcessHandle> children = ProcessHandle.current().children().toList();
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroy);
    children.forEach(child -> child.onExit().join());
  }
}
