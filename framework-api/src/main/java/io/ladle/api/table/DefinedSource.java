package io.ladle.api.table;

import io.ladle.api.connector.Context;
import io.ladle.api.connector.Source;
import io.ladle.api.dialect.TableDefinition;
import io.ladle.api.option.Options;
import java.io.IOException;
import java.util.Optional;

/**
 * A source whose tables have defaults, indexes and keys, which a sink can make too.
 *
 * @param <P> the plain data that one table's tasks share
 * @param <S> the plain data of one split
 */
public interface DefinedSource<P extends Record, S extends Record> extends Source<P, S> {

  /** On the client, and only if the sink asks: the definition of the table that a plan reads. */
  Optional<TableDefinition> definition(Options options, P plan, Context context) throws IOException;
}
