package io.ladle;

import io.ladle.api.InvalidJobException;
import io.ladle.api.job.JobSpec;
import io.ladle.api.job.Redactor;
import io.ladle.api.option.Options;
import io.ladle.api.table.TableLister;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.spec.JobJson;
import io.ladle.internal.spec.JobParser;
import io.ladle.internal.spec.Variables;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Checks job files, as far as the call that they are meant for needs. It is not safe for threads.
 *
 * @see Ladle#reader
 */
public final class JobReader {

  private final Engine engine;
  private final Variables variables;
  private UnaryOperator<JobParser> checks = UnaryOperator.identity();
  private Supplier<Redactor> redactor = Ladle::redactor;
  private BiFunction<String, BooleanSupplier, Optional<String>> user =
      (prompt, needed) -> Optional.empty();

  JobReader(Engine engine, Map<String, String> variables) {
    this.engine = engine;
    this.variables = Variables.of(variables);
  }

  /**
   * The keys of a job file as plain values, which a program may change before they are checked.
   *
   * @throws InvalidJobException if the file is not one JSON object
   */
  public static Map<String, Object> keys(InputStream json) throws IOException {
    return JobJson.read(json.readNBytes(JobJson.MAX_BYTES + 1));
  }

  /**
   * Has a user supply a password that the job lacks.
   *
   * @param user is given a prompt, and a test of whether the job needs an answer, which may log in
   */
  public JobReader asking(BiFunction<String, BooleanSupplier, Optional<String>> user) {
    this.user = user;
    return this;
  }

  /** Does not ask the sink whether it could write, as suits a job that will only be read. */
  public JobReader withoutSinkCheck() {
    checks = JobParser::withoutSinkCheck;
    return this;
  }

  /** Reads every key but asks no part whether it could work, as suits {@link Ladle#cleanup}. */
  public JobReader withoutChecks() {
    checks = JobParser::withoutChecks;
    return this;
  }

  /**
   * Checks a job, which is called {@code defaultName} unless it has a name.
   *
   * @throws InvalidJobException with every fault
   */
  public JobSpec job(Map<String, Object> keys, String defaultName) {
    JobSpec job = checks.apply(engine.parser(variables).asking(user)).parse(keys, defaultName);
    redactor = () -> engine.secrets(job);
    return job;
  }

  /**
   * Checks those keys of a source that {@link Ladle#tables(JobSpec.Part)} needs, and passes over
   * the others.
   *
   * @param type the source's type
   * @param job the keys of a job whose Hadoop properties say where credentials are, or none
   * @throws InvalidJobException with every fault
   */
  public JobSpec.Part connection(String type, Map<?, ?> keys, Map<String, Object> job) {
    TableLister lister = lister(engine, type);
    JobParser parser = engine.parser(variables).asking(user);
    Options options =
        parser.parseSome(
            job,
            keys,
            engine.setting(Map.of()).source(type),
            lister.connectionOptions(),
            lister::checkConnection);
    redactor = parser::secrets;
    return new JobSpec.Part(type, options);
  }

  /** Knows the secrets of what this has read last. */
  public Redactor redactor() {
    return redactor.get();
  }

  static TableLister lister(Engine engine, String type) {
    if (engine.setting(Map.of()).source(type) instanceof TableLister lister) {
      return lister;
    }
    throw new InvalidJobException("$.source.type", "a " + type + " source cannot list tables");
  }
}
