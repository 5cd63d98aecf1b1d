package io.ladle.api.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Holds the checking of UTF-8, and the counting of its characters, against the JDK's. */
class ParsedStringTest {
  private static final List<String> PIECES = List.of("a", "seven a", "just 8 a", "é", "城", "😀");

  @Test
  void aStringIsTakenOnlyIfItIsUtf8AndShortEnough() {
    Random random = new Random(1);
    DataType type = DataType.string(24);
    TextForm form = TextForm.of(type);
    BytesVector into = new Batch(Schema.of(new Column("text", type))).bytes(0);
    for (int round = 0; round < 20_000; round++) {
      StringBuilder text = new StringBuilder();
      random.ints(1 + round % 9, 0, PIECES.size()).mapToObj(PIECES::get).forEach(text::append);
      byte[] bytes = text.toString().getBytes(UTF_8);
      if (random.nextBoolean()) {
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      }
      String decoded = new String(bytes, UTF_8);
      if (Arrays.equals(decoded.getBytes(UTF_8), bytes) && decoded.codePoints().count() <= 24) {
        form.parse(bytes, 0, bytes.length, into, 0);
        assertEquals(decoded, into.getString(0));
      } else {
        assertThrows(ValueException.class, () -> form.parse(bytes, 0, bytes.length, into, 0));
      }
    }
  }
}
