package io.ladle.internal.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.format.FileRange;
import io.ladle.api.option.Options;
import io.ladle.internal.format.text.Syntax.State;
import java.io.IOException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the fast scanner, and the search for a split's first record, to the plain grammar. */
@Tag("slow")
class RecordsFuzzTest {

  private static final int NONE = Syntax.NONE;
  private static final long LIMIT = 1 << 20;

  static Stream<Syntax> syntaxes() {
    return Stream.of(
        new Syntax(',', '"', NONE, NONE, false),
        new Syntax(',', '"', NONE, NONE, true),
        new Syntax(',', '"', '\\', NONE, false, false),
        new Syntax(',', NONE, NONE, NONE, false),
        new Syntax(',', '"', '\\', '\n', false),
        new Syntax(',', '"', NONE, '\n', false),
        new Syntax(',', NONE, '\\', '\n', false),
        Syntax.LINES);
  }

  /** Marks at a density of the seed's choosing, and an end that leaves no quote open. */
  private static byte[] text(Random random, int length, Syntax syntax) {
    String marks = random.nextInt(4) == 0 ? ",\n" : ",,\"\"\\\n\r  ";
    int sparseness = 1 << random.nextInt(9);
    StringBuilder text = new StringBuilder();
    State state = State.RECORD_START;
    while (text.length() < length || state != State.RECORD_START) {
      char next =
          random.nextInt(sparseness) == 0 ? marks.charAt(random.nextInt(marks.length())) : 'a';
      next = text.length() >= length && state == State.QUOTED ? '"' : next;
      state = syntax.next(state, next);
      text.append(next);
    }
    return text.toString().getBytes(UTF_8);
  }

  /** The number of fields of each record, by its offset. */
  private static NavigableMap<Long, Integer> byGrammar(byte[] text, Syntax syntax) {
    NavigableMap<Long, Integer> records = new TreeMap<>();
    State state = State.RECORD_START;
    long start = 0;
    for (int at = 0; at < text.length; at++) {
      if (state == State.RECORD_START || (state == State.AFTER_CR && text[at] != '\n')) {
        start = at;
        records.put(start, 1);
      }
      state = syntax.next(state, text[at]);
      if (state == State.FIELD_START && text[at] == syntax.delimiter()) {
        records.merge(start, 1, Integer::sum);
      }
    }
    return records;
  }

  private static TextFile file(byte[] text) {
    return new TextFile(new Memory("f", text), Options.of(Map.of()));
  }

  @ParameterizedTest
  @MethodSource("syntaxes")
  void theScannerFindsTheGrammarsRecordsAndFields(Syntax syntax) throws IOException {
    for (int seed = 0; seed < 2000; seed++) {
      Random random = new Random(seed);
      byte[] text = text(random, seed % 100 == 0 ? 300_000 : random.nextInt(200), syntax);
      Map<Long, Integer> found = new TreeMap<>();
      try (Records records = new Records(file(text), 0, syntax, LIMIT)) {
        while (records.next()) {
          found.put(records.offset(), records.fields().count());
        }
      }
      assertThat(found.equals(byGrammar(text, syntax))).as("seed %d", seed).isTrue();
    }
  }

  @ParameterizedTest
  @MethodSource("syntaxes")
  void aSplitStartsAtTheFirstTrueRecordInIt(Syntax syntax) throws IOException {
    for (int seed = 0; seed < 25; seed++) {
      Random random = new Random(seed);
      byte[] text = text(random, 400_000, syntax);
      NavigableMap<Long, Integer> records = byGrammar(text, syntax);
      for (int i = 0; i < 20; i++) {
        FileRange range =
            new FileRange(new Memory("f", text), random.nextInt(text.length), text.length);
        assertThat(Boundary.find(file(text), syntax, 0, range, LIMIT))
            .as("seed %d from %d", seed, range.start())
            .isEqualTo(Objects.requireNonNullElse(records.ceilingKey(range.start()), range.end()));
      }
    }
  }
}
