package io.ladle.internal.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DoubleVector;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.TruthWords;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** 64-bit hashes of values. They serve one comparison, and are never stored. */
final class ValueHash {
  private static final long NULL = 0x6c61646c655f5f30L;
  private static final HashFunction BYTES = Hashing.farmHashFingerprint64();
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  private ValueHash() {}

  static long of(ColumnVector vector, int row, DigestRequest.Leeway leeway) {
    if (vector.isNull(row)) {
      return NULL;
    }
    if (vector instanceof LongVector values) {
      return mix(values.get(row));
    }
    if (vector instanceof DoubleVector values) {
      return mix(Double.doubleToLongBits(values.get(row)));
    }
    BytesVector values = (BytesVector) vector;
    byte[] bytes = values.buffer();
    int start = values.start(row);
    int length = values.length(row);
    while (leeway == DigestRequest.Leeway.PADDING
        && length > 0
        && bytes[start + length - 1] == ' ') {
      length--;
    }
    return switch (leeway) {
      case NONE, PADDING -> BYTES.hashBytes(bytes, start, length).asLong();
      case TRAILING_ZEROS -> ofNumber(new String(bytes, start, length, UTF_8));
      case JSON_LAYOUT -> ofJson(new String(bytes, start, length, UTF_8));
      case TRUTH_WORDS -> ofFlag(new String(bytes, start, length, UTF_8));
    };
  }

  /** A tiny integer may be the database's boolean, which takes words as well as numbers. */
  private static long ofFlag(String text) {
    String word = text.strip().toLowerCase(Locale.ROOT);
    OptionalInt truth = TruthWords.valueOf(word);
    return truth.isPresent()
        ? mix(truth.getAsInt())
        : Optional.ofNullable(Longs.tryParse(word)).map(ValueHash::mix).orElseGet(() -> of(word));
  }

  static long of(String text) {
    return BYTES.hashString(text, UTF_8).asLong();
  }

  /** The finalizer of SplitMix64: a bijection in which each bit affects all others. */
  static long mix(long value) {
    long z = value + 0x9e3779b97f4a7c15L;
    z = (z ^ (z >>> 30)) * 0xbf58476d1ce4e5b9L;
    z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
    return z ^ (z >>> 31);
  }

  private static long ofNumber(String digits) {
    return of(
        digits.contains(".")
            ? new BigDecimal(digits).stripTrailingZeros().toPlainString()
            : digits);
  }

  private static long ofJson(String text) {
    try {
      return ofJson(JSON.readTree(text));
    } catch (JsonProcessingException notJson) {
      return of(text);
    }
  }

  /** Spaces, the order of an object's keys and the spelling of numbers do not count. */
  private static long ofJson(JsonNode node) {
    long hash = of(node.getNodeType().name());
    if (node.isObject()) {
      for (Map.Entry<String, JsonNode> entry : node.properties()) {
        hash += mix(of(entry.getKey()) + mix(ofJson(entry.getValue())));
      }
    } else if (node.isArray()) {
      for (JsonNode item : node) {
        hash = mix(hash) + ofJson(item);
      }
    } else {
      hash +=
          of(node.isNumber() ? node.decimalValue().stripTrailingZeros().toString() : node.asText());
    }
    return mix(hash);
  }
}
