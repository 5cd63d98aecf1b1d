package io.ladle.internal.plan;

import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Locator;
import io.ladle.api.connector.PositionKeeper;
import io.ladle.api.connector.Sink;
import io.ladle.api.connector.Source;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.merge.Removal;
import io.ladle.api.option.Options;
import io.ladle.internal.spec.Setting;
import io.ladle.internal.verify.DigestSink;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * One table's plan as one process carries it out: it calls the source and the sink with their keys
 * and their plans. On the local runner the client and all tasks share one.
 *
 * @param plan the plan
 * @param scope what it shares with the job's other tables
 * @param inProgram whether it is one side of a hand-written program, which has no job to set {@code
 *     rejects} in
 */
public record Run(TablePlan plan, JobScope scope, boolean inProgram) {

  public Setting setting() {
    return scope.setting();
  }

  public JobSecrets secrets() {
    return scope.secrets();
  }

  public PlainJson json() {
    return scope.json();
  }

  /** What extensions are given. */
  public RunContext context() {
    return new RunContext(
        plan.runId(), plan.rejects() != null, plan.rules().allow(), scope.cancellation());
  }

  /** This run as one of its tasks sees it, which in a merge may read the stored rows. */
  public Run forTask(int task) {
    MergePlan merge = plan.merge();
    return merge != null && merge.readsStored(task)
        ? with(Objects.requireNonNull(merge.stored()))
        : this;
  }

  /** This run, with no bad row allowed. */
  public Run strict() {
    return with(plan.with(null, plan.rules().pace()));
  }

  private Run with(TablePlan other) {
    return new Run(other, scope, inProgram);
  }

  /** The files and folders that the sink writes. */
  public List<URI> outputs() throws IOException {
    return sink().outputs(sinkKeys());
  }

  /** The paths that the job reads and writes, whose file systems may want a token of their own. */
  public Path[] paths() throws IOException {
    List<URI> places = new ArrayList<>(outputs());
    places.addAll(source().inputs(sourceKeys()));
    Optional.ofNullable(plan.rejects())
        .ifPresent(rejects -> places.add(new Path(rejects.path()).toUri()));
    return places.stream().filter(this::hasFileSystem).map(Path::new).toArray(Path[]::new);
  }

  private boolean hasFileSystem(URI place) {
    try {
      return place.getScheme() == null
          || FileSystem.getFileSystemClass(place.getScheme(), setting().hadoop()) != null;
    } catch (IOException ownScheme) {
      return false;
    }
  }

  /** The transforms, bound for one thread. */
  public TransformChain transforms() {
    return new TransformChain(
        plan.transforms(), plan.reading().dropped(), plan.sourceSchema(), scope);
  }

  public Source<?, ?> source() {
    return setting().source(plan.reading().source().type());
  }

  public Options sourceKeys() {
    return secrets().thaw(plan.reading().source());
  }

  public <P extends Record> P sourcePlan(Source<P, ?> source) throws IOException {
    return json().read(plan.reading().source().plan(), source.planType());
  }

  public BatchReader read(String split, TaskContext task) throws IOException {
    return read(source(), split, task);
  }

  private <P extends Record, S extends Record> BatchReader read(
      Source<P, S> source, String split, TaskContext task) throws IOException {
    return source.read(
        sourceKeys(),
        sourcePlan(source),
        plan.sourceSchema(),
        json().read(split, source.splitType()),
        task);
  }

  public Optional<Locator> locator(String split) throws IOException {
    return locator(source(), split);
  }

  private <P extends Record, S extends Record> Optional<Locator> locator(
      Source<P, S> source, String split) throws IOException {
    return source.locator(sourceKeys(), sourcePlan(source), json().read(split, source.splitType()));
  }

  public Sink<?, ?> sink() {
    String type = plan.writing().sink().type();
    return type.equals(DigestSink.NAME) ? new DigestSink() : setting().sink(type);
  }

  public Options sinkKeys() {
    return secrets().thaw(plan.writing().sink());
  }

  public <P extends Record> P sinkPlan(Sink<P, ?> sink) throws IOException {
    return json().read(plan.writing().sink().plan(), sink.planType());
  }

  public BatchWriter<?> write(TaskContext task) throws IOException {
    return write(sink(), task);
  }

  private <P extends Record> BatchWriter<?> write(Sink<P, ?> sink, TaskContext task)
      throws IOException {
    return sink.write(sinkKeys(), sinkPlan(sink), plan.sinkSchema(), task);
  }

  public boolean takesDeletes() throws IOException {
    return takesDeletes(sink());
  }

  private <P extends Record> boolean takesDeletes(Sink<P, ?> sink) throws IOException {
    return sink.takesDeletes(sinkKeys(), sinkPlan(sink));
  }

  /** The key by which a mirror of all rows keeps the stored rows of bad ones, if it does. */
  public Optional<List<String>> sparesBy() throws IOException {
    return sparesBy(sink());
  }

  private <P extends Record> Optional<List<String>> sparesBy(Sink<P, ?> sink) throws IOException {
    return sink.sparesBy(sinkKeys(), sinkPlan(sink));
  }

  public boolean mirrors() {
    return sink() instanceof PositionKeeper keeper && keeper.mirrors(sinkKeys());
  }

  /** Whether it is a mirror that takes every stored row which it is not given for deleted. */
  public boolean losesBadRows(Context step) throws IOException {
    MergePlan merge = plan.merge();
    return mirrors()
        && sparesBy().isEmpty()
        && (merge == null ? replacesRows(step) : merge.removal() == Removal.DROP_LACKING_INSIDE);
  }

  boolean replacesRows(Context step) throws IOException {
    return replacesRows(sink(), step);
  }

  private <P extends Record> boolean replacesRows(Sink<P, ?> sink, Context step)
      throws IOException {
    return sink.replacesRows(sinkKeys(), sinkPlan(sink), step);
  }
}
