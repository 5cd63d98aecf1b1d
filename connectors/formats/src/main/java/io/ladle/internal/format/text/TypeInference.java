package io.ladle.internal.format.text;

import com.google.common.base.Throwables;
import io.ladle.api.LadleException;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.format.ColumnLimit;
import io.ladle.api.format.FileRange;
import io.ladle.api.format.Format;
import io.ladle.api.format.InputFile;
import io.ladle.api.format.LineException;
import io.ladle.api.format.Untyped;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Finds the types of columns from all the values of all the files. Ranges are scanned side by side,
 * and what they show is put together in their order, so the result does not depend on the cuts.
 */
public final class TypeInference {
  /** Finding the first record of a range has a price, so ranges are few. */
  private static final long LEAST_RANGE = 4 << 20;

  private final Untyped input;
  private final ValueVisitor.Scan scan;
  private final Map<String, ColumnProfile> ofAll = new LinkedHashMap<>();
  private final Map<String, ColumnProfile> ofFile = new LinkedHashMap<>();
  private volatile boolean stopped;

  private TypeInference(Untyped input, ValueVisitor.Scan scan) {
    this.input = input;
    this.scan = scan;
  }

  /** Does the work of {@link Format#infer} for a format that can scan its values. */
  public static Schema run(Format format, Untyped input, ValueVisitor.Scan scan)
      throws IOException {
    TypeInference inference = new TypeInference(input, scan);
    int threads = Runtime.getRuntime().availableProcessors();
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    Closeable watch = input.context().onCancel(() -> inference.stopped = true);
    try (watch) {
      inference.scanAll(format, pool, threads);
      return inference.schema();
    } finally {
      inference.stopped = true;
      pool.shutdown();
    }
  }

  private void scanAll(Format format, ExecutorService pool, int threads) throws IOException {
    long bytes = input.files().values().stream().mapToLong(InputFile::length).sum();
    long share = Math.max(LEAST_RANGE, bytes / threads + 1);
    Deque<Future<Part>> running = new ArrayDeque<>();
    for (Map.Entry<String, InputFile> named : input.files().entrySet()) {
      InputFile file = named.getValue();
      long step =
          file.length() > share && format.isSplittable(file, input.options())
              ? share
              : file.length();
      for (long start = 0; start < file.length(); start += step) {
        Part part =
            new Part(
                named.getKey(), new FileRange(file, start, Math.min(file.length(), start + step)));
        running.add(pool.submit(part::scan));
        if (running.size() > 2 * threads) {
          add(await(running.remove()));
        }
      }
    }
    for (Future<Part> part : running) {
      add(await(part));
    }
  }

  private Part await(Future<Part> running) throws IOException {
    try {
      Part part = running.get();
      if (!stopped) {
        return part;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      Throwables.throwIfUnchecked(cause);
      Throwables.throwIfInstanceOf(cause, IOException.class);
      throw new IOException(cause);
    }
    throw new InterruptedIOException("the job was stopped while its types were inferred");
  }

  private void add(Part part) {
    for (int i = 0; i < part.names.size(); i++) {
      add(ofFile, part.names.get(i), part.profiles.get(i));
    }
    if (part.range.end() == part.range.file().length()) {
      int marks =
          ofFile.values().stream().mapToInt(ColumnProfile::shownMark).reduce(0, (a, b) -> a | b);
      ofFile.forEach(
          (name, profile) -> {
            profile.settle(marks, part.shown + ", column \"" + name + "\"");
            add(ofAll, name, profile);
          });
      ofFile.clear();
    }
  }

  private static void add(Map<String, ColumnProfile> profiles, String name, ColumnProfile later) {
    profiles.computeIfAbsent(name, key -> new ColumnProfile()).add(later);
    if (profiles.size() > ColumnLimit.current()) {
      throw new LadleException(ColumnLimit.exceeded());
    }
  }

  private Schema schema() {
    List<Column> columns = new ArrayList<>();
    for (Column column : input.schema().columns()) {
      ColumnProfile profile = ofAll.remove(column.name());
      columns.add(
          profile != null && input.open().contains(column.name())
              ? typed(column.name(), profile)
              : column);
    }
    ofAll.forEach((name, profile) -> columns.add(typed(name, profile)));
    return new Schema(columns, input.schema().key());
  }

  private static Column typed(String name, ColumnProfile profile) {
    String doubt = profile.doubt();
    if (doubt != null) {
      throw new LadleException(
          doubt
              + ", or keep it as text with \"types\": {\"*\": \"infer\", \"%s\": \"string\"}"
                  .formatted(name));
    }
    return new Column(name, profile.type());
  }

  /** What one range shows. */
  private final class Part implements ValueVisitor {
    private final String shown;
    private final FileRange range;
    private final List<String> names = new ArrayList<>(input.schema().names());
    private final List<ColumnProfile> profiles = new ArrayList<>();
    private final ValueScanners scanners = new ValueScanners(input.options());
    private boolean[] wanted = new boolean[names.size()];

    Part(String shown, FileRange range) {
      this.shown = shown;
      this.range = range;
    }

    Part scan() throws IOException {
      for (Column column : input.schema().columns()) {
        // Numbers of any column may show the file's decimal mark.
        wanted[profiles.size()] = input.open().contains(column.name()) || column.type().isNumber();
        profiles.add(new ColumnProfile());
      }
      try {
        scan.run(range, this);
        return this;
      } catch (LadleException e) {
        throw new LadleException(
            shown + (e instanceof LineException ? ", " : ": ") + e.getMessage(), e);
      }
    }

    @Override
    public void semicolons() {
      scanners.semicolons = true;
    }

    @Override
    public int columnOf(String key) {
      int column = input.takesMore() ? names.indexOf(key) : -1;
      if (column < 0 && input.takesMore()) {
        if (names.size() >= ColumnLimit.current()) {
          throw new LadleException(ColumnLimit.exceeded());
        }
        column = names.size();
        names.add(key);
        profiles.add(new ColumnProfile());
        wanted = Arrays.copyOf(wanted, names.size());
        wanted[column] = true;
      }
      return column;
    }

    @Override
    public boolean wants(int column) {
      return wanted[column];
    }

    @Override
    public void visit(int column, Token token, byte[] text, int from, int to) {
      ColumnProfile profile = profiles.get(column);
      profile.add(token, text, from, to, scanners);
      if (profile.isText()) {
        wanted[column] = false;
      }
    }

    @Override
    public boolean isDone() {
      return stopped;
    }
  }
}
