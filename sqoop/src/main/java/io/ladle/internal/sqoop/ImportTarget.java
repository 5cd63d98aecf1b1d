package io.ladle.internal.sqoop;

import java.util.List;
import java.util.Map;

/** Where an import's rows go. */
interface ImportTarget {
  Map<String, Object> sink();

  /** What the rows need before they get there. */
  List<Object> transforms();
}
