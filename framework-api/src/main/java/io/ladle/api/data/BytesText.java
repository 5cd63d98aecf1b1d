package io.ladle.api.data;

/** The text of strings, binaries, bits and UUIDs. */
final class BytesText {
  private static final String HEX = "0123456789abcdef";
  private static final int UUID_BYTES = 16;

  private BytesText() {}

  /** Refuses what is not UTF-8, or has more characters than the type allows. */
  static void checkString(byte[] text, int from, int to, DataType type) {
    int characters = to - from;
    int at = Ascii.skip(text, from, to);
    while (at < to) {
      int following = following(text, at, to);
      if (following < 0) {
        throw Ascii.refuse(
            text, from, to, "is not UTF-8: it has the byte 0x%02X".formatted(text[at] & 0xff));
      }
      characters -= following;
      at = Ascii.skip(text, at + 1 + following, to);
    }
    if (characters > type.precision() && type.precision() > 0) {
      throw tooLong(text, from, to, characters + " characters", type);
    }
  }

  /** How many bytes complete the character that starts here, or -1 if it is none. */
  private static int following(byte[] text, int at, int to) {
    int lead = text[at] & 0xff;
    int count = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
    if (lead < 0xc2 || lead > 0xf4 || at + count >= to) {
      return -1;
    }
    for (int i = 1; i <= count; i++) {
      if ((text[at + i] & 0xc0) != 0x80) {
        return -1;
      }
    }
    int second = text[at + 1] & 0xff;
    boolean overlong = (lead == 0xe0 && second < 0xa0) || (lead == 0xf0 && second < 0x90);
    boolean noCharacter = (lead == 0xed && second > 0x9f) || (lead == 0xf4 && second > 0x8f);
    return overlong || noCharacter ? -1 : count;
  }

  static int printBinary(byte[] bytes, int start, int length, byte[] out, int at) {
    int next = Ascii.put("\\x", out, at);
    for (int i = start; i < start + length; i++) {
      next = putHex(bytes[i], out, next);
    }
    return next;
  }

  static int printUuid(byte[] bytes, int start, byte[] out, int at) {
    int next = at;
    for (int i = 0; i < UUID_BYTES; i++) {
      if (followsHyphen(i)) {
        out[next++] = '-';
      }
      next = putHex(bytes[start + i], out, next);
    }
    return next;
  }

  static void parseBinary(byte[] text, int from, int to, DataType type, BytesVector into, int row) {
    int length = to - from;
    boolean marked =
        length == 0
            || Ascii.startsWith("\\x", text, from, to)
            || Ascii.startsWith("0x", text, from, to);
    // DuckDB marks every byte, and PostgreSQL only the first.
    int step = length > 4 && text[from + 4] == '\\' ? 4 : 2;
    if (!marked || length % step != 0) {
      throw notBinary(text, from, to);
    }
    int count = step == 4 ? length / 4 : Math.max(0, length / 2 - 1);
    if (count > type.precision() && type.precision() > 0) {
      throw tooLong(text, from, to, count + " bytes", type);
    }
    int next = into.allocate(row, count);
    for (int i = from + 2; i < to; i += step) {
      int value = hex(text, i);
      if (value < 0 || (step == 4 && !Ascii.startsWith("\\x", text, i - 2, to))) {
        throw notBinary(text, from, to);
      }
      into.buffer()[next++] = (byte) value;
    }
  }

  static void parseBits(byte[] text, int from, int to, DataType type, BytesVector into, int row) {
    for (int i = from; i < to; i++) {
      if (text[i] != '0' && text[i] != '1') {
        throw Ascii.refuse(text, from, to, "is not a string of the bits 0 and 1");
      }
    }
    if (to - from > type.precision() && type.precision() > 0) {
      throw tooLong(text, from, to, (to - from) + " bits", type);
    }
    into.set(row, text, from, to - from);
  }

  static void parseUuid(byte[] text, int from, int to, BytesVector into, int row) {
    int brace = to - from > 2 && text[from] == '{' && text[to - 1] == '}' ? 1 : 0;
    int length = to - from - 2 * brace;
    boolean valid = length == 32 || length == 36;
    int start = into.allocate(row, UUID_BYTES);
    int next = from + brace;
    for (int i = 0; i < UUID_BYTES && valid; i++, next += 2) {
      if (length == 36 && followsHyphen(i)) {
        valid = text[next++] == '-';
      }
      int value = hex(text, next);
      valid &= value >= 0;
      into.buffer()[start + i] = (byte) value;
    }
    if (!valid) {
      throw Ascii.refuse(text, from, to, "is not a UUID");
    }
  }

  private static boolean followsHyphen(int index) {
    return index == 4 || index == 6 || index == 8 || index == 10;
  }

  private static int putHex(byte value, byte[] out, int at) {
    out[at] = (byte) HEX.charAt(value >> 4 & 15);
    out[at + 1] = (byte) HEX.charAt(value & 15);
    return at + 2;
  }

  /** The value of two hexadecimal digits, or a negative number. */
  private static int hex(byte[] text, int at) {
    return Character.digit(text[at] & 0xff, 16) << 4 | Character.digit(text[at + 1] & 0xff, 16);
  }

  private static ValueException notBinary(byte[] text, int from, int to) {
    return Ascii.refuse(text, from, to, "is not bytes in hexadecimal, such as \\x00ff");
  }

  private static ValueException tooLong(byte[] text, int from, int to, String size, DataType type) {
    return Ascii.refuse(text, from, to, "has " + size + ", more than " + type + " holds");
  }
}
