package io.ladle.internal.plan;

import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.Locator;
import io.ladle.api.connector.Source;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Options;
import java.io.IOException;
import java.util.Optional;

/**
 * A source with its keys and its plan, thawed.
 *
 * @param <P> the plain data that all tasks share
 * @param <S> the plain data of one split
 */
public final class PlannedSource<P extends Record, S extends Record> {

  private final Source<P, S> source;
  private final Options options;
  private final P plan;
  private final Schema schema;
  private final PlainJson json;

  public PlannedSource(Source<P, S> source, FrozenJob job, JobSecrets secrets, PlainJson json)
      throws IOException {
    this.source = source;
    this.json = json;
    options = secrets.thaw(job.source());
    plan = json.read(job.source().plan(), source.planType());
    schema = job.read();
  }

  public BatchReader read(String split, TaskContext context) throws IOException {
    return source.read(options, plan, schema, json.read(split, source.splitType()), context);
  }

  public Optional<Locator> locator(String split) throws IOException {
    return source.locator(options, plan, json.read(split, source.splitType()));
  }
}
