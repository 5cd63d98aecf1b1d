package io.ladle.dialect.oracle.internal;

import io.ladle.api.dialect.Paging;
import java.util.List;
import java.util.OptionalLong;

/**
 * Pages by ROWNUM, in three levels. Oracle numbers a block's rows from 1 before it sorts them, and
 * only as they pass the block's filter. So the innermost level sorts, the middle one numbers and
 * stops at the page's end, and the outermost drops the rows before its start.
 */
final class RownumPaging implements Paging {
  @Override
  public String page(String query, List<String> columns, long offset, OptionalLong limit) {
    String number = "\"LADLE_ROW\"";
    for (int i = 1; columns.contains(number); i++) {
      number = "\"LADLE_ROW" + i + "\"";
    }
    String end = "";
    if (limit.isPresent() && limit.getAsLong() <= Long.MAX_VALUE - offset) {
      end = " WHERE ROWNUM <= " + (offset + limit.getAsLong());
    }
    String numbered = "SELECT ladle_sorted.*, ROWNUM " + number;
    return ("SELECT " + String.join(", ", columns))
        + (" FROM (" + numbered + " FROM (" + query + ") ladle_sorted" + end + ") ladle_numbered")
        + (" WHERE " + number + " > " + offset);
  }
}
