package io.ladle.internal.plan;

import io.ladle.api.data.Column;
import java.util.List;

/**
 * The columns that a target has and its source has dropped. They follow all others, and hold NULL.
 *
 * @param rereads whether the run gives rows again, which are to keep their stored values there
 * @param cursor the column that tells those rows from new and changed ones, or empty for all rows
 * @param last its highest value in those rows, as a {@link io.ladle.api.data.LongVector} holds it
 */
public record DroppedColumns(List<Column> columns, boolean rereads, String cursor, long last) {

  static final DroppedColumns NONE = new DroppedColumns(List.of(), false, "", 0);
}
