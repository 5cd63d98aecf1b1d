package io.ladle.internal.verify;

import com.google.common.collect.Sets;
import io.ladle.api.LadleException;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.job.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The comparison of one table with its copy. The first answers decide it. If they differ, further
 * questions narrow the rows down until some can be listed.
 */
public final class Comparison {
  /** The most values that are listed on one side. */
  static final int MOST_CELLS = 200_000;

  private static final int MOST_BITS = 40;
  private static final Pattern PADDED =
      Pattern.compile("(?i)(bpchar|n?char|character)\\s*(\\(.*)?");

  private final String name;
  private final List<String> names = new ArrayList<>();
  private final List<DigestRequest.Compared> atSource = new ArrayList<>();
  private final List<DigestRequest.Compared> atSink = new ArrayList<>();
  private final List<Integer> key;
  private final List<String> lacking = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final List<String> differing = new ArrayList<>();
  private Samples samples = Samples.NONE;
  private int bits;
  private List<Long> buckets = List.of(0L);
  private boolean lists;
  private boolean equal;
  private long sourceRows;
  private long sinkRows;
  private long rejected;

  /**
   * Pairs the columns by name.
   *
   * @param givenKey the key that the job names, or none
   * @param masked the source's columns that the job has masked or hashed
   * @param arrays the type of the elements, for each of the sink's columns of SQL arrays
   */
  public Comparison(
      String name,
      Schema source,
      Schema sink,
      List<String> givenKey,
      Set<String> masked,
      Map<String, DataType> arrays) {
    this.name = name;
    Map<String, String> copies = pair(source.names(), sink.names());
    List<String> unmatched = new ArrayList<>(sink.names());
    for (int i = 0; i < source.size(); i++) {
      Column column = source.column(i);
      String stored = copies.get(column.name());
      if (stored == null || !unmatched.remove(stored)) {
        lacking.add(column.name());
        continue;
      }
      int index = sink.names().indexOf(stored);
      Column copy = sink.column(index);
      DataType type =
          BatchConverter.canConvert(column.type(), copy.type()) && !takesWords(column, copy)
              ? copy.type()
              : DataType.STRING;
      names.add(column.name());
      // An array that comes from one of its own type has one spelling on both sides.
      boolean respelt =
          type.kind() == DataType.Kind.STRING && !Objects.equals(column.origin(), copy.origin());
      DataType element = respelt ? arrays.get(stored) : null;
      DigestRequest.Leeway leeway =
          arrays.containsKey(stored) && type.leaves().contains(DataType.JSON)
              ? DigestRequest.Leeway.JSON_LAYOUT
              : leeway(column, copy, type);
      atSource.add(new DigestRequest.Compared(i, type, leeway, element, false));
      atSink.add(
          new DigestRequest.Compared(index, type, leeway, element, masked.contains(column.name())));
    }
    if (!lacking.isEmpty()) {
      notes.add("the sink has no column " + String.join(", ", lacking));
    }
    if (!unmatched.isEmpty()) {
      notes.add("not compared, since only the sink has them: " + String.join(", ", unmatched));
    }

    key =
        Stream.of(givenKey, source.key(), sink.key())
            .map(this::places)
            .filter(places -> !places.isEmpty() && !places.contains(ColumnNames.NONE))
            .findFirst()
            .orElse(List.of());
  }

  private List<Integer> places(List<String> columns) {
    Map<String, String> found = pair(columns, names);
    return columns.stream()
        .map(
            column ->
                found.containsKey(column) ? names.indexOf(found.get(column)) : ColumnNames.NONE)
        .toList();
  }

  /** Pairs them as a load does. */
  private static Map<String, String> pair(List<String> wanted, List<String> columns) {
    try {
      return ColumnNames.match(wanted, columns);
    } catch (IllegalArgumentException e) {
      throw new LadleException("cannot compare the columns: " + e.getMessage(), e);
    }
  }

  /** Whether a sink was given text for a tiny integer, as it is where that is its boolean. */
  private static boolean takesWords(Column source, Column sink) {
    return source.type().kind() == DataType.Kind.STRING && sink.type().kind() == DataType.Kind.INT8;
  }

  private static DigestRequest.Leeway leeway(Column source, Column sink, DataType type) {
    if (takesWords(source, sink)) {
      return DigestRequest.Leeway.TRUTH_WORDS;
    }
    Column.Origin stored = sink.origin();
    if (stored == null || (stored.equals(source.origin()) && source.type().equals(sink.type()))) {
      return DigestRequest.Leeway.NONE;
    }
    return switch (type.kind()) {
      case JSON -> DigestRequest.Leeway.JSON_LAYOUT;
      case LIST, MAP, STRUCT ->
          type.leaves().contains(DataType.NUMERIC)
              ? DigestRequest.Leeway.JSON_LAYOUT
              : DigestRequest.Leeway.NONE;
      case NUMERIC -> DigestRequest.Leeway.TRAILING_ZEROS;
      case STRING ->
          PADDED.matcher(stored.typeName()).matches()
              ? DigestRequest.Leeway.PADDING
              : DigestRequest.Leeway.NONE;
      default -> DigestRequest.Leeway.NONE;
    };
  }

  public boolean isDone() {
    return buckets.isEmpty();
  }

  /** What to ask the source's tasks next. */
  public DigestRequest ofSource() {
    return new DigestRequest(atSource, key, bits, buckets, lists);
  }

  /** What to ask the sink's tasks next. */
  public DigestRequest ofSink() {
    return new DigestRequest(atSink, key, bits, buckets, lists);
  }

  public void answer(Digest source, Digest sink) {
    List<Long> unequal =
        Sets.union(source.buckets().keySet(), sink.buckets().keySet()).stream()
            .filter(bucket -> !source.bucket(bucket).equals(sink.bucket(bucket)))
            .toList();
    if (bits == 0) {
      sourceRows = source.rows();
      sinkRows = sink.rows();
      equal = unequal.isEmpty() && lacking.isEmpty();
      IntStream.range(0, names.size())
          .filter(i -> !source.columns().get(i).equals(sink.columns().get(i)))
          .forEach(i -> differing.add(names.get(i)));
    }
    if (lists) {
      samples = Samples.of(names, key, source.listed(), sink.listed());
      buckets = List.of();
      return;
    }
    bits += DigestRequest.STEP;
    buckets = unequal.stream().limit(Samples.MOST).toList();
    long rows =
        buckets.stream()
            .mapToLong(bucket -> Math.max(source.bucket(bucket).rows(), sink.bucket(bucket).rows()))
            .sum();
    lists = rows * names.size() <= MOST_CELLS || bits == MOST_BITS;
  }

  /** Notes how many of the source's rows were bad, and so are not compared. */
  public void rejected(long rows) {
    rejected = rows;
  }

  public Verdict verdict() {
    // A row that is missing or extra changes every column's sum, so then only samples can tell.
    boolean sameKeys =
        sourceRows == sinkRows && key.stream().map(names::get).noneMatch(differing::contains);
    List<String> columns =
        Stream.concat(lacking.stream(), (sameKeys ? differing : samples.columns()).stream())
            .toList();
    return new Verdict(name, sourceRows, sinkRows, rejected, equal, columns, samples.rows(), notes);
  }
}
