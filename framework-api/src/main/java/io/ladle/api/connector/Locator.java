package io.ladle.api.connector;

import java.io.IOException;

/** Turns the positions of one split's rows into words. It is called only for bad rows. */
@FunctionalInterface
public interface Locator {
  /** Where a row is, such as "orders.csv, line 12". Positions mostly come in rising order. */
  String locate(long position) throws IOException;
}
