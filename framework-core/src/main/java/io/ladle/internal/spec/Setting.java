package io.ladle.internal.spec;

import io.ladle.api.LadleException;
import io.ladle.api.Pluggable;
import io.ladle.api.connector.IncrementalSource;
import io.ladle.api.connector.PositionKeeper;
import io.ladle.api.connector.Sink;
import io.ladle.api.connector.Source;
import io.ladle.api.job.JobSpec;
import io.ladle.api.table.TableSource;
import io.ladle.internal.plugin.Extensions;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/**
 * What a job runs in, once its own Hadoop properties are applied.
 *
 * @param hadoop the configuration, which may hold secrets
 * @param extensions the built-ins and the plugins
 */
public record Setting(Configuration hadoop, Extensions extensions) {

  /** The extension that a checked job names. */
  public <T extends Pluggable> T named(Class<T> kind, String name) {
    return extensions
        .named(kind, name)
        .orElseThrow(
            () ->
                new LadleException(
                    "there is no %s \"%s\"%s"
                        .formatted(
                            kind.getSimpleName().toLowerCase(Locale.ROOT),
                            name,
                            extensions.faultNote())));
  }

  public Source<?, ?> source(String name) {
    return named(Source.class, name);
  }

  /** A job's source, if it goes on from a position. */
  public Optional<IncrementalSource> incremental(JobSpec.Part source) {
    return source(source.type()) instanceof IncrementalSource found
            && found.isIncremental(source.options())
        ? Optional.of(found)
        : Optional.empty();
  }

  /** A job's source, if any of its tables may go on from a position. */
  public Optional<IncrementalSource> incremental(JobSpec job) {
    return Stream.concat(Stream.of(job.parts()), job.each().values().stream())
        .flatMap(parts -> incremental(parts.source()).stream())
        .findFirst();
  }

  /** Whether a job's source reads many tables. */
  public boolean readsMany(JobSpec.Part source) {
    return source(source.type()) instanceof TableSource<?, ?> found
        && found.readsMany(source.options());
  }

  public Sink<?, ?> sink(String name) {
    return named(Sink.class, name);
  }

  /** Whether a sink is to equal its source after each run. */
  public boolean mirrors(JobSpec.Part sink) {
    return sink(sink.type()) instanceof PositionKeeper keeper && keeper.mirrors(sink.options());
  }
}
