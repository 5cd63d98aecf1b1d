package io.ladle.api.table;

import io.ladle.api.dialect.TableName;
import io.ladle.api.option.Options;
import java.util.Optional;

/**
 * One of the tables that a job picks.
 *
 * @param name its name
 * @param keys the source's keys for it, with its own laid over the job's
 * @param entry the entry of {@code tables.each} that gave those, if any did
 * @param taken whether this run reads it. A source that frees what it has delivered, as from a log,
 *     must keep the changes of a table that is not taken
 */
public record JobTable(TableName name, Options keys, Optional<String> entry, boolean taken) {}
