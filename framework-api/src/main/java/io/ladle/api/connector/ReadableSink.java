package io.ladle.api.connector;

import io.ladle.api.data.DataType;
import io.ladle.api.option.Options;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * A sink with a say in how {@code verify} reads its target back. Any sink is read by the source of
 * the same name, with the keys that they share.
 */
public interface ReadableSink {
  /**
   * The keys for that source, of which the engine drops those that it does not take.
   *
   * @param origin the keys of the job's own source, whose limits the target's values have met
   * @param oneOfMany whether the job's other tables are read back at the same time
   */
  default Options readBack(Options options, Options origin, boolean oneOfMany) {
    Object limit = origin.asMap().get("maxValueSize");
    return limit == null ? options : options.with("maxValueSize", limit);
  }

  /** Those keys, for reading only some columns. The source may give others too. */
  default Options narrow(Options keys, List<String> columns) {
    return keys.with("columns", columns);
  }

  /**
   * The target's columns of SQL arrays, with the type of their elements. A load may have given one
   * of them a JSON array's text, which the source reads back in another spelling.
   */
  default Map<String, DataType> arrays(Options options, Context context) throws IOException {
    return Map.of();
  }

  /** The columns by which the target's rows are matched, or none for the rows' own key. */
  List<String> key(Options options);
}
