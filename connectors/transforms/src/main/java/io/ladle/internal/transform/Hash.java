package io.ladle.internal.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.LadleException;
import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Replaces each value by the HMAC-SHA-256 of its text, in hexadecimal, with the salt as the key.
 */
public final class Hash extends NamedTransform {
  private static final String ALGORITHM = "HmacSHA256";
  private static final int DIGEST_BYTES = 32;
  private static final HexFormat HEX = HexFormat.of();

  private static final Option<List<String>> COLUMNS = Binding.columnList("The columns to hash.");
  private static final Option<String> SALT =
      Option.text(
              "salt", "A long random secret. Equal values have equal hashes under the same salt.")
          .where(salt -> !salt.isBlank(), "a secret that is not empty")
          .required()
          .secret();

  public Hash() {
    super("hash", "Replaces values by their salted hash, so that they still join", COLUMNS, SALT);
  }

  @Override
  public Optional<Step> bind(Options options, Schema input, Problems problems) {
    Binding binding = new Binding(input, problems);
    List<Reshaping.Output> outputs = Reshaping.unchanged(input);
    binding.forEach(
        options.get(COLUMNS),
        (key, i) -> {
          Column was = input.column(i);
          Column column = was.withType(DataType.string(2 * DIGEST_BYTES));
          Hashing cell = new Hashing(i, was.type(), options.get(SALT));
          outputs.set(i, new Reshaping.Computed(column, Reshaping.unlessNull(i, cell), true));
        });
    return binding.step(() -> Reshaping.concealing(input, outputs));
  }

  private static final class Hashing implements Reshaping.Cell {
    private final int from;
    private final DataType.Kind kind;
    private final TextForm form;
    private final Mac mac;
    private byte[] text = new byte[0];

    Hashing(int from, DataType type, String salt) {
      this.from = from;
      kind = type.kind();
      form = TextForm.of(type);
      try {
        mac = Mac.getInstance(ALGORITHM);
        mac.init(new SecretKeySpec(salt.getBytes(UTF_8), ALGORITHM));
      } catch (GeneralSecurityException e) {
        throw new LadleException("this JVM cannot compute " + ALGORITHM + ": " + e.getMessage(), e);
      }
    }

    @Override
    public void set(Batch input, int row, ColumnVector out, int outRow) {
      byte[] digest = digest(input.vector(from), row);
      BytesVector result = (BytesVector) out;
      int at = result.allocate(outRow, 2 * DIGEST_BYTES);
      byte[] hex = result.buffer();
      for (byte part : digest) {
        hex[at++] = (byte) HEX.toHighHexDigit(part);
        hex[at++] = (byte) HEX.toLowHexDigit(part);
      }
    }

    private byte[] digest(ColumnVector values, int row) {
      if (kind == DataType.Kind.STRING || kind == DataType.Kind.BINARY) {
        BytesVector bytes = (BytesVector) values;
        mac.update(bytes.buffer(), bytes.start(row), bytes.length(row));
        return mac.doFinal();
      }
      int room = form.maxLength(values, row);
      text = text.length < room ? new byte[room] : text;
      int length = form.print(values, row, text, 0);
      if (kind == DataType.Kind.DECIMAL || kind == DataType.Kind.NUMERIC) {
        length = withoutTrailingZeros(length);
      }
      mac.update(text, 0, length);
      return mac.doFinal();
    }

    /** So that 42.00 joins with 42, as it does before it is hashed. */
    private int withoutTrailingZeros(int length) {
      int point = 0;
      while (point < length && text[point] != '.') {
        point++;
      }
      int end = length;
      while (end > point && (text[end - 1] == '0' || text[end - 1] == '.')) {
        end--;
      }
      return end;
    }
  }
}
