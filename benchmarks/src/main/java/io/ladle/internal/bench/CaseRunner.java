package io.ladle.internal.bench;

import io.ladle.internal.bench.Case.Entry;
import io.ladle.internal.bench.data.ExpectedOutput;
import io.ladle.internal.bench.data.Inspector;
import io.ladle.internal.bench.data.Warehouse;
import io.ladle.internal.bench.peer.Trial;
import io.ladle.internal.bench.process.Command;
import io.ladle.internal.bench.process.Folders;
import io.ladle.internal.bench.process.Meter;
import io.ladle.internal.bench.process.RunFailure;
import io.ladle.internal.bench.process.Usage;
import io.ladle.internal.bench.result.Sample;
import io.ladle.internal.bench.result.Series;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Runs a case's peers in turn, round after round, and checks what each run leaves. */
final class CaseRunner {

  /** The first run drafts Ladle's class data archive, and the second adopts it. */
  private static final int WARM_UPS = 2;

  private final Warehouse warehouse;
  private final Inspector inspector;
  private final Meter meter;
  private final Path work;

  CaseRunner(Warehouse warehouse, Meter meter, Path work) throws IOException {
    this.warehouse = warehouse;
    this.inspector = new Inspector(warehouse);
    this.meter = meter;
    this.work = Files.createDirectories(work);
    // Sqoop takes its password from a file.
    Files.setPosixFilePermissions(work, PosixFilePermissions.fromString("rwx------"));
  }

  /** Installs the case's peers and makes its data. */
  void prepare(Case benchCase) throws IOException {
    Path folder = work.resolve("preparing");
    List<Trial.Setup> setups = new ArrayList<>(List.of(benchCase.warmUp()));
    benchCase.entries().forEach(entry -> setups.add(entry.setup()));
    for (Trial.Setup setup : setups) {
      for (ExpectedOutput output : setup.in(Folders.fresh(folder)).outputs()) {
        inspector.prepare(output);
      }
    }
    Folders.delete(folder);
    warehouse.dropTargets();
  }

  List<Series> run(Case benchCase, int rounds, int peerRounds) throws IOException {
    prepare(benchCase);
    Folders.fresh(folder(benchCase));
    List<Entry> entries = benchCase.entries();
    if (entries.stream().anyMatch(entry -> entry.peer().startsWith("ladle"))) {
      Entry warmUp = new Entry("warm-up", "Warm-up", benchCase.warmUp());
      for (int i = 0; i < WARM_UPS; i++) {
        extend(empty(warmUp), benchCase, warmUp);
      }
    }
    List<Series> series = new ArrayList<>(entries.stream().map(CaseRunner::empty).toList());
    List<Integer> order = new ArrayList<>(IntStream.range(0, entries.size()).boxed().toList());
    for (int round = 0; round < rounds; round++) {
      for (int i : order) {
        boolean due = round < peerRounds || Cases.runsInEveryRound(benchCase, entries.get(i));
        if (due && series.get(i).failure() == null) {
          series.set(i, extend(series.get(i), benchCase, entries.get(i)));
        }
      }
      // Neighbours stay close in time, and neither always follows the other.
      Collections.reverse(order);
    }
    return series;
  }

  /** The series with one more run. A failed run's folder keeps its rows. */
  private Series extend(Series series, Case benchCase, Entry entry) throws IOException {
    // Sqoop's Parquet import refuses a hyphen in the path's last folders.
    Path folder = Folders.fresh(folder(benchCase).resolve(entry.peer().replace('-', '_')));
    String name = benchCase.id() + " " + entry.peer();
    try {
      Sample sample = sample(entry.setup().in(folder), folder);
      Folders.delete(Trial.rowsFolder(folder));
      System.err.println(String.format(Locale.ROOT, "%-45s %7.2f s", name, sample.seconds()));
      List<Sample> samples = new ArrayList<>(series.samples());
      samples.add(sample);
      return new Series(entry.peer(), entry.label(), samples, null);
    } catch (RunFailure e) {
      System.err.println(name + " FAILED: " + e.reason() + ". See " + folder);
      return new Series(entry.peer(), entry.label(), List.of(), e.reason());
    } finally {
      warehouse.dropTargets();
    }
  }

  private Sample sample(Trial trial, Path folder) throws IOException, RunFailure {
    warehouse.settle();
    Command.of("sync", "--file-system", folder).run();
    double before = warehouse.cpuSeconds();
    Usage usage = meter.measure(trial.commands(), folder);
    double server = warehouse.cpuSeconds() - before;
    long bytes = 0;
    for (ExpectedOutput output : trial.outputs()) {
      bytes += inspector.check(output, Trial.rowsFolder(folder));
    }
    return new Sample(usage.seconds(), usage.cpuSeconds(), server, usage.peakBytes(), bytes);
  }

  private Path folder(Case benchCase) {
    return work.resolve(benchCase.id());
  }

  private static Series empty(Entry entry) {
    return new Series(entry.peer(), entry.label(), List.of(), null);
  }
}
